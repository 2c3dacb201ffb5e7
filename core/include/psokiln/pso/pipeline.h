#pragma once

#include <psokiln/pso/component.h>
#include <psokiln/pso/manifest.h>
#include <psokiln/pso/pipeline_state.h>

/// Create, serialize, deserialize and derive. docs/serialization.md states the rules, S1 to S12.
namespace psokiln::pso {

struct PipelineDescription {
    PipelineState state; ///< With the kind, the API, limits and any metadata such as entry points.
    PerStage<SharedBytes> shaders;
    SharedBytes bindings;
    SharedBytes pass;
};

struct CompiledStage {
    SharedBytes instructions; ///< Empty for an inactive stage. Merged stages share one blob.
    SharedBytes metadata;     ///< May be empty.
};

/// Turns a description's shaders into the instructions of one target.
class Compiler {
public:
    virtual ~Compiler() = default;
    virtual std::string target() const = 0;
    [[nodiscard]] virtual Result<PerStage<CompiledStage>> compile(const PipelineDescription& description) = 0;
};

/// Keeps DXBC, DXIL or SPIR-V as given, once each is shown to be for its slot's stage.
class BytecodeCompiler final : public Compiler {
public:
    std::string target() const override { return std::string(bytecodeTarget); }
    [[nodiscard]] Result<PerStage<CompiledStage>> compile(const PipelineDescription& description) override;
};

/// Where each of a pipeline's components lies. An empty span means that the slot has none.
using ComponentLocations = PerSlot<Bytes>;

/// What every pipeline offers, whoever owns its bytes. Copies are cheap and share those bytes.
class Pipeline {
public:
    PipelineKind kind() const { return m_kind; }
    Api api() const { return m_api; }
    Bytes component(Slot slot) const { return m_locations[slot]; }
    Bytes instructions(Stage stage) const { return component(instructionsSlot(stage)); }

    /// Decodes every field.
    [[nodiscard]] Result<PipelineState> state() const;

    Pipeline(const Pipeline&) = default;
    Pipeline& operator=(const Pipeline&) = default;

protected:
    Pipeline(PipelineKind kind, Api api, const ComponentLocations& locations)
        : m_kind(kind), m_api(api), m_locations(locations)
    {
    }
    ~Pipeline() = default;

    [[nodiscard]] Result<> replaceGroups(std::span<const State> groups);

private:
    PipelineKind m_kind;
    Api m_api;
    ComponentLocations m_locations;
    std::shared_ptr<std::uint8_t[]> m_groups; // A derived pipeline's own copy of the derivable groups.
};

struct SerializedPipeline {
    Manifest manifest;
    PerSlot<Component> components; ///< Each is owned separately, and outlives the pipeline.

    ComponentLocations locations() const;
};

enum class SerializeFlags : std::uint32_t { none = 0 }; // NOLINT(performance-enum-size): callers pass a word of flags

/// A created pipeline, or one derived from it. It keeps its instructions alive, and can be serialized.
class OwningPipeline final : public Pipeline {
public:
    /// The only step that compiles.
    [[nodiscard]] static Result<OwningPipeline> create(const PipelineDescription& description, Compiler& compiler);

    /// The same for a part of other pipelines, which may have any stages or none.
    [[nodiscard]] static Result<OwningPipeline> createLibrary(const PipelineDescription& description,
                                                              Compiler& compiler);

    /// Each group replaces the whole group of its slot; all else is shared with this pipeline.
    /// Graphics pipelines take blend, rasterizer and depth-stencil; compute pipelines take limits.
    [[nodiscard]] Result<OwningPipeline> derive(std::span<const State> groups) const;

    [[nodiscard]] Result<SerializedPipeline> serialize(SerializeFlags flags) const;

private:
    struct Storage {
        std::string target;
        PerSlot<SharedBytes> blobs;
    };

    OwningPipeline(PipelineKind kind, Api api, const ComponentLocations& locations,
                   std::shared_ptr<const Storage> storage)
        : Pipeline(kind, api, locations), m_storage(std::move(storage))
    {
    }

    std::shared_ptr<const Storage> m_storage;
};

/// What a pipeline is for, by which artists can group and search. It is no part of the pipeline's identity.
struct Tag {
    // Stored: never reorder.
    enum class Kind : std::uint8_t { application, material, vertexFactory, shaderType, passLabel };

    Kind kind;
    std::string text;
    std::string version; ///< Only an application has one.

    auto operator<=>(const Tag&) const = default;
};

/// A created pipeline, ready for an archive.
struct NamedPipeline {
    std::string name;
    OwningPipeline pipeline;
    std::vector<Tag> tags;
};

/// A deserialized pipeline, or one derived from it. It points into the caller's memory, which must outlive
/// it. It has no serialize().
class BorrowingPipeline final : public Pipeline {
public:
    /// Proves that `locations` hold exactly what was serialized, for `target`. Copies and compiles nothing.
    /// An error names the first slot at fault.
    [[nodiscard]] static Result<BorrowingPipeline>
    deserialize(const Manifest& manifest, const ComponentLocations& locations, std::string_view target);

    /// As OwningPipeline::derive. The result needs the caller's memory, but not this object.
    [[nodiscard]] Result<BorrowingPipeline> derive(std::span<const State> groups) const;

    /// Its state, decoded, with its blobs still in the caller's memory.
    [[nodiscard]] Result<PipelineDescription> description() const;

private:
    using Pipeline::Pipeline;
};

/// The check that deriving makes of its groups.
[[nodiscard]] Result<> checkDerivable(PipelineKind kind, std::span<const State> groups);
/// True if `group` has a depth bias that the group which it replaces has not, and biasing off. Setting a bias turns it
/// on.
bool switchesBiasOn(const State& group, const State& replaced);
State withBiasOn(State group);

/// The check that deserializing makes of each slot.
[[nodiscard]] Result<> checkSlot(const Manifest& manifest, Slot slot, Bytes supplied);

} // namespace psokiln::pso
