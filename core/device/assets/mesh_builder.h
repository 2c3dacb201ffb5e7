#pragma once

#include "device/assets/mesh.h"

namespace psokiln {

inline constexpr std::size_t mostMeshTriangles = 4'000'000;
/// A flat-shaded triangle has three of its own.
inline constexpr std::size_t mostMeshVertices = 3 * mostMeshTriangles;

tl::unexpected<Error> meshIsTooLarge();

/// Triangles of one material, as a file has them. A vertex's normal or tangent is zero where the file has none.
struct Surface {
    std::vector<Mesh::Vertex> vertices;
    std::vector<std::uint32_t> indices;
    int uvSets = 0;
    std::size_t material = 0;
};

/// How far the bones of a skin move one vertex.
struct Influences {
    glm::dmat4 weighted{0};
    double weight = 0;

    void add(const glm::dmat4& bone, double share)
    {
        weighted += bone * share;
        weight += share;
    }
};

/// Puts the surfaces of a file's scene together as one mesh.
class MeshBuilder {
public:
    /// A surface's `material` is a position in these.
    explicit MeshBuilder(std::vector<Mesh::Material> materials);

    /// `skin` is empty, or has an item for each vertex. Those that no bone moves are placed by `transform`.
    Result<> add(const Surface& surface, const glm::dmat4& transform, std::span<const Influences> skin = {});
    void leaveOut(std::string what) { m_mesh.leftOut.insert(std::move(what)); }
    Result<Mesh> finish();

private:
    Result<> findBounds();
    void projectMissingUvs();

    Mesh m_mesh;
    std::vector<std::vector<std::uint32_t>> m_indices; // For each material.
    std::size_t m_triangleCount = 0;
    std::vector<std::pair<std::size_t, std::size_t>> m_withoutUvs; // Ranges of vertices, three for each triangle.
};

} // namespace psokiln
