#include "shader/compile/starter_shader.h"

#include "base/lists.h"
#include "shader/compile/open_gl.h"

#include <set>

namespace psokiln {

std::string starterVertexShader(const Reflection& pixelShader)
{
    if (findIn(pixelShader.resources, open_gl::shadertoyBlock, &Resource::name) && pixelShader.inputs.empty())
        return R"(// A pipeline needs a vertex shader, so PSO Kiln wrote this one. Three vertices cover the screen.
float4 main(uint corner : SV_VertexID) : SV_Position
{
    return float4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
}
)";

    std::uint32_t freeSet = 0;
    for (const Resource& resource : pixelShader.resources)
        freeSet = std::max(freeSet, resource.space + 1);

    std::string inputs;
    std::string outputs;
    std::string code;
    for (std::set<std::string> taken{"", "position"}; const Signal& each : pixelShader.inputs) {
        const std::string own = each.variable.substr(each.variable.rfind('.') + 1);
        const std::string name = taken.insert(own).second ? own : fmt::format("value{}", each.location);
        const std::string semantic = each.semantic.empty() ? fmt::format("TEXCOORD{}", each.location) : each.semantic;
        const bool isPosition = semantic == "POSITION0";
        if (!isPosition)
            inputs += fmt::format("    {} {} : {};\n", each.typeName(), name, semantic);
        outputs +=
            fmt::format("    [[vk::location({})]] {} {} : {};\n", each.location, each.typeName(), name, semantic);
        code += fmt::format("    result.{} = ({})vertex.{};\n", name, each.typeName(), isPosition ? "position" : name);
    }
    return fmt::format(R"(// A pipeline needs a vertex shader, so PSO Kiln wrote this one. Change it, or give your own.
cbuffer Camera : register(b0, space{})
{{
    float4x4 viewProjection;
}};

struct Vertex {{
    float4 position : POSITION;
{}}};

struct Pixel {{
    float4 position : SV_Position;
{}}};

Pixel main(Vertex vertex)
{{
    Pixel result;
    result.position = mul(viewProjection, vertex.position);
{}    return result;
}}
)",
                       freeSet, inputs, outputs, code);
}

} // namespace psokiln
