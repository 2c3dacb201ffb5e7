#include "device/assets/mesh.h"

#include <glm/matrix.hpp>
#include <numbers>

namespace psokiln {

using glm::dvec2;
using glm::dvec3;
using glm::vec3;
using std::numbers::pi;

void Mesh::addSurface(glm::ivec2 quads, const std::function<dvec3(double, double)>& pointAt, glm::vec2 repeats)
{
    constexpr double step = 1e-4;
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (int row = 0; row <= quads.y; ++row) {
        for (int column = 0; column <= quads.x; ++column) {
            const dvec2 at = dvec2(column, row) / dvec2(quads);
            const double v = std::clamp(at.y, 2 * step, 1 - 2 * step); // A pole has no direction of its own.
            const dvec3 right = pointAt(at.x + step, v) - pointAt(at.x - step, v);
            const dvec3 down = pointAt(at.x, v + step) - pointAt(at.x, v - step);
            vertices.push_back({vec3(pointAt(at.x, at.y)), vec3(glm::normalize(glm::cross(down, right))),
                                glm::vec4(glm::normalize(right), 1), glm::vec2(at) * repeats, glm::vec2(at)});
            const std::uint32_t here = first + row * (quads.x + 1) + column;
            const std::uint32_t below = here + quads.x + 1;
            if (row < quads.y && column < quads.x)
                indices.insert(indices.end(), {here, below, below + 1, here, below + 1, here + 1});
        }
    }
}

void Mesh::completeFrames()
{
    std::vector<vec3> normals(vertices.size(), vec3(0));
    std::vector<glm::vec4> tangents(vertices.size(), glm::vec4(0));
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const Vertex& a = vertices[indices[i]];
        const Vertex& b = vertices[indices[i + 1]];
        const Vertex& c = vertices[indices[i + 2]];
        const glm::mat2 uv(b.uv - a.uv, c.uv - a.uv);
        const vec3 right = (b.position - a.position) * uv[1].y - (c.position - a.position) * uv[0].y;
        for (const std::uint32_t corner : std::span(indices).subspan(i, 3)) {
            normals[corner] += glm::cross(b.position - a.position, c.position - a.position);
            // V runs down an image, so the UVs of an anticlockwise triangle run clockwise unless they are mirrored.
            tangents[corner] += glm::vec4(right, -1) * glm::sign(glm::determinant(uv));
        }
    }
    const auto unitOr = [](const dvec3& direction, const vec3& fallback) {
        return std::isnormal(glm::length(direction)) ? vec3(glm::normalize(direction)) : fallback;
    };
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Vertex& vertex = vertices[i];
        vertex.normal = unitOr(vertex.normal, unitOr(normals[i], {0, 0, 1}));
        const vec3 across = unitOr(glm::cross(vec3(0, 1, 0), vertex.normal), {1, 0, 0});
        const glm::vec4 given = vertex.tangent.w == 0 ? tangents[i] : vertex.tangent;
        vertex.tangent = {unitOr(vec3(given) - vertex.normal * glm::dot(vertex.normal, vec3(given)), across),
                          given.w < 0 ? -1 : 1};
    }
}

std::function<dvec3(double, double)> lathed(std::function<dvec2(double)> profile)
{
    return [profile = std::move(profile)](double u, double v) {
        const dvec2 point = profile(v);
        return dvec3(-point.x * std::sin(2 * pi * u), point.y, -point.x * std::cos(2 * pi * u));
    };
}

Mesh builtInMesh(std::string_view name)
{
    Mesh mesh;
    const auto addFace = [&](const dvec3& centre, const dvec3& right, const dvec3& down) {
        mesh.addSurface({8, 8}, [&](double u, double v) { return centre + (2 * u - 1) * right + (2 * v - 1) * down; });
    };
    if (name == "quad") {
        addFace({0, 0, 0}, {1, 0, 0}, {0, -1, 0});
    } else if (name == "cube") {
        constexpr double half = 0.65;
        for (const dvec3 out : {dvec3(1, 0, 0), {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
            const dvec3 down = out.y == 0 ? dvec3(0, -1, 0) : dvec3(0, 0, out.y);
            addFace(half * out, half * glm::cross(out, down), half * down);
        }
    } else if (name == "cylinder") {
        constexpr double radius = 0.65;
        constexpr double top = 0.8;
        mesh.addSurface({48, 1}, lathed([](double v) { return dvec2(radius * v, top); }));
        mesh.addSurface({48, 8}, lathed([](double v) { return dvec2(radius, top * (1 - 2 * v)); }), {2, 1});
        mesh.addSurface({48, 1}, lathed([](double v) { return dvec2(radius * (1 - v), -top); }));
    } else if (name == "torus") {
        const auto ring =
            lathed([](double v) { return dvec2(0.72 - 0.3 * std::cos(2 * pi * v), 0.3 * std::sin(2 * pi * v)); });
        const auto upright = [&](double u, double v) {
            const dvec3 point = ring(u, v);
            return dvec3(point.x, -point.z, point.y);
        };
        mesh.addSurface({48, 20}, upright, {3, 1});
    } else {
        mesh.addSurface({48, 24}, lathed([](double v) { return dvec2(std::sin(pi * v), std::cos(pi * v)); }));
    }
    return mesh;
}

Mesh screenMesh(const Camera& camera)
{
    const glm::dmat4 toWorld = glm::inverse(glm::dmat4(camera.viewProjection));
    Mesh mesh;
    mesh.addSurface({1, 1}, [&](double u, double v) {
        const glm::dvec4 point = toWorld * glm::dvec4(2 * u - 1, 2 * v - 1, 0.5, 1);
        return dvec3(point) / point.w;
    });
    return mesh;
}

} // namespace psokiln
