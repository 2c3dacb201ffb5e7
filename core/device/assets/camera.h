#pragma once

#include "device/view.h"

#include <glm/mat4x4.hpp>

namespace psokiln {

/// A ball that holds all of a mesh.
struct Bounds {
    glm::vec3 centre{0};
    float radius = 1;
};

/// Orbits what it looks at. Its matrices multiply column vectors, and give Vulkan's clip space.
struct Camera {
    Camera(const View& from, const Conventions& conventions, const Bounds& subject = {});

    glm::vec3 eye{};
    glm::vec3 light{};   ///< Above the camera, and to its left.
    glm::vec3 toLight{}; ///< The direction from the centre to the light.
    glm::mat4 view{};
    glm::mat4 projection{};
    glm::mat4 viewProjection{};
};

} // namespace psokiln
