#pragma once

#include "model/archive.h"

/// The optional section for what was measured in a running program.
namespace psokiln::psoa {

struct RecordingSection {
    struct Entry {
        std::string_view name;
        ContentId key{};
        std::uint32_t firstFrame = 0;
        std::uint32_t thread = 0;
        std::uint32_t microseconds = 0;
        bool isDrawnNow = false;

        void annotate(Annotations& annotations) const;
    };

    std::vector<Entry> pipelines;
    Timeline timeline;

    /// Nothing if it is malformed. The names point into `bytes`.
    static std::optional<RecordingSection> decode(Bytes bytes);
    /// Empty unless the archive is a recording.
    static Blob encode(const Archive& archive);
};

} // namespace psokiln::psoa
