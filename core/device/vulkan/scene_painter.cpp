#include "device/vulkan/scene_painter.h"

#include "device/vulkan/drawable_state.h"

#include <psokiln/pso/field_text.h>

#include <glm/glm.hpp> // The next one needs it.
#include <glm/gtc/color_space.hpp>

namespace psokiln::gpu {

namespace {

// clang-format off
constexpr std::uint32_t vertexCode[] =
#include "scene.vert.inc"
;
constexpr std::uint32_t pixelCode[] =
#include "scene.frag.inc"
;
constexpr std::uint32_t dualSourceCode[] =
#include "dual_source.frag.inc"
;
// clang-format on

void set(PipelineState& state, std::string_view path, std::string_view value)
{
    state.set(pso::field(path), pso::parseValue(pso::field(path), value, Api::vulkan).value());
}

PreviewPipelines scenePipelines(const vulkan::Loader& loader, std::span<const std::uint32_t> pixels)
{
    const auto bytesOfCode = [](std::span<const std::uint32_t> code) {
        return SharedBytes(nullptr, {reinterpret_cast<const std::uint8_t*>(code.data()), code.size_bytes()});
    };
    PreviewPipelines pipelines(loader, std::array<PreviewPipelines::Attribute, 2>{{{0}, {1}}});
    pipelines.setShader(Stage::vs, bytesOfCode(vertexCode), "main");
    pipelines.setShader(Stage::ps, bytesOfCode(pixels), "main");
    return pipelines;
}

} // namespace

PipelineState stateOf(Draw::Role role, const PipelineState& subject, const Conventions& conventions)
{
    PipelineState state = PipelineState::defaults(PipelineKind::graphics, Api::vulkan, 1);
    state.set(pso::field("samples.count"), subject.get("samples.count"));
    set(state, "raster.cull", "none");
    set(state, "depth.test", role == Draw::Role::prop ? "true" : "false");
    set(state, "depth.func", conventions.reversedZ ? "greater" : "less");
    for (int face = 0; face < 2 && role == Draw::Role::stencilMask; ++face) {
        set(state, "stencil.enable", "true");
        set(state, pso::field("stencil.#.pass", face).path, "replace");
        state.set(pso::field("stencil.#.reference", face),
                  Value::of(std::max(subject.get("stencil.front.reference").bits, 1U)));
    }
    return state;
}

std::vector<PipelineState> passesOf(const PipelineState& subject, const Conventions& conventions)
{
    if (!subject.isOn("depth.test") || subject.choice("depth.func") != "equal")
        return {subject};
    PipelineState prepass = stateOf(Draw::Role::prop, subject, conventions);
    prepass.group(Slot::rasterizer) = subject.group(Slot::rasterizer);
    set(prepass, "blend.rt0.write_mask", "none");
    return {prepass, subject};
}

ScenePainter::ScenePainter(const Device& device, const vulkan::Loader& loader)
    : m_device(device), m_plain(scenePipelines(loader, pixelCode)), m_dualSource(scenePipelines(loader, dualSourceCode))
{
}

void ScenePainter::record(vk::CommandBuffer commands, const Framebuffer& target, const std::vector<Draw>& draws,
                          const PipelineState& subject, const Conventions& conventions)
{

    std::vector<Vertex> vertices;
    for (const Draw& each : draws)
        vertices.insert(vertices.end(), each.vertices.begin(), each.vertices.end());
    for (Vertex& vertex : vertices) { // Its colours are as they should look.
        for (int i = 0; i < 3 && target.description().isSrgb; ++i)
            vertex.color[i] = glm::convertSRGBToLinear(glm::vec3(vertex.color[i])).x;
    }
    m_buffer.emplace(m_device, std::as_bytes(std::span(vertices)), vk::BufferUsageFlagBits::eVertexBuffer);
    commands.bindVertexBuffers(0, *m_buffer->buffer, {0});

    for (std::uint32_t first = 0; const Draw& each : draws) {
        const auto count = static_cast<std::uint32_t>(each.vertices.size());
        for (const PipelineState& state : each.role == Draw::Role::subject
                                              ? passesOf(subject, conventions)
                                              : std::vector{stateOf(each.role, subject, conventions)}) {
            const bool isDualSource = state.isOn("blend.rt0.enable") && usesSecondSource(state);
            (isDualSource ? m_dualSource : m_plain).get(state, target).bind(commands);
            commands.draw(count, 1, first, 0);
        }
        first += count;
    }
}

} // namespace psokiln::gpu
