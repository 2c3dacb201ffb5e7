#pragma once

#include "base/bytes.h"

#include <string>

namespace psokiln {

/// The frames of a recorded run, and what became of its pipelines in each. All times are in microseconds.
struct Timeline {
    /// Frames past these, which last three days at 60 a second, are only counted.
    static constexpr std::size_t mostFrames = 1U << 24;
    static constexpr std::size_t mostEvents = 1U << 21;

    struct Event {
        /// Stored: never reorder. A highlight counts as an edit.
        enum class Kind : std::uint8_t { made, firstBound, editShown };

        ContentId key{};         ///< A pipeline's Annotations::recordedKey, or zero if it could not be recorded.
        std::uint32_t frame = 0; ///< It may be the one after the last, which was never shown.
        Kind kind = Kind::made;
        std::uint32_t end = 0;      ///< When the driver had made it, from the start of the frame.
        std::uint32_t duration = 0; ///< How long that took. It may have begun in an earlier frame.
    };

    /// From one present to the next. The first runs from the device's creation, and so holds the program's start.
    std::vector<std::uint32_t> frames;
    std::vector<Event> events;      ///< In order of frame.
    std::vector<std::string> notes; ///< A sentence for each kind of thing that was not recorded.
};

} // namespace psokiln
