#include "device/assets/feeding.h"

#include "base/numbering.h"

#include <glm/gtc/packing.hpp>
#include <glm/matrix.hpp>

namespace psokiln {

namespace {

/// Little-endian, so its first bytes are the number in any width.
std::uint64_t bitsOf(double number, NumberType type, std::uint32_t width)
{
    constexpr double largest = 1e18;
    if (type != NumberType::real)
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>(std::isnan(number) ? 0 : std::clamp(number, -largest, largest)));
    return width == 64   ? std::bit_cast<std::uint64_t>(number)
           : width == 16 ? glm::packHalf1x16(static_cast<float>(number))
                         : std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

glm::dvec4 vectorOf(const MaterialSetting& setting)
{
    return {setting.component(0), setting.component(1), setting.component(2), setting.component(3)};
}

} // namespace

Feeder::Feeder(const ShaderSet& shaders, const Material& material, const Mesh& mesh, const Shot& shot)
    : m_shaders(shaders),
      m_material(material),
      m_mesh(mesh),
      m_shot(shot),
      m_camera(shot.view, shot.conventions, mesh.bounds)
{
}

std::function<glm::dvec4(const Mesh::Vertex&)> Feeder::inputFrom(const MaterialSetting& setting) const
{
    using glm::vec4;
    using Vertex = Mesh::Vertex;
    const auto inClipSpace = [this](const Vertex& it) {
        const vec4 projected = m_camera.viewProjection * vec4(it.position, 1);
        return projected / projected.w;
    };
    const glm::vec2 size(m_shot.view.width, m_shot.view.height);
    const std::map<std::string_view, std::function<glm::dvec4(const Vertex&)>> sources{
        {"", [numbers = vectorOf(setting)](const Vertex&) { return numbers; }},
        {"position", [](const Vertex& it) { return vec4(it.position, 1); }},
        {"clip_position", inClipSpace},
        {"pixel_position",
         [=](const Vertex& it) { return vec4((glm::vec2(inClipSpace(it)) + 1.0F) / 2.0F * size, 0, 1); }},
        {"normal", [](const Vertex& it) { return vec4(it.normal, 0); }},
        {"tangent", [](const Vertex& it) { return it.tangent; }},
        {"bitangent",
         [](const Vertex& it) { return vec4(glm::cross(it.normal, glm::vec3(it.tangent)) * it.tangent.w, 0); }},
        {"uv", [](const Vertex& it) { return vec4(it.uv, 0, 1); }},
        {"uv1", [](const Vertex& it) { return vec4(it.uv1, 0, 1); }},
        {"color", [](const Vertex& it) { return it.color; }},
        {"to_camera", [this](const Vertex& it) { return vec4(glm::normalize(m_camera.eye - it.position), 0); }},
        {"to_light", [this](const Vertex&) { return vec4(m_camera.toLight, 0); }},
    };
    return sources.at(setting.source);
}

std::vector<std::uint32_t> Feeder::vertices() const
{
    std::vector<std::pair<std::function<glm::dvec4(const Mesh::Vertex&)>, NumberType>> attributes;
    attributes.reserve(m_shaders.inputs.size() + 1);
    if (m_shaders.vertices == ShaderSet::Vertices::generated)
        attributes.emplace_back(
            [this](const Mesh::Vertex& it) { return m_camera.viewProjection * glm::vec4(it.position, 1); },
            NumberType::real);
    for (const Signal& input : m_shaders.inputs)
        attributes.emplace_back(inputFrom(*findSetting(m_material, {ParameterKind::input, m_shaders.nameOf(input)})),
                                input.type);

    std::vector<std::uint32_t> words;
    words.reserve(4 * attributes.size() * m_mesh.vertices.size());
    for (const Mesh::Vertex& vertex : m_mesh.vertices) {
        for (const auto& [valueAt, type] : attributes) {
            const glm::dvec4 value = valueAt(vertex);
            for (int i = 0; i < 4; ++i)
                words.push_back(static_cast<std::uint32_t>(bitsOf(value[i], type, 32)));
        }
    }
    return words;
}

std::vector<std::uint32_t> Feeder::indices() const
{
    // Such a shader makes its corners up from their numbers: a full-screen triangle, or a strip of two.
    if (m_shaders.vertices == ShaderSet::Vertices::own && m_shaders.inputs.empty())
        return m_shot.state.choice("topology") == "triangle_strip" ? std::vector<std::uint32_t>{0, 1, 2, 2, 1, 3}
                                                                   : countUpTo(3);
    if (m_shaders.primitives == Primitives::points)
        return countUpTo(m_mesh.vertices.size());
    std::vector<std::uint32_t> indices;
    for (auto corner = m_mesh.indices.begin(); corner != m_mesh.indices.end(); corner += 3) {
        if (m_shaders.primitives == Primitives::lines)
            indices.insert(indices.end(), {corner[0], corner[1], corner[1], corner[2], corner[2], corner[0]});
        else if (m_shot.conventions.frontIsAnticlockwise)
            indices.insert(indices.end(), {corner[0], corner[1], corner[2]});
        else
            indices.insert(indices.end(), {corner[0], corner[2], corner[1]});
    }
    return indices;
}

glm::dmat4 Feeder::valueOf(const ShaderConstant& constant) const
{
    const MaterialSetting& setting = *findSetting(m_material, {ParameterKind::constant, constant.name});
    glm::dmat4 value(1);
    if (setting.source.empty() && constant.isMatrix()) {
        for (std::size_t i = 0; i < setting.numbers.size() && i / constant.columns < 4; ++i)
            value[static_cast<int>(i % constant.columns)][static_cast<int>(i / constant.columns)] = setting.numbers[i];
        return value;
    }
    const glm::dvec2 size(m_shot.view.width, m_shot.view.height);
    const std::map<std::string_view, glm::dvec4> vectors{
        {"", vectorOf(setting)},
        {"time", glm::dvec4(m_shot.view.time)},
        {"camera_position", {m_camera.eye, 1}},
        {"light_direction", {m_camera.toLight, 0}},
        {"light_rays", {-m_camera.toLight, 0}},
        {"light_position", {m_camera.light, 1}},
        {"picture_size", {size, 1.0 / size}},
        {"resolution", {size, 1, 1}},
        {"frame", glm::dvec4(std::floor(60 * m_shot.view.time))},
        {"texel_size", {1.0 / size, size}},
    };
    if (const auto vector = vectors.find(setting.source); vector != vectors.end()) {
        value[0] = vector->second;
        return value;
    }
    if (setting.source.ends_with("projection"))
        value = m_camera.projection;
    if (setting.source.find("view") != std::string::npos)
        value *= glm::dmat4(m_camera.view);
    if (setting.source.starts_with("inverse"))
        value = glm::inverse(value);
    return setting.option == transposedOption ? glm::transpose(value) : value;
}

Blob Feeder::buffer(const ShaderBinding& binding) const
{
    constexpr std::size_t alignment = 16;
    Blob bytes((std::max<std::size_t>(binding.size, 1) + alignment - 1) / alignment * alignment);
    for (const ShaderConstant& constant : binding.constants) {
        const glm::dmat4 value = valueOf(constant);
        const std::size_t size = std::min(constant.bits / 8, 8U);
        for (std::uint32_t i = 0; i < std::min(constant.rows, 4U) * std::min(constant.columns, 4U); ++i) {
            const std::uint32_t row = i % std::min(constant.rows, 4U);
            const std::uint32_t column = i / std::min(constant.rows, 4U);
            const std::uint64_t bits = bitsOf(value[int(column)][int(row)], constant.type, constant.bits);
            for (const std::uint64_t start : constant.offsets) {
                const std::uint64_t place =
                    start + std::uint64_t{row} * constant.rowStride + std::uint64_t{column} * constant.columnStride;
                if (pso::fits(place, size, bytes.size()))
                    std::memcpy(&bytes[place], &bits, size);
            }
        }
    }
    return bytes;
}

} // namespace psokiln
