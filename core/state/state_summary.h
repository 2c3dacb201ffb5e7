#pragma once

#include "model/archive.h"
#include "state/field_listing.h"

/// State in the few words that an artist would use for it.
namespace psokiln {

enum class BlendPart : std::uint8_t { color, alpha };

/// "src × src.a + dst × (1 − src.a)". Empty unless the target's blending is fixed in the pipeline.
std::string blendEquation(const PipelineState& state, int target, BlendPart part);

inline constexpr std::array summarizedSlots{Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::vertexLayout,
                                            Slot::targets};
/// "Additive", or "3 inputs, stride 32". It reads that slot and the targets, and is empty if the slot is.
std::string summarize(const PipelineState& state, Slot slot);
/// The same, decoding no more of the pipeline than it needs.
std::string summaryOf(const Archive& archive, const Pipeline& pipeline, Slot slot);

/// What a field or an extra is called away from its group: "Cull", "Pixel shader", "Target 0: Source".
std::string titleOfPath(std::string_view path);

} // namespace psokiln
