#pragma once

#include "base/bytes.h"

#include <psokiln/pso/api.h>
#include <psokiln/pso/component.h>
#include <psokiln/pso/pipeline_state.h>

/// The words of core/pso that every layer above it uses.
namespace psokiln {

using pso::Api;
using pso::ComponentIndex;
using pso::ComponentKind;
using pso::Field;
using pso::FieldType;
using pso::noComponent;
using pso::PipelineKind;
using pso::PipelineState;
using pso::ShaderCode;
using pso::Slot;
using pso::Stage;
using pso::State;
using pso::Value;

/// Every value of an enumeration that counts up from 0.
template <typename Enum, std::size_t count> constexpr std::array<Enum, count> allValuesOf() noexcept
{
    std::array<Enum, count> values{};
    for (std::size_t i = 0; i < count; ++i)
        values[i] = static_cast<Enum>(i);
    return values;
}
inline constexpr auto allComponentKinds = allValuesOf<ComponentKind, pso::componentKindCount>();

using SlotSet = pso::PerSlot<bool>;

constexpr SlotSet slotsWhere(const auto& counts) noexcept
{
    SlotSet set{};
    std::ranges::transform(pso::allSlots, set.begin(), counts);
    return set;
}

inline constexpr SlotSet everySlot = slotsWhere([](Slot) { return true; });

/// Tells a pipeline from the others for as long as a document is open, through renames, edits, rebakes and reloads.
/// It is never stored.
enum class PipelineId : std::uint64_t {};

/// A pipeline's place in one archive. An edit may renumber them.
using PipelineIndex = std::uint32_t;
inline constexpr PipelineIndex noPipeline = 0xffff'ffff;

/// Some bytes of one of an archive's files.
struct Place {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint32_t file = 0;

    std::uint64_t end() const { return offset + size; }
    bool operator==(const Place&) const = default;
};

} // namespace psokiln
