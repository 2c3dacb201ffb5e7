#pragma once

#include "model/archive.h"

namespace psokiln {

/// What has been measured of pipelines since their files were read, such as how long they took to compile. A pipeline
/// keeps its measures when it is renamed, and loses them when its content changes.
class Measures {
public:
    void set(const Archive& archive, const Pipeline& pipeline, MeasureKind kind, std::uint64_t value);
    /// Where both have a value, the later one wins.
    void add(const Measures& later);
    void annotate(Archive& archive) const;

private:
    struct Key {
        PipelineId pipeline;
        ContentId content;
        MeasureKind kind;

        auto operator<=>(const Key&) const = default;
    };

    std::map<Key, std::uint64_t> m_values;
};

} // namespace psokiln
