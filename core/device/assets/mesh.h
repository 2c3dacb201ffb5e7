#pragma once

#include "base/bytes.h"
#include "device/assets/camera.h"
#include "device/texture_use.h"

#include <psokiln/pso/checksum.h>

#include <functional>
#include <map>
#include <set>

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

    struct OwnTexture {
        Path file; ///< Only a name for messages, if the image is embedded.
        SharedBytes embedded;
        pso::ContentId id = pso::contentId(embedded.view()); ///< Hashed once, and not for each part in each picture.
    };

    struct Material {
        glm::vec4 color{1};
        std::map<TextureUse, OwnTexture> textures;
    };

    struct Part {
        Material material;
        std::size_t triangles = 0;
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices; ///< Three for each triangle, anticlockwise from the front.
    Bounds bounds;
    std::vector<Part> parts;       ///< Their triangles follow one another. A built-in mesh has none.
    std::set<std::string> leftOut; ///< What of its file is not drawn: "points and lines".
    int uvSets = 2;                ///< How many every part of the file had. The others are made up.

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
