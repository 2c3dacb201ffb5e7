#include "pso/text.h"

#include <psokiln/pso/choices.h>

namespace psokiln::pso {

std::optional<std::uint32_t> ChoiceSet::find(std::string_view text) const
{
    for (std::uint32_t bits = 0; bits < choices.size(); ++bits) {
        if (equalIgnoringCase(text, choices[bits].name))
            return bits;
        for (const Api api : {Api::d3d12, Api::vulkan}) {
            const std::string_view bare = choices[bits].in(api).name;
            if (!bare.empty() && (equalIgnoringCase(text, bare) || equalIgnoringCase(text, apiName(api, bits))))
                return bits;
        }
    }
    return std::nullopt;
}

std::uint32_t ChoiceSet::fromApi(Api api, std::uint32_t number) const
{
    for (std::uint32_t bits = 0; bits < choices.size(); ++bits) {
        const ApiChoice& choice = choices[bits].in(api);
        if (!choice.name.empty() && choice.number == number)
            return bits;
    }
    return number | unknownFlag;
}

std::optional<std::uint32_t> ChoiceSet::toApi(Api api, std::uint32_t bits) const
{
    if (bits & unknownFlag)
        return bits & ~unknownFlag;
    const Choice* choice = at(bits);
    if (!choice || choice->in(api).name.empty() || (api == Api::unity && bits >= inUnity))
        return std::nullopt;
    return choice->in(api).number;
}

std::string ChoiceSet::apiName(Api api, std::uint32_t bits) const
{
    const Choice* choice = at(bits);
    if (!choice || choice->in(api).name.empty() || traits(api).isEngine)
        return {};
    return std::string(api == Api::vulkan ? vulkanPrefix : d3d12Prefix).append(choice->in(api).name);
}

namespace choices {

constexpr Choice booleanChoices[] = {
    {"false", "Off", {"FALSE", 0}, {"FALSE", 0}},
    {"true", "On", {"TRUE", 1}, {"TRUE", 1}},
};
constinit const ChoiceSet boolean{"", "VK_", booleanChoices};

constexpr Choice depthWriteChoices[] = {
    {"false", "Off", {"ZERO", 0}, {"FALSE", 0}},
    {"true", "On", {"ALL", 1}, {"TRUE", 1}},
};
constinit const ChoiceSet depthWrite{"D3D12_DEPTH_WRITE_MASK_", "VK_", depthWriteChoices};

constexpr Choice frontFaceChoices[] = {
    {"false", "Off", {"FALSE", 0}, {"CLOCKWISE", 1}},
    {"true", "On", {"TRUE", 1}, {"COUNTER_CLOCKWISE", 0}},
};
constinit const ChoiceSet frontFace{"", "VK_FRONT_FACE_", frontFaceChoices};

constexpr Choice conservativeChoices[] = {
    {"false", "Off", {"OFF", 0}, {"DISABLED_EXT", 0}},
    {"true", "On", {"ON", 1}, {"OVERESTIMATE_EXT", 1}},
};
constinit const ChoiceSet conservative{"D3D12_CONSERVATIVE_RASTERIZATION_MODE_", "VK_CONSERVATIVE_RASTERIZATION_MODE_",
                                       conservativeChoices};

constexpr Choice inputRateChoices[] = {
    {"false", "Off", {"PER_VERTEX_DATA", 0}, {"VERTEX", 0}},
    {"true", "On", {"PER_INSTANCE_DATA", 1}, {"INSTANCE", 1}},
};
constinit const ChoiceSet inputRate{"D3D12_INPUT_CLASSIFICATION_", "VK_VERTEX_INPUT_RATE_", inputRateChoices};

constexpr Choice fillChoices[] = {
    {"solid", "Solid", {"SOLID", 3}, {"FILL", 0}},
    {"wireframe", "Wireframe", {"WIREFRAME", 2}, {"LINE", 1}},
    {"point", "Points", {}, {"POINT", 2}},
};
constinit const ChoiceSet fill{"D3D12_FILL_MODE_", "VK_POLYGON_MODE_", fillChoices};

constexpr Choice cullChoices[] = {
    {"none", "None", {"NONE", 1}, {"NONE", 0}},
    {"front", "Front", {"FRONT", 2}, {"FRONT_BIT", 1}},
    {"back", "Back", {"BACK", 3}, {"BACK_BIT", 2}},
    {"both", "Both", {}, {"FRONT_AND_BACK", 3}},
};
constinit const ChoiceSet cull{"D3D12_CULL_MODE_", "VK_CULL_MODE_", cullChoices};

constexpr Choice compareChoices[] = {
    {"never", "Never", {"NEVER", 1}, {"NEVER", 0}},
    {"less", "Less", {"LESS", 2}, {"LESS", 1}},
    {"equal", "Equal", {"EQUAL", 3}, {"EQUAL", 2}},
    {"less_equal", "Less or equal", {"LESS_EQUAL", 4}, {"LESS_OR_EQUAL", 3}},
    {"greater", "Greater", {"GREATER", 5}, {"GREATER", 4}},
    {"not_equal", "Not equal", {"NOT_EQUAL", 6}, {"NOT_EQUAL", 5}},
    {"greater_equal", "Greater or equal", {"GREATER_EQUAL", 7}, {"GREATER_OR_EQUAL", 6}},
    {"always", "Always", {"ALWAYS", 8}, {"ALWAYS", 7}},
};
constinit const ChoiceSet compare{"D3D12_COMPARISON_FUNC_", "VK_COMPARE_OP_", compareChoices};

constexpr Choice stencilOpChoices[] = {
    {"keep", "Keep", {"KEEP", 1}, {"KEEP", 0}},
    {"zero", "Zero", {"ZERO", 2}, {"ZERO", 1}},
    {"replace", "Replace", {"REPLACE", 3}, {"REPLACE", 2}},
    {"incr_sat", "Add 1, clamped", {"INCR_SAT", 4}, {"INCREMENT_AND_CLAMP", 3}},
    {"decr_sat", "Subtract 1, clamped", {"DECR_SAT", 5}, {"DECREMENT_AND_CLAMP", 4}},
    {"invert", "Invert", {"INVERT", 6}, {"INVERT", 5}},
    {"incr", "Add 1, wrapping", {"INCR", 7}, {"INCREMENT_AND_WRAP", 6}},
    {"decr", "Subtract 1, wrapping", {"DECR", 8}, {"DECREMENT_AND_WRAP", 7}},
};
constinit const ChoiceSet stencilOp{"D3D12_STENCIL_OP_", "VK_STENCIL_OP_", stencilOpChoices};

constexpr Choice blendFactorChoices[] = {
    {"zero", "Zero", {"ZERO", 1}, {"ZERO", 0}},
    {"one", "One", {"ONE", 2}, {"ONE", 1}},
    {"src_color", "Source colour", {"SRC_COLOR", 3}, {"SRC_COLOR", 2}},
    {"inv_src_color", "1 − source colour", {"INV_SRC_COLOR", 4}, {"ONE_MINUS_SRC_COLOR", 3}},
    {"src_alpha", "Source alpha", {"SRC_ALPHA", 5}, {"SRC_ALPHA", 6}},
    {"inv_src_alpha", "1 − source alpha", {"INV_SRC_ALPHA", 6}, {"ONE_MINUS_SRC_ALPHA", 7}},
    {"dest_alpha", "Destination alpha", {"DEST_ALPHA", 7}, {"DST_ALPHA", 8}},
    {"inv_dest_alpha", "1 − destination alpha", {"INV_DEST_ALPHA", 8}, {"ONE_MINUS_DST_ALPHA", 9}},
    {"dest_color", "Destination colour", {"DEST_COLOR", 9}, {"DST_COLOR", 4}},
    {"inv_dest_color", "1 − destination colour", {"INV_DEST_COLOR", 10}, {"ONE_MINUS_DST_COLOR", 5}},
    {"src_alpha_sat", "Source alpha, saturated", {"SRC_ALPHA_SAT", 11}, {"SRC_ALPHA_SATURATE", 14}},
    {"blend_factor", "Constant colour", {"BLEND_FACTOR", 14}, {"CONSTANT_COLOR", 10}},
    {"inv_blend_factor", "1 − constant colour", {"INV_BLEND_FACTOR", 15}, {"ONE_MINUS_CONSTANT_COLOR", 11}},
    {"src1_color", "Second source colour", {"SRC1_COLOR", 16}, {"SRC1_COLOR", 15}},
    {"inv_src1_color", "1 − second source colour", {"INV_SRC1_COLOR", 17}, {"ONE_MINUS_SRC1_COLOR", 16}},
    {"src1_alpha", "Second source alpha", {"SRC1_ALPHA", 18}, {"SRC1_ALPHA", 17}},
    {"inv_src1_alpha", "1 − second source alpha", {"INV_SRC1_ALPHA", 19}, {"ONE_MINUS_SRC1_ALPHA", 18}},
    {"alpha_factor", "Constant alpha", {"ALPHA_FACTOR", 20}, {"CONSTANT_ALPHA", 12}},
    {"inv_alpha_factor", "1 − constant alpha", {"INV_ALPHA_FACTOR", 21}, {"ONE_MINUS_CONSTANT_ALPHA", 13}},
};
constinit const ChoiceSet blendFactor{"D3D12_BLEND_", "VK_BLEND_FACTOR_", blendFactorChoices, 11};

constexpr Choice blendOpChoices[] = {
    {"add", "Add", {"ADD", 1}, {"ADD", 0}},
    {"subtract", "Subtract", {"SUBTRACT", 2}, {"SUBTRACT", 1}},
    {"rev_subtract", "Reverse subtract", {"REV_SUBTRACT", 3}, {"REVERSE_SUBTRACT", 2}},
    {"min", "Minimum", {"MIN", 4}, {"MIN", 3}},
    {"max", "Maximum", {"MAX", 5}, {"MAX", 4}},
    {"zero", "Zero", {}, {"ZERO_EXT", 1000148000}},
    {"src", "Source", {}, {"SRC_EXT", 1000148001}},
    {"dst", "Destination", {}, {"DST_EXT", 1000148002}},
    {"src_over", "Source over", {}, {"SRC_OVER_EXT", 1000148003}},
    {"dst_over", "Destination over", {}, {"DST_OVER_EXT", 1000148004}},
    {"src_in", "Source in", {}, {"SRC_IN_EXT", 1000148005}},
    {"dst_in", "Destination in", {}, {"DST_IN_EXT", 1000148006}},
    {"src_out", "Source out", {}, {"SRC_OUT_EXT", 1000148007}},
    {"dst_out", "Destination out", {}, {"DST_OUT_EXT", 1000148008}},
    {"src_atop", "Source atop", {}, {"SRC_ATOP_EXT", 1000148009}},
    {"dst_atop", "Destination atop", {}, {"DST_ATOP_EXT", 1000148010}},
    {"xor", "Xor", {}, {"XOR_EXT", 1000148011}},
    {"multiply", "Multiply", {}, {"MULTIPLY_EXT", 1000148012}},
    {"screen", "Screen", {}, {"SCREEN_EXT", 1000148013}},
    {"overlay", "Overlay", {}, {"OVERLAY_EXT", 1000148014}},
    {"darken", "Darken", {}, {"DARKEN_EXT", 1000148015}},
    {"lighten", "Lighten", {}, {"LIGHTEN_EXT", 1000148016}},
    {"colordodge", "Colour dodge", {}, {"COLORDODGE_EXT", 1000148017}},
    {"colorburn", "Colour burn", {}, {"COLORBURN_EXT", 1000148018}},
    {"hardlight", "Hard light", {}, {"HARDLIGHT_EXT", 1000148019}},
    {"softlight", "Soft light", {}, {"SOFTLIGHT_EXT", 1000148020}},
    {"difference", "Difference", {}, {"DIFFERENCE_EXT", 1000148021}},
    {"exclusion", "Exclusion", {}, {"EXCLUSION_EXT", 1000148022}},
    {"invert", "Invert", {}, {"INVERT_EXT", 1000148023}},
    {"invert_rgb", "Invert RGB", {}, {"INVERT_RGB_EXT", 1000148024}},
    {"lineardodge", "Linear dodge", {}, {"LINEARDODGE_EXT", 1000148025}},
    {"linearburn", "Linear burn", {}, {"LINEARBURN_EXT", 1000148026}},
    {"vividlight", "Vivid light", {}, {"VIVIDLIGHT_EXT", 1000148027}},
    {"linearlight", "Linear light", {}, {"LINEARLIGHT_EXT", 1000148028}},
    {"pinlight", "Pin light", {}, {"PINLIGHT_EXT", 1000148029}},
    {"hardmix", "Hard mix", {}, {"HARDMIX_EXT", 1000148030}},
    {"hsl_hue", "Hue", {}, {"HSL_HUE_EXT", 1000148031}},
    {"hsl_saturation", "Saturation", {}, {"HSL_SATURATION_EXT", 1000148032}},
    {"hsl_color", "Colour", {}, {"HSL_COLOR_EXT", 1000148033}},
    {"hsl_luminosity", "Luminosity", {}, {"HSL_LUMINOSITY_EXT", 1000148034}},
    {"plus", "Plus", {}, {"PLUS_EXT", 1000148035}},
    {"plus_clamped", "Plus clamped", {}, {"PLUS_CLAMPED_EXT", 1000148036}},
    {"plus_clamped_alpha", "Plus clamped alpha", {}, {"PLUS_CLAMPED_ALPHA_EXT", 1000148037}},
    {"plus_darker", "Plus darker", {}, {"PLUS_DARKER_EXT", 1000148038}},
    {"minus", "Minus", {}, {"MINUS_EXT", 1000148039}},
    {"minus_clamped", "Minus clamped", {}, {"MINUS_CLAMPED_EXT", 1000148040}},
    {"contrast", "Contrast", {}, {"CONTRAST_EXT", 1000148041}},
    {"invert_ovg", "Invert as in OpenVG", {}, {"INVERT_OVG_EXT", 1000148042}},
    {"red", "Red", {}, {"RED_EXT", 1000148043}},
    {"green", "Green", {}, {"GREEN_EXT", 1000148044}},
    {"blue", "Blue", {}, {"BLUE_EXT", 1000148045}},
};
constinit const ChoiceSet blendOp{"D3D12_BLEND_OP_", "VK_BLEND_OP_", blendOpChoices};

constexpr Choice logicOpChoices[] = {
    {"clear", "Clear", {"CLEAR", 0}, {"CLEAR", 0}},
    {"set", "Set", {"SET", 1}, {"SET", 15}},
    {"copy", "Copy", {"COPY", 2}, {"COPY", 3}},
    {"copy_inverted", "Copy inverted", {"COPY_INVERTED", 3}, {"COPY_INVERTED", 12}},
    {"noop", "Leave as is", {"NOOP", 4}, {"NO_OP", 5}},
    {"invert", "Invert", {"INVERT", 5}, {"INVERT", 10}},
    {"and", "And", {"AND", 6}, {"AND", 1}},
    {"nand", "Nand", {"NAND", 7}, {"NAND", 14}},
    {"or", "Or", {"OR", 8}, {"OR", 7}},
    {"nor", "Nor", {"NOR", 9}, {"NOR", 8}},
    {"xor", "Xor", {"XOR", 10}, {"XOR", 6}},
    {"equiv", "Equivalent", {"EQUIV", 11}, {"EQUIVALENT", 9}},
    {"and_reverse", "And reverse", {"AND_REVERSE", 12}, {"AND_REVERSE", 2}},
    {"and_inverted", "And inverted", {"AND_INVERTED", 13}, {"AND_INVERTED", 4}},
    {"or_reverse", "Or reverse", {"OR_REVERSE", 14}, {"OR_REVERSE", 11}},
    {"or_inverted", "Or inverted", {"OR_INVERTED", 15}, {"OR_INVERTED", 13}},
};
constinit const ChoiceSet logicOp{"D3D12_LOGIC_OP_", "VK_LOGIC_OP_", logicOpChoices};

constexpr Choice topologyChoices[] = {
    {"undefined", "Undefined", {"UNDEFINED", 0}, {}},
    {"point", "Points", {"POINT", 1}, {"POINT_LIST", 0}},
    {"line", "Lines", {"LINE", 2}, {"LINE_LIST", 1}},
    {"triangle", "Triangles", {"TRIANGLE", 3}, {"TRIANGLE_LIST", 3}},
    {"patch", "Patches", {"PATCH", 4}, {"PATCH_LIST", 10}},
    {"line_strip", "Line strip", {}, {"LINE_STRIP", 2}},
    {"triangle_strip", "Triangle strip", {}, {"TRIANGLE_STRIP", 4}},
    {"triangle_fan", "Triangle fan", {}, {"TRIANGLE_FAN", 5}},
    {"line_adj", "Lines with adjacency", {}, {"LINE_LIST_WITH_ADJACENCY", 6}},
    {"line_strip_adj", "Line strip with adjacency", {}, {"LINE_STRIP_WITH_ADJACENCY", 7}},
    {"triangle_adj", "Triangles with adjacency", {}, {"TRIANGLE_LIST_WITH_ADJACENCY", 8}},
    {"triangle_strip_adj", "Triangle strip with adjacency", {}, {"TRIANGLE_STRIP_WITH_ADJACENCY", 9}},
    {"quad", "Quads", {}, {}},
    {"rectangle", "Rectangles", {}, {}},
};
constinit const ChoiceSet topology{"D3D12_PRIMITIVE_TOPOLOGY_TYPE_", "VK_PRIMITIVE_TOPOLOGY_", topologyChoices};

constexpr Choice stripCutChoices[] = {
    {"disabled", "None", {"DISABLED", 0}, {}},
    {"0xffff", "0xFFFF", {"0xFFFF", 1}, {}},
    {"0xffffffff", "0xFFFFFFFF", {"0xFFFFFFFF", 2}, {}},
};
constinit const ChoiceSet stripCut{"D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_", "", stripCutChoices};

constexpr Choice lineModeChoices[] = {
    {"default", "Default", {}, {"DEFAULT_EXT", 0}},
    {"rectangular", "Rectangular", {}, {"RECTANGULAR_EXT", 1}},
    {"bresenham", "Bresenham", {}, {"BRESENHAM_EXT", 2}},
    {"smooth", "Smooth", {}, {"RECTANGULAR_SMOOTH_EXT", 3}},
};
constinit const ChoiceSet lineMode{"", "VK_LINE_RASTERIZATION_MODE_", lineModeChoices};

constexpr Choice provokingVertexChoices[] = {
    {"first", "First", {}, {"FIRST_VERTEX_EXT", 0}},
    {"last", "Last", {}, {"LAST_VERTEX_EXT", 1}},
};
constinit const ChoiceSet provokingVertex{"", "VK_PROVOKING_VERTEX_MODE_", provokingVertexChoices};

constexpr Choice domainOriginChoices[] = {
    {"upper_left", "Upper left", {}, {"UPPER_LEFT", 0}},
    {"lower_left", "Lower left", {}, {"LOWER_LEFT", 1}},
};
constinit const ChoiceSet domainOrigin{"", "VK_TESSELLATION_DOMAIN_ORIGIN_", domainOriginChoices};

} // namespace choices
} // namespace psokiln::pso
