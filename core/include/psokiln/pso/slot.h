#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace psokiln::pso {

// The numbers of every enumeration here are stored in archives: append, never reorder.

enum class PipelineKind : std::uint8_t { graphics, compute, rayTracing };
enum class Api : std::uint8_t {
    d3d12,
    vulkan,
    unity,  ///< Unity's own state, above any API. It takes D3D12's choices and Vulkan's formats.
    unreal, ///< Likewise Unreal's, with formats of its own.
};
enum class Stage : std::uint8_t { vs, hs, ds, gs, ps, as, ms, cs };

inline constexpr std::array allStages{Stage::vs, Stage::hs, Stage::ds, Stage::gs,
                                      Stage::ps, Stage::as, Stage::ms, Stage::cs};
inline constexpr std::size_t stageCount = allStages.size();

/// A place in a pipeline that holds one component.
enum class Slot : std::uint8_t {
    vs,
    hs,
    ds,
    gs,
    ps,
    as,
    ms,
    cs,
    vsMetadata,
    hsMetadata,
    dsMetadata,
    gsMetadata,
    psMetadata,
    asMetadata,
    msMetadata,
    csMetadata,
    limits,
    blend,
    rasterizer,
    depthStencil,
    vertexLayout,
    targets,
    options, ///< Topology, viewports, stream output and the like.
    hints,   ///< How the pipeline was created, which changes nothing that it draws.
    bindings,
    pass,
};

inline constexpr std::size_t slotCount = static_cast<std::size_t>(Slot::pass) + 1;
inline constexpr auto allSlots = [] {
    std::array<Slot, slotCount> all{};
    for (std::size_t i = 0; i < slotCount; ++i)
        all[i] = static_cast<Slot>(i);
    return all;
}();

enum class ComponentKind : std::uint8_t {
    shader,
    metadata,
    limits,
    blend,
    rasterizer,
    depthStencil,
    vertexLayout,
    targets,
    options,
    hints,
    bindings,
    pass,
    overrides,  ///< The fields that a variant sets. In no slot: engines do not need it.
    provenance, ///< Where a shader came from. In no slot either.
};

inline constexpr std::size_t componentKindCount = static_cast<std::size_t>(ComponentKind::provenance) + 1;

/// An array indexed by an enumeration.
template <typename Enum, typename T, std::size_t Count> struct EnumArray : std::array<T, Count> {
    constexpr T& operator[](Enum key) { return this->data()[static_cast<std::size_t>(key)]; }
    constexpr const T& operator[](Enum key) const { return this->data()[static_cast<std::size_t>(key)]; }
};

template <typename T> using PerSlot = EnumArray<Slot, T, slotCount>;
template <typename T> using PerStage = EnumArray<Stage, T, stageCount>;
template <typename T> using PerKind = EnumArray<ComponentKind, T, componentKindCount>;

constexpr Slot instructionsSlot(Stage stage)
{
    return static_cast<Slot>(stage);
}

constexpr Slot metadataSlot(Stage stage)
{
    return static_cast<Slot>(static_cast<std::size_t>(stage) + stageCount);
}

/// The stage whose instructions or metadata the slot holds.
constexpr std::optional<Stage> stageOf(Slot slot)
{
    if (slot >= Slot::limits)
        return std::nullopt;
    return static_cast<Stage>(static_cast<std::size_t>(slot) % stageCount);
}

constexpr ComponentKind kindOf(Slot slot)
{
    if (slot < Slot::limits)
        return slot < Slot::vsMetadata ? ComponentKind::shader : ComponentKind::metadata;
    return static_cast<ComponentKind>(static_cast<int>(slot) - static_cast<int>(Slot::limits) +
                                      static_cast<int>(ComponentKind::limits));
}

/// True if the slot holds an encoded State, false if it holds an opaque blob.
constexpr bool holdsState(Slot slot)
{
    return slot >= Slot::vsMetadata && slot < Slot::bindings;
}

/// True if deriving a pipeline of this kind may replace the slot.
constexpr bool isDerivable(PipelineKind kind, Slot slot)
{
    if (kind == PipelineKind::compute)
        return slot == Slot::limits;
    return kind == PipelineKind::graphics && slot >= Slot::blend && slot <= Slot::depthStencil;
}

/// Names are lower snake case and stable: they appear in recipes, JSON and file names.
std::string_view name(PipelineKind kind);
std::string_view name(Stage stage);
std::string_view name(Slot slot);
std::string_view name(ComponentKind kind);

/// Labels are for people.
std::string_view label(PipelineKind kind);
std::string_view label(Api api);
std::string_view label(Stage stage);
std::string_view label(Slot slot);
std::string_view label(ComponentKind kind);

std::optional<Stage> stageNamed(std::string_view stageName);

} // namespace psokiln::pso
