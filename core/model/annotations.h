#pragma once

#include "base/lists.h"
#include "model/vocabulary.h"

#include <psokiln/pso/pipeline.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// What a file says about a pipeline apart from its state. It can be shown and queried like a field, but is no part of
/// the pipeline's identity.
namespace psokiln {

/// Text, of which a pipeline may have several of one kind.
using pso::Tag;
using TagKind = Tag::Kind;
/// A number.
enum class MeasureKind : std::uint8_t {
    bindCount,
    usageMask,
    lastUsed,
    compileTime, ///< Stored in microseconds, and shown in milliseconds.
    firstFrame,  ///< The one in which a recorded program made it.
    thread,      ///< The one that made it. They count from 1, which made the device.
};

struct AnnotationInfo {
    std::string_view name; ///< Its spelling in queries and JSON.
    std::string_view label;
};
inline constexpr pso::EnumArray<TagKind, AnnotationInfo, 5> tagKinds{{{{"application", "Application"},
                                                                       {"material", "Material"},
                                                                       {"vertex_factory", "Vertex factory"},
                                                                       {"shader_type", "Shader type"},
                                                                       {"pass_label", "Pass label"}}}};
inline constexpr pso::EnumArray<MeasureKind, AnnotationInfo, 6> measureKinds{{{{"bind_count", "Bind count"},
                                                                               {"usage_mask", "Usage mask"},
                                                                               {"last_used", "Last used"},
                                                                               {"compile_ms", "Compile ms"},
                                                                               {"first_frame", "First frame"},
                                                                               {"thread", "Thread"}}}};
inline constexpr auto allTagKinds = allValuesOf<TagKind, tagKinds.size()>();
inline constexpr auto allMeasures = allValuesOf<MeasureKind, measureKinds.size()>();

/// The kind of tag or measure that has this name, if any.
template <typename Kind, std::size_t count>
std::optional<Kind> kindNamed(const pso::EnumArray<Kind, AnnotationInfo, count>& kinds, std::string_view name)
{
    const AnnotationInfo* found = findIn(kinds, name, &AnnotationInfo::name);
    return found ? std::optional(static_cast<Kind>(found - kinds.data())) : std::nullopt;
}

/// Whose a pipeline is. It is the project's if any of its materials or shaders is the project's own.
enum class Origin : std::uint8_t { project, engine, unknown };
inline constexpr pso::EnumArray<Origin, AnnotationInfo, 3> origins{
    {{{"project", "Project"}, {"engine", "Engine"}, {"unknown", "Not known"}}}};

/// A large game has millions of uses of a few thousand tags, so both the tags and the lists are shared.
using Tags = std::vector<std::shared_ptr<const Tag>>;
using SharedTags = std::shared_ptr<const Tags>;

struct Annotations {
    SharedTags sharedTags;
    pso::EnumArray<MeasureKind, std::optional<std::uint64_t>, measureKinds.size()> measures{};
    std::optional<bool> isStale; ///< The game no longer has one of its shaders. Unset if nothing says.
    /// A component names one source. These are the pipeline's own, where another file gave the same bytes first.
    std::vector<std::pair<pso::Slot, std::string>> sources;
    std::vector<std::string> keywords; ///< The defines that it was made with, in order: "WET", "LIGHTS=4".
    Origin origin = Origin::unknown; ///< As an engine's file says. Ask originOf(), which knows of other pipelines too.
    bool isDrawnNow = false;         ///< It was bound in the last half second of a recording.
    /// Stands for its content as a running program made it, and so lasts through edits. Zero unless it was recorded.
    ContentId recordedKey{};

    static std::shared_ptr<const Annotations> of(Tags tags)
    {
        return std::make_shared<Annotations>(Annotations{std::make_shared<Tags>(std::move(tags))});
    }
};

/// A tag that a file lists, whether or not a pipeline has it.
struct KnownTag {
    std::shared_ptr<const Tag> tag;
    std::uint64_t shaders = 0; ///< How many were compiled for it, if the file says.
};

/// A program that pipelines were recorded from.
struct Application {
    std::string name;
    std::string version;
    std::string engine; ///< May be empty.
    std::string engineVersion;

    std::shared_ptr<const Tag> tag() const { return std::make_shared<Tag>(Tag{TagKind::application, name, version}); }
    bool operator==(const Application&) const = default;
};

/// Null if there are none. Pipelines with the same ones share them.
using SharedAnnotations = std::shared_ptr<const Annotations>;

/// A variant has its base's tags, but nothing has measured it.
inline SharedAnnotations inheritedFrom(const SharedAnnotations& base)
{
    return base && base->measures != Annotations().measures
               ? std::make_shared<Annotations>(
                     Annotations{base->sharedTags, {}, base->isStale, base->sources, base->keywords, base->origin})
               : base;
}

} // namespace psokiln
