#include "shader/compile/pass_through.h"

#include "shader/read/spirv_module.h"

#include <spirv-tools/libspirv.hpp>

namespace psokiln {

Result<SharedBytes> passThroughShader(std::span<const Signal> pixelInputs)
{
    std::string declarations;
    for (const auto& [scalar, type] :
         {std::pair("float", "OpTypeFloat 32"), {"uint", "OpTypeInt 32 0"}, {"int", "OpTypeInt 32 1"}}) {
        for (const std::string_view width : {"", "2", "3", "4"}) {
            declarations +=
                fmt::format("%{0}{1} = {2}\n"
                            "%in_{0}{1} = OpTypePointer Input %{0}{1}\n"
                            "%out_{0}{1} = OpTypePointer Output %{0}{1}\n",
                            scalar, width, width.empty() ? type : fmt::format("OpTypeVector %{} {}", scalar, width));
        }
    }

    std::string interface;
    std::string decorations;
    std::string code;
    const auto copy = [&](std::size_t attribute, const std::string& type, const std::string& place) {
        interface += fmt::format(" %in{0} %out{0}", attribute);
        decorations += fmt::format("OpDecorate %in{0} Location {0}\nOpDecorate %out{0} {1}\n", attribute, place);
        declarations +=
            fmt::format("%in{0} = OpVariable %in_{1} Input\n%out{0} = OpVariable %out_{1} Output\n", attribute, type);
        code += fmt::format("%value{0} = OpLoad %{1} %in{0}\nOpStore %out{0} %value{0}\n", attribute, type);
    };
    copy(0, "float4", "BuiltIn Position");
    for (std::size_t attribute = 1; const Signal& input : pixelInputs) {
        if (const int component = std::countr_zero(input.mask); component > 0)
            decorations += fmt::format("OpDecorate %out{} Component {}\n", attribute, component);
        copy(attribute++, input.typeName(), fmt::format("Location {}", input.location));
    }

    const std::string text = fmt::format(R"(OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %size {}
        OpDecorate %size BuiltIn PointSize
        OpDecorate %out0 Invariant
        {}
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        {}
        %size = OpVariable %out_float Output
        %one = OpConstant %float 1
        %main = OpFunction %void None %function
        %start = OpLabel
        {}
        OpStore %size %one
        OpReturn
        OpFunctionEnd)",
                                         interface, decorations, declarations, code);
    Words words;
    if (const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0); !tools.Assemble(text, &words) || !tools.Validate(words))
        return fail(Code::invalidRequest, "No vertex shader can be generated for the inputs of its pixel shader.");
    return SharedBytes::copyOf(bytesOf(words));
}

} // namespace psokiln
