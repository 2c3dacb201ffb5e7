#pragma once

#include "model/archive.h"

namespace psokiln {

/// Names the pipelines of a group by what sets each apart from what most of them have.
class Distinctions {
public:
    /// A large group is judged by its first members. The archive must outlive this.
    Distinctions(const Archive& archive, std::span<const PipelineIndex> members);

    /// The keywords that most of them have, and that names therefore leave out.
    std::span<const std::string> usualKeywords() const { return m_keywords; }
    /// How many keywords and slots set it apart.
    std::size_t distanceOf(const Pipeline& pipeline) const;
    /// "+_EMISSION, Cull: None". "Most common" if nothing sets it apart.
    std::string nameOf(const Pipeline& pipeline) const;

private:
    struct Choice {
        ComponentIndex component;
        const Pipeline* user;
        std::uint32_t users = 0;
    };

    std::string describe(const Pipeline& pipeline, Slot slot) const;
    std::string describeState(const Pipeline& pipeline, Slot slot) const;

    const Archive& m_archive;
    std::vector<std::string> m_keywords;
    pso::PerSlot<std::vector<Choice>> m_choices; // The most used first.
};

} // namespace psokiln
