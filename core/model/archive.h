#pragma once

#include "base/files.h"
#include "base/memo.h"
#include "model/annotations.h"
#include "model/cache_facts.h"
#include "model/capabilities.h"
#include "model/component_table.h"
#include "model/finding.h"
#include "model/timeline.h"

#include <psokiln/pso/manifest.h>

#include <map>
#include <unordered_map>

namespace psokiln {

/// Ordered from best to worst.
enum class Status : std::uint8_t {
    good,
    unchecked,  ///< Readable, but not under a CRC.
    incomplete, ///< Refers to something that is not there.
    damaged,
};

inline constexpr std::size_t statusCount = 4;

std::string_view name(Status status);
constexpr bool isUsable(Status status)
{
    return status <= Status::unchecked;
}

/// A CRC as the file states it and as its bytes give it.
struct Checksum {
    std::optional<std::uint32_t> stored;
    std::optional<std::uint32_t> computed;
};

struct Component : pso::Component {
    Status status = Status::good; ///< Unless it is usable, its bytes must not be read.
    Checksum checksum;
    std::optional<Place> place; ///< None if it has no bytes of its own in a file.
    ComponentIndex provenance = noComponent;
    ComponentIndex bytecode = noComponent;
    bool isLoose = false; ///< Nothing used it in the file that it came from. A rebake keeps it.
};

/// Where a shader came from.
struct Provenance {
    std::string source; ///< A file name, without its folder.
    ContentId sourceId{};
    std::string compiler; ///< Empty for bytecode that was given as it is.
};

using SlotComponents = pso::PerSlot<ComponentIndex>;

inline constexpr SlotComponents noComponents = [] {
    SlotComponents none{};
    none.fill(noComponent);
    return none;
}();

/// The id that a pipeline starts with. It follows from the name, so that reading a file again gives the same ids.
PipelineId firstIdOf(std::string_view name);

struct Pipeline {
    std::string name;    ///< A label, which can change.
    PipelineId keptId{}; ///< Zero while its id is still the one that its name gives. Only Archive sets it.
    PipelineKind kind = PipelineKind::graphics;
    Api api = Api::d3d12;
    Status status = Status::good;
    bool isReadable = true;                   ///< False if damage hides what it is made of.
    SlotComponents components = noComponents; ///< Complete, for a variant too.
    std::vector<ComponentIndex> attached;     ///< Shaders that fit no slot, as in ray tracing.
    PipelineIndex base = noPipeline;
    ComponentIndex overrides = noComponent;
    Checksum checksum;
    std::optional<Place> place;
    SharedAnnotations annotations;

    PipelineId id() const { return keptId == PipelineId() ? firstIdOf(name) : keptId; }
    bool isVariant() const { return base != noPipeline; }
    bool isStale() const { return annotations && annotations->isStale == true; }
    bool hasStage(Stage stage) const { return components[pso::instructionsSlot(stage)] != noComponent; }

    std::span<const Tags::value_type> tags() const
    {
        return annotations && annotations->sharedTags ? *annotations->sharedTags : std::span<const Tags::value_type>();
    }
    std::span<const std::string> defines() const
    {
        return annotations ? annotations->keywords : std::span<const std::string>();
    }
    ContentId recordedKey() const { return annotations ? annotations->recordedKey : ContentId(); }
    std::optional<std::uint64_t> measure(MeasureKind which) const
    {
        return annotations ? annotations->measures[which] : std::nullopt;
    }

    /// Null unless it has the slot's component from another source than the one that the component names.
    const std::string* ownSource(Slot slot) const;
    /// Each component once, in slot order. Overrides are left out: they describe the pipeline, but are no part of it.
    std::vector<ComponentIndex> usedComponents() const;

    /// The same, without allocating.
    void forEachComponent(const auto& visit) const
    {
        for (auto slot = components.begin(); slot != components.end(); ++slot) {
            // Only merged stages put one component in several slots.
            if (*slot != noComponent &&
                (slot >= components.begin() + pso::stageCount || std::find(components.begin(), slot, *slot) == slot))
                visit(*slot);
        }
        std::ranges::for_each(attached, std::cref(visit));
    }
};

/// A stretch of a file. The regions of a file tile it.
struct Region {
    enum class Kind : std::uint8_t { structure, pipeline, shader, state, other, unreadable };

    Place place;
    Kind kind = Kind::other;
    std::string_view what; ///< A literal: "Name index".
    PipelineIndex pipeline = noPipeline;
    ComponentIndex component = noComponent;
};

/// A file that is read as a part of an archive, as a database's log is. It need not exist.
struct Companion {
    FileVersion version;
    SharedBytes bytes;
};

struct SourceFile {
    Path path;
    SharedBytes bytes;
    std::string_view format;
    std::uint64_t pipelineCount = 0; ///< Includes pipelines that an earlier file hides.
    std::optional<FileStamp> stamp;  ///< Taken before the file was read.
    std::vector<Companion> companions;
    std::string description; ///< Where there is more to say than its format's label.
    bool hasBakedCache = false;

    /// Its place in the set, as that was given. Of two pipelines of one name, the earlier file's stays.
    std::size_t position = 0;

    std::string name() const { return fileName(path); }
    FileVersion version() const { return {absolutePath(path), FileKind::archive, stamp}; }
};

/// Things of one kind that a file holds, that no pipeline refers to, and that are not components.
struct Unused {
    std::string_view noun; ///< A literal: "sampler".
    std::uint64_t count = 0;
    std::uint64_t bytes = 0; ///< Its size in the file, if the format can tell.
};

/// Pipelines, the components that they share, and what was found wrong while reading them.
class Archive {
public:
    std::string target = std::string(pso::bytecodeTarget);
    bool isCompressed = false;
    ComponentTable<Component> components;
    std::vector<Finding> findings;
    std::vector<SourceFile> files;
    std::vector<Application> applications;
    std::vector<pso::DriverCache> driverCaches; ///< Baked into it.
    std::vector<NamedCache> cacheFiles;         ///< One for each file that is another program's cache.
    std::vector<KnownTag> knownTags;
    std::shared_ptr<const Timeline> timeline; ///< Null unless it is a recording.
    std::vector<Unused> unused;               ///< A rebake keeps them, and pruning drops them.
    std::shared_ptr<const std::vector<Region>> regions = std::make_shared<std::vector<Region>>();

    /// What each format keeps, by its name, to write back what the model does not hold.
    std::map<std::string_view, std::shared_ptr<const void>> formatData;
    /// Null if no file of that format was read.
    template <typename Data> const Data* dataOf(std::string_view format) const
    {
        return formatData.contains(format) ? static_cast<const Data*>(formatData.at(format).get()) : nullptr;
    }

    /// A file that names pipelines by key may record what a recipe called one. That recipe then finds it again.
    std::map<std::string, std::string, std::less<>> keysByAlias;

    /// What shaders call themselves, by their ids. Reading that is slow, so every copy of the archive shares it.
    std::shared_ptr<Memo<std::string>> debugNames = std::make_shared<Memo<std::string>>();

    /// A sentence for each thing in its files that a file of another format would not get.
    std::vector<std::string> onlyInItsFormat;

    const ChunkedVector<Pipeline>& pipelines() const { return m_pipelines; }
    PipelineIndex size() const { return static_cast<PipelineIndex>(m_pipelines.size()); }
    const Pipeline& operator[](PipelineIndex index) const { return m_pipelines[index]; }
    /// It copies the pipeline's chunk if another archive shares that. To change its API, use replace(), and for its
    /// name, rename().
    Pipeline& edit(PipelineIndex index) { return m_pipelines.edit(index); }
    /// It keeps its id, and the name must stay the same.
    void replace(PipelineIndex index, Pipeline pipeline);

    const Capabilities& capabilities() const { return m_capabilities; }
    /// False if all its files are drivers' caches, whose pipelines are in a private form.
    bool holdsPipelines() const { return cacheFiles.empty() || cacheFiles.size() < files.size(); }

    PipelineIndex find(std::string_view name) const;
    /// Faster for archives that mostly have the same order: it looks at `likely` first.
    PipelineIndex find(std::string_view name, PipelineIndex likely) const;

    PipelineIndex find(PipelineId id) const;
    /// The full pipeline that this one goes back to through its bases.
    const Pipeline& rootOf(const Pipeline& it) const { return it.isVariant() ? rootOf(m_pipelines[it.base]) : it; }
    void rootOf(Pipeline&&) const = delete;
    PipelineIndex rootOf(PipelineIndex it) const { return (*this)[it].isVariant() ? rootOf((*this)[it].base) : it; }
    PipelineIndex findByNameOrAlias(const std::string& name) const;

    std::vector<std::string> namesOf(std::span<const PipelineIndex> some) const;

    /// Like find(), but fails with an error that gives the nearest name.
    Result<PipelineIndex> require(std::string_view name) const;

    /// The name must be unused. If a renamed pipeline still has the id of that name, the new one gets another.
    PipelineIndex add(Pipeline pipeline);
    /// Replaces every pipeline. No two may have one name.
    void assign(ChunkedVector<Pipeline> pipelines);
    /// It keeps its id.
    void rename(PipelineIndex index, std::string name);
    /// For a pipeline that turns out to be another that is known. Whichever one has that id gets a new one.
    void setId(PipelineIndex index, PipelineId id);

    /// Renumbers the rest. No pipeline that stays may have a base that goes.
    void removeIf(const std::function<bool(PipelineIndex)>& goes);

    ComponentIndex addComponent(ComponentKind kind, SharedBytes bytes);
    ComponentIndex addState(const State& state); ///< noComponent for an empty group.
    ComponentIndex addOverrides(const pso::FieldValues& overrides);
    ComponentIndex addProvenance(const Provenance& provenance);

    /// The slot's component gets this provenance. If it has another already, the pipeline keeps the source's name.
    void noteSource(PipelineIndex pipeline, Slot slot, const Provenance& provenance);
    void setKeywords(PipelineIndex pipeline, std::vector<std::string> keywords);

    /// Zero for noComponent.
    ContentId idOf(ComponentIndex it) const { return it == noComponent ? ContentId() : components[it].id; }
    /// An empty group if the component is missing or damaged.
    State group(Slot slot, ComponentIndex component) const;
    PipelineState state(const Pipeline& pipeline) const;
    pso::FieldValues overrides(const Pipeline& pipeline) const;
    std::optional<Provenance> provenance(ComponentIndex component) const;
    /// Empty if that is not known.
    std::string sourceOf(const Pipeline& pipeline, Slot slot) const;
    pso::Manifest manifest(const Pipeline& pipeline) const;
    /// The DXBC, DXIL or SPIR-V of a stage, whatever the target. noComponent if it is missing, damaged or stripped.
    ComponentIndex bytecodeOf(const Pipeline& pipeline, Stage stage) const;
    std::string entryPoint(const Pipeline& pipeline, Stage stage) const;

    /// "Shader rock.ps.spv", or "Blend 1f2e3d4c".
    std::string describe(ComponentIndex component) const;
    /// The same, by the name that this pipeline knows it under.
    std::string describe(const Pipeline& pipeline, Slot slot) const;

    /// The format of its files: "psoa", "foz", or "mixed". Empty if it has none.
    std::string_view format() const;

private:
    SharedBytes usableBytes(ComponentIndex component) const;
    PipelineId unusedIdAfter(PipelineId taken) const;

    ChunkedVector<Pipeline> m_pipelines;
    // Finds a pipeline by its name or its id. For most pipelines those have one hash, and so one entry.
    SharedHashIndex m_index;
    Capabilities m_capabilities;
};

} // namespace psokiln
