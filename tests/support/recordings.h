#pragma once

#include "live/recording.h"

/// What a layer would send, made without one.
namespace psokiln::test {

/// A run of 200 frames of 16 ms, with four pipelines from small.psoa, which have these debug names.
///
/// Panel is made at the start, and drawn until frame 99. Count is made then too, and never bound. Frame 50 takes 116
/// ms, in 90 of which two threads make Glow and Back. Those are drawn from then on. Frame 120 takes 60 ms for no
/// reason.
live::News madeUpRun();
Archive recordingOf(const live::News& news);

} // namespace psokiln::test
