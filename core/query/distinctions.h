#pragma once

#include "model/archive.h"
#include "query/component_names.h"

namespace psokiln {

/// Names the pipelines of a group by what sets each apart from what most of them have.
class Distinctions {
public:
    /// A large group is judged by its first members.
    static constexpr std::size_t mostJudged = 256;

    /// A brief name leaves out what has no effect, and the vertex layout where the shader or the keywords say enough.
    enum class Detail : std::uint8_t { brief, full };

    /// The archive must outlive this.
    Distinctions(const Archive& archive, std::span<const PipelineIndex> members);

    /// The keywords that most of them have, and that names therefore leave out.
    std::span<const std::string> usualKeywords() const { return m_keywords; }
    /// How many keywords and slots set it apart.
    std::size_t distanceOf(const Pipeline& pipeline) const;
    /// What it is, and then what sets it apart: "Opaque, +_EMISSION, Cull: None".
    std::string nameOf(const Pipeline& pipeline, const ComponentNames& components, Detail detail) const;

private:
    struct Choice {
        ComponentIndex component;
        std::uint32_t users = 0;
    };

    const Archive& m_archive;
    std::vector<std::string> m_keywords;
    pso::PerSlot<std::vector<Choice>> m_choices; // The most used first.
};

} // namespace psokiln
