#include "runtime/vulkan/constants.h"

#include "runtime/vulkan/refusal.h"
#include "runtime/vulkan/structure_state.h"

#include <fmt/format.h>

namespace psokiln::vulkan {

pso::Result<Constants> constantsOf(const pso::PipelineState& state, pso::Stage stage)
{
    return catchingRefusals([&]() -> pso::Result<Constants> {
        JsonReader memory;
        const Situation any;
        const auto info =
            StateReader(state, any, memory, [](std::string_view) {
                return false;
            }).read<VkSpecializationInfo>(fmt::format("{}.{}", pathOfStage(stage), paths::specialization));
        checkConstants(&info, stage);
        Constants constants;
        const auto* data = static_cast<const std::uint8_t*>(info.pData);
        for (const VkSpecializationMapEntry& entry : std::span(info.pMapEntries, info.mapEntryCount))
            constants[entry.constantID] = {data + entry.offset, data + entry.offset + entry.size};
        return constants;
    });
}

void setConstants(pso::PipelineState& state, pso::Stage stage, const Constants& constants)
{
    std::vector<VkSpecializationMapEntry> entries;
    pso::Blob data;
    for (const auto& [id, bytes] : constants) {
        entries.push_back({id, static_cast<std::uint32_t>(data.size()), bytes.size()});
        pso::ByteWriter(data).bytes(bytes);
    }
    const VkSpecializationInfo info{static_cast<std::uint32_t>(entries.size()), entries.data(), data.size(),
                                    data.data()};
    writeToState(state, {}, structureOf<VkSpecializationInfo>(), &info,
                 fmt::format("{}.{}", pathOfStage(stage), paths::specialization));
}

void checkConstants(const VkSpecializationInfo* constants, pso::Stage stage)
{
    for (std::uint32_t i = 0; constants && i < constants->mapEntryCount; ++i) {
        if (const VkSpecializationMapEntry& entry = constants->pMapEntries[i];
            !pso::fits(entry.offset, entry.size, constants->dataSize))
            throw Refusal(pso::ErrorCode::invalidArgument,
                          fmt::format("Specialization constant {} lies outside its data.", entry.constantID),
                          pso::metadataSlot(stage));
    }
}

} // namespace psokiln::vulkan
