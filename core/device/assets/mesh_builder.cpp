#include "device/assets/mesh_builder.h"

#include "base/wording.h"
#include "device/assets/asset_file.h"

#include <glm/gtc/matrix_inverse.hpp>

namespace psokiln {
namespace {

Mesh::Vertex placed(Mesh::Vertex vertex, const glm::dmat4& transform)
{
    const glm::dmat3 linear(transform);
    vertex.position = transform * glm::dvec4(vertex.position, 1);
    vertex.normal = glm::inverseTranspose(linear) * glm::dvec3(vertex.normal);
    vertex.tangent = {linear * glm::dvec3(vertex.tangent), vertex.tangent.w * glm::sign(glm::determinant(linear))};
    return vertex;
}

} // namespace

tl::unexpected<Error> meshIsTooLarge()
{
    return fail(Code::overLimit, "A mesh may have at most {} triangles and {} vertices, counting each instance.",
                grouped(mostMeshTriangles), grouped(mostMeshVertices));
}

MeshBuilder::MeshBuilder(std::vector<Mesh::Material> materials) : m_indices(materials.size())
{
    for (Mesh::Material& material : materials)
        m_mesh.parts.push_back({std::move(material)});
}

Result<> MeshBuilder::add(const Surface& surface, const glm::dmat4& transform, std::span<const Influences> skin)
{
    const auto hasNormal = [](const Mesh::Vertex& it) { return it.normal != glm::vec3(0); };
    // Made-up normals and UVs differ from one triangle to the next, so such triangles share no vertices.
    const bool sharesVertices = surface.uvSets > 0 && std::ranges::any_of(surface.vertices, hasNormal);
    const std::size_t count = sharesVertices ? surface.vertices.size() : surface.indices.size();
    const std::size_t first = m_mesh.vertices.size();
    m_triangleCount += surface.indices.size() / 3;
    if (m_triangleCount > mostMeshTriangles || first + count > mostMeshVertices)
        return meshIsTooLarge();
    if (std::ranges::any_of(surface.indices, [&](std::uint32_t it) { return it >= surface.vertices.size(); }))
        return badAsset("A triangle refers to a vertex that its mesh does not have.");

    const auto transformOf = [&](std::size_t vertex) {
        return !skin.empty() && skin[vertex].weight > 0 ? skin[vertex].weighted / skin[vertex].weight : transform;
    };
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t source = sharesVertices ? i : surface.indices[i];
        Mesh::Vertex& vertex = m_mesh.vertices.emplace_back(placed(surface.vertices[source], transformOf(source)));
        vertex.uv1 = surface.uvSets > 1 ? vertex.uv1 : vertex.uv;
    }
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const bool isMirrored = glm::determinant(transformOf(surface.indices[i])) < 0;
        for (const std::size_t corner : {i, i + (isMirrored ? 2 : 1), i + (isMirrored ? 1 : 2)})
            m_indices[surface.material].push_back(
                static_cast<std::uint32_t>(first + (sharesVertices ? surface.indices[corner] : corner)));
    }
    if (surface.uvSets == 0)
        m_withoutUvs.emplace_back(first, first + count);
    if (!surface.indices.empty())
        m_mesh.uvSets = std::min(m_mesh.uvSets, surface.uvSets);
    return {};
}

Result<Mesh> MeshBuilder::finish()
{
    for (std::size_t i = 0; i < m_indices.size(); ++i) {
        m_mesh.parts[i].triangles = m_indices[i].size() / 3;
        m_mesh.indices.insert(m_mesh.indices.end(), m_indices[i].begin(), m_indices[i].end());
    }
    std::erase_if(m_mesh.parts, [](const Mesh::Part& it) { return it.triangles == 0; });
    if (m_mesh.indices.empty())
        return badAsset("It has no triangles.");
    KILN_CHECK(findBounds());
    projectMissingUvs();
    m_mesh.completeFrames();
    return std::move(m_mesh);
}

Result<> MeshBuilder::findBounds()
{
    glm::vec3 least = m_mesh.vertices[0].position;
    glm::vec3 most = least;
    for (const Mesh::Vertex& vertex : m_mesh.vertices) {
        if (!std::isfinite(glm::length(vertex.position)))
            return badAsset("A position is not a finite number.");
        least = glm::min(least, vertex.position);
        most = glm::max(most, vertex.position);
    }
    m_mesh.bounds = {(least + most) / 2.0F, 0};
    for (const Mesh::Vertex& vertex : m_mesh.vertices)
        m_mesh.bounds.radius = std::max(m_mesh.bounds.radius, glm::distance(vertex.position, m_mesh.bounds.centre));
    return std::isnormal(m_mesh.bounds.radius) ? Result<>() : badAsset("All its vertices are at one point.");
}

/// Each triangle takes them from the side of a box that it faces most.
void MeshBuilder::projectMissingUvs()
{
    for (const auto& [first, end] : m_withoutUvs) {
        for (std::size_t i = first; i < end; i += 3) {
            const std::span corners = std::span(m_mesh.vertices).subspan(i, 3);
            const glm::vec3 facing = glm::abs(
                glm::cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position));
            for (Mesh::Vertex& corner : corners) {
                const glm::vec3 at = (corner.position - m_mesh.bounds.centre) / (2 * m_mesh.bounds.radius);
                corner.uv = corner.uv1 = 0.5F + (facing.z >= std::max(facing.x, facing.y) ? glm::vec2(at.x, -at.y)
                                                 : facing.x >= facing.y                   ? glm::vec2(-at.z, -at.y)
                                                                                          : glm::vec2(at.x, at.z));
            }
        }
    }
}

} // namespace psokiln
