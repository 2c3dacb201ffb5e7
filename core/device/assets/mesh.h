#pragma once

#include "device/assets/camera.h"

#include <functional>

namespace psokiln {

struct Mesh {
    struct Vertex {
        glm::vec3 position{0};
        glm::vec3 normal{0};
        glm::vec4 tangent{0}; ///< As in glTF: w is the sign of the bitangent.
        glm::vec2 uv{0};
        glm::vec2 uv1{0};
        glm::vec4 color{1};
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices; ///< Three for each triangle, anticlockwise from the front.
    Bounds bounds;

    /// Adds a grid of quads. `pointAt` takes u and v from 0 to 1: to the right and down, seen from the front.
    void addSurface(glm::ivec2 quads, const std::function<glm::dvec3(double u, double v)>& pointAt,
                    glm::vec2 repeats = glm::vec2(1));
    /// Gives a normal and a tangent to each vertex that has none, from its triangles.
    void completeFrames();
};

/// `profile` gives the radius and the height, from the top down.
std::function<glm::dvec3(double, double)> lathed(std::function<glm::dvec2(double v)> profile);

/// Any of them but "screen".
Mesh builtInMesh(std::string_view name);
/// A quad that fills the picture.
Mesh screenMesh(const Camera& camera);

} // namespace psokiln
