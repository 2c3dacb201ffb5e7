#include "formats/foz/mapping.h"

#include "pso/text.h"
#include "shader/read/vulkan_layout.h"

namespace psokiln::foz {
namespace {

struct Member {
    std::string_view name;
    std::string_view field;
};

/// '#' in a path is the field's index, and '$' its name.
struct MemberBlock {
    std::string_view path;
    std::vector<Member> members;
};

std::vector<MemberBlock> blocks()
{
    return {
        {"", {{"subpass", "targets.subpass"}}},
        {"stages.$.", {{"name", "stage.#.entry"}}},
        {"vertexInputState.attributes[#].",
         {{"location", "vertex.attr#.location"},
          {"binding", "vertex.attr#.slot"},
          {"format", "vertex.attr#.format"},
          {"offset", "vertex.attr#.offset"}}},
        {"vertexInputState.bindings[#].",
         {{"binding", "vertex.buffer#.slot"},
          {"stride", "vertex.buffer#.stride"},
          {"inputRate", "vertex.buffer#.per_instance"}}},
        {"inputAssemblyState.", {{"topology", "topology"}, {"primitiveRestartEnable", "primitive_restart"}}},
        {"tessellationState.",
         {{"patchControlPoints", "tessellation.control_points"},
          {"pNext.1000117003.domainOrigin", "tessellation.origin"}}},
        {"viewportState.",
         {{"viewportCount", "viewport.count"},
          {"scissorCount", "viewport.scissor_count"},
          {"viewports", "viewport.rectangles"},
          {"scissors", "viewport.scissors"},
          {"pNext.1000355001.negativeOneToOne", "viewport.negative_depth"}}},
        {"rasterizationState.",
         {{"depthClampEnable", "raster.depth_clamp"},
          {"rasterizerDiscardEnable", "raster.discard"},
          {"polygonMode", "raster.fill"},
          {"cullMode", "raster.cull"},
          {"frontFace", "raster.front_ccw"},
          {"depthBiasEnable", "raster.bias_enable"},
          {"depthBiasConstantFactor", "raster.depth_bias"},
          {"depthBiasClamp", "raster.bias_clamp"},
          {"depthBiasSlopeFactor", "raster.slope_bias"},
          {"lineWidth", "raster.line_width"}}},
        {"rasterizationState.pNext.",
         {{"1000102001.depthClipEnable", "raster.depth_clip"},
          {"1000101001.conservativeRasterizationMode", "raster.conservative"},
          {"1000254001.provokingVertexMode", "raster.provoking_vertex"},
          {"1000259001.lineRasterizationMode", "raster.line_mode"},
          {"1000259001.stippledLineEnable", "raster.stipple"},
          {"1000259001.lineStippleFactor", "raster.stipple_factor"},
          {"1000259001.lineStipplePattern", "raster.stipple_pattern"}}},
        {"multisampleState.",
         {{"rasterizationSamples", "samples.count"},
          {"sampleShadingEnable", "samples.shading"},
          {"minSampleShading", "samples.min_shading"},
          {"sampleMask[0]", "samples.mask"},
          {"alphaToCoverageEnable", "blend.alpha_to_coverage"},
          {"alphaToOneEnable", "samples.alpha_to_one"}}},
        {"depthStencilState.",
         {{"depthTestEnable", "depth.test"},
          {"depthWriteEnable", "depth.write"},
          {"depthCompareOp", "depth.func"},
          {"depthBoundsTestEnable", "depth.bounds_test"},
          {"minDepthBounds", "depth.bounds_min"},
          {"maxDepthBounds", "depth.bounds_max"},
          {"stencilTestEnable", "stencil.enable"}}},
        {"depthStencilState.$.",
         {{"failOp", "stencil.#.fail"},
          {"passOp", "stencil.#.pass"},
          {"depthFailOp", "stencil.#.depth_fail"},
          {"compareOp", "stencil.#.func"},
          {"compareMask", "stencil.#.read_mask"},
          {"writeMask", "stencil.#.write_mask"},
          {"reference", "stencil.#.reference"}}},
        {"colorBlendState.",
         {{"logicOpEnable", "blend.rt0.logic_enable"},
          {"logicOp", "blend.rt0.logic_op"},
          {"blendConstants[#]", "blend.constant.#"}}},
        {"colorBlendState.attachments[#].",
         {{"blendEnable", "blend.rt#.enable"},
          {"srcColorBlendFactor", "blend.rt#.src"},
          {"dstColorBlendFactor", "blend.rt#.dst"},
          {"colorBlendOp", "blend.rt#.op"},
          {"srcAlphaBlendFactor", "blend.rt#.src_alpha"},
          {"dstAlphaBlendFactor", "blend.rt#.dst_alpha"},
          {"alphaBlendOp", "blend.rt#.op_alpha"},
          {"colorWriteMask", "blend.rt#.write_mask"}}},
        {"pNext.1000044002.",
         {{"viewMask", "views.mask"},
          {"colorAttachmentFormats[#]", "targets.rt#"},
          {"depthAttachmentFormat", "targets.depth"},
          {"stencilAttachmentFormat", "targets.stencil"}}},
    };
}

constexpr std::pair<std::string_view, Slot> slotsByPrefix[] = {
    {"colorBlendState", Slot::blend},
    {"rasterizationState", Slot::rasterizer},
    {"depthStencilState", Slot::depthStencil},
    {"multisampleState", Slot::targets},
    {renderingPath, Slot::targets},
    {"vertexInputState", Slot::vertexLayout},
    {"flags", Slot::hints},
    {"basePipeline", Slot::hints},
    {"pNext.1000290000", Slot::hints},
    {"pNext.1000470005", Slot::hints},
};

} // namespace

std::span<const MappedField> mappedFields()
{
    static const auto all = [] {
        std::vector<MappedField> mapped;
        for (const MemberBlock& block : blocks()) {
            for (const Member& member : block.members) {
                for (int i = 0; i < pso::fieldCount(member.field); ++i) {
                    const Field& field = pso::field(member.field, i);
                    std::string path =
                        pso::replaced(fmt::format("{}{}", block.path, member.name), "#", std::to_string(i));
                    if (path.find('$') != std::string::npos)
                        path = pso::replaced(path, "$", pso::split(field.path, '.')[1]);
                    mapped.push_back({std::move(path), &field});
                }
            }
        }
        return mapped;
    }();
    return all;
}

const Field* fieldAt(std::string_view path)
{
    static const auto byPath = [] {
        std::unordered_map<std::string_view, const Field*> index;
        for (const MappedField& mapped : mappedFields())
            index.emplace(mapped.path, mapped.field);
        return index;
    }();
    const auto found = byPath.find(path);
    return found == byPath.end() ? nullptr : found->second;
}

bool isIndexedArray(std::string_view path)
{
    constexpr std::string_view paths[] = {"vertexInputState.attributes", "vertexInputState.bindings",
                                          "multisampleState.sampleMask", "colorBlendState.blendConstants",
                                          "colorBlendState.attachments", "pNext.1000044002.colorAttachmentFormats"};
    return std::ranges::find(paths, path) != std::end(paths);
}

std::span<const ImpliedMember> impliedMembers()
{
    static const auto all = [] {
        std::vector<ImpliedMember> members{
            {"flags", "0"},
            {"basePipelineHandle", "\"0000000000000000\""},
            {"basePipelineIndex", "-1"},
            {"vertexInputState.attributes", "[]"},
            {"vertexInputState.bindings", "[]"},
            {"colorBlendState.attachments", "[]"},
            {"rasterizationState.pNext.1000101001.extraPrimitiveOverestimationSize", "0.0"},
        };
        for (const auto* block :
             {"vertexInputState", "inputAssemblyState", "tessellationState", "viewportState", "rasterizationState",
              "rasterizationState.pNext.1000102001", "rasterizationState.pNext.1000101001", "multisampleState",
              "depthStencilState", "colorBlendState", "dynamicState"})
            members.push_back({fmt::format("{}.flags", block), "0"});
        for (const Stage stage : pso::allStages)
            members.push_back({fmt::format("stages.{}.flags", name(stage)), "0"});
        return members;
    }();
    return all;
}

bool isImplied(std::string_view path, std::string_view json)
{
    return std::ranges::any_of(impliedMembers(),
                               [&](const ImpliedMember& member) { return member.path == path && member.json == json; });
}

Slot slotOfPath(std::string_view path)
{
    constexpr std::string_view stages = "stages.";
    if (const auto stage = path.starts_with(stages) ? pso::stageNamed(path.substr(stages.size(), 2)) : std::nullopt)
        return pso::metadataSlot(*stage);
    for (const auto& [prefix, slot] : slotsByPrefix) {
        if (path.starts_with(prefix))
            return slot;
    }
    return Slot::options;
}

void appendEscaped(std::string& path, std::string_view member)
{
    for (const char c : member) {
        if (c == '.' || c == '[' || c == '\\')
            path += '\\';
        path += c;
    }
}

std::optional<Stage> stageOfBit(std::uint64_t bit)
{
    const auto found = std::ranges::find(pso::allStages, bit, vulkanBitOf);
    return found == pso::allStages.end() ? std::nullopt : std::optional(*found);
}

} // namespace psokiln::foz
