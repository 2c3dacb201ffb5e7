#pragma once

#include "formats/psoa/checked_file.h"
#include "pso/archive_encoder.h"

/// The optional sections for pipelines' tags, measures and own sources.
namespace psokiln::psoa {

/// Those that would not be empty.
std::vector<pso::OptionalSection> encodeAnnotations(const Archive& archive);

/// `sink`, with each pipeline given its annotations first. The holder learns of every tag, and of a timeline. A damaged
/// section gives none.
PipelineSink withAnnotations(const CheckedFile& file, Archive& holder, PipelineSink sink);

/// The section of keywords ends in the id of the rest, which can confirm a repair that its CRC suggests.
bool areSoundKeywords(Bytes section);

} // namespace psokiln::psoa
