#include "base/lists.h"
#include "device/assets/gltf_file.h"
#include "device/assets/mesh_builder.h"
#include "device/assets/mesh_file.h"

#include <QByteArray>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace psokiln {
namespace {

glm::dmat4 turnBy(const glm::dvec4& quaternion)
{
    return glm::mat4_cast(glm::normalize(glm::dquat(quaternion.w, quaternion.x, quaternion.y, quaternion.z)));
}

glm::dmat4 transformOf(const tinygltf::Node& node)
{
    if (node.matrix.size() == 16)
        return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    if (node.translation.size() == 3)
        transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
    if (node.rotation.size() == 4)
        transform *= turnBy(glm::make_vec4(node.rotation.data()));
    return node.scale.size() == 3 ? glm::scale(transform, glm::make_vec3(node.scale.data())) : transform;
}

const tinygltf::Value& extensionIn(const tinygltf::ExtensionMap& all, const char* name)
{
    static const tinygltf::Value none;
    return all.contains(name) ? all.at(name) : none;
}

/// Packers quantize UVs, and leave it to the colour texture's transform to undo that.
glm::dmat3x2 uvTransformOf(const tinygltf::Material& material)
{
    const auto& transform =
        extensionIn(material.pbrMetallicRoughness.baseColorTexture.extensions, "KHR_texture_transform");
    const auto pair = [&](const char* name, double otherwise) {
        const tinygltf::Value& it = memberOf(transform, name);
        return it.ArrayLen() == 2 ? glm::dvec2(it.Get(0).GetNumberAsDouble(), it.Get(1).GetNumberAsDouble())
                                  : glm::dvec2(otherwise);
    };
    const double angle = memberOf(transform, "rotation").GetNumberAsDouble();
    const glm::dvec2 scale = pair("scale", 1);
    return {scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
            scale.y * glm::dvec2(std::sin(angle), std::cos(angle)), pair("offset", 0)};
}

std::vector<std::uint32_t> trianglesOf(const std::vector<std::uint32_t>& corners, int mode)
{
    std::vector<std::uint32_t> all;
    for (std::size_t i = 2; i < corners.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
        const bool isTurned = mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1;
        all.insert(all.end(), {corners[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], corners[isTurned ? i : i - 1],
                               corners[isTurned ? i - 1 : i]});
    }
    return all;
}

std::vector<Mesh::Vertex> verticesOf(const GltfFile::Primitive& primitive, const glm::dmat3x2& uvTransform)
{
    const auto& attributes = primitive.attributes;
    std::vector<Mesh::Vertex> vertices(attributes.at("POSITION").size());
    const auto take = [&](const char* name, auto member) {
        if (const auto values = attributes.find(name); values != attributes.end()) {
            for (std::size_t i = 0; i < vertices.size(); ++i)
                vertices[i].*member = values->second[i];
        }
    };
    take("POSITION", &Mesh::Vertex::position);
    take("NORMAL", &Mesh::Vertex::normal);
    take("TANGENT", &Mesh::Vertex::tangent);
    take("TEXCOORD_0", &Mesh::Vertex::uv);
    take("TEXCOORD_1", &Mesh::Vertex::uv1);
    take("COLOR_0", &Mesh::Vertex::color);
    for (Mesh::Vertex& vertex : vertices)
        vertex.uv = uvTransform * glm::dvec3(vertex.uv, 1);
    return vertices;
}

Result<std::vector<Influences>> skinOf(GltfFile::Primitive& primitive, std::span<const glm::dmat4> bones)
{
    std::vector<Influences> skin(bones.empty() ? 0 : primitive.attributes["POSITION"].size());
    for (const std::string set : {"0", "1"}) {
        const GltfFile::Values& joints = primitive.attributes["JOINTS_" + set];
        const GltfFile::Values& weights = primitive.attributes["WEIGHTS_" + set];
        for (std::size_t i = 0; i < 4 * std::min({skin.size(), joints.size(), weights.size()}); ++i) {
            const double joint = joints[i / 4][int(i % 4)];
            const double weight = weights[i / 4][int(i % 4)];
            if (weight > 0 && !(joint >= 0 && joint < double(bones.size())))
                return badAsset("A vertex refers to a joint that its skin does not have.");
            if (weight > 0)
                skin[i / 4].add(bones[static_cast<std::size_t>(joint)], weight);
        }
    }
    return skin;
}

class GltfScene {
public:
    GltfScene(const GltfFile& file, const Path& path) : m_file(file), m_model(file.model()), m_builder(materials(path))
    {
    }

    Result<Mesh> toMesh()
    {
        for (int i = 0; i < std::ssize(m_model.meshes) && m_model.scenes.empty(); ++i)
            KILN_CHECK(addMesh(i, std::array{glm::dmat4(1)}, {}));
        if (!m_model.scenes.empty())
            KILN_CHECK(placeNodes());
        for (const auto& [index, transform] : m_places) {
            const tinygltf::Node& node = m_model.nodes[static_cast<std::size_t>(index)];
            if (node.mesh < 0)
                continue;
            KILN_TRY(const auto instances, instancesOf(node, transform));
            KILN_TRY(const auto bones, bonesOf(node));
            KILN_CHECK(addMesh(node.mesh, instances, bones));
        }
        if (std::ranges::count(m_model.textures, -1, &tinygltf::Texture::source) > 0)
            m_builder.leaveOut("textures that are neither PNG nor JPEG");
        return m_builder.finish();
    }

private:
    /// The last is for primitives that have none.
    std::vector<Mesh::Material> materials(const Path& path) const
    {
        const auto images = mapped(m_model.images, [&](const tinygltf::Image& it) {
            if (!it.uri.empty())
                return Mesh::OwnTexture{
                    findBesideMesh(path, QByteArray::fromPercentEncoding(it.uri.c_str()).toStdString())};
            return Mesh::OwnTexture{toPath(fmt::format("Image {} of {}", &it - m_model.images.data(), fileName(path))),
                                    SharedBytes::copyOf(m_file.view(it.bufferView).value_or(it.image))};
        });
        std::vector<Mesh::Material> all;
        for (const tinygltf::Material& each : m_model.materials) {
            const tinygltf::PbrMetallicRoughness& pbr = each.pbrMetallicRoughness;
            Mesh::Material& material = all.emplace_back(Mesh::Material{glm::make_vec4(pbr.baseColorFactor.data())});
            for (const auto& [use, index] : {std::pair(TextureUse::color, pbr.baseColorTexture.index),
                                             {TextureUse::packed, pbr.metallicRoughnessTexture.index},
                                             {TextureUse::normal, each.normalTexture.index},
                                             {TextureUse::occlusion, each.occlusionTexture.index},
                                             {TextureUse::emission, each.emissiveTexture.index}}) {
                const auto texture = itemOf(m_model.textures, index, "texture");
                if (const auto image = itemOf(images, texture ? (*texture)->source : -1, "image"))
                    material.textures.emplace(use, **image);
            }
        }
        all.emplace_back();
        return all;
    }

    Result<> placeNodes()
    {
        KILN_TRY(const auto* scene, itemOf(m_model.scenes, std::max(m_model.defaultScene, 0), "scene"));
        auto waiting = mapped(scene->nodes, [](int it) { return std::pair(it, glm::dmat4(1)); });
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            const auto [index, parent] = waiting[next];
            KILN_TRY(const auto* node, itemOf(m_model.nodes, index, "node"));
            const auto [place, isNew] = m_places.emplace(index, parent * transformOf(*node));
            if (!isNew)
                return badAsset("Node {} is inside itself, or has two parents.", index);
            for (const int child : node->children)
                waiting.emplace_back(child, place->second);
        }
        return {};
    }

    Result<std::vector<glm::dmat4>> instancesOf(const tinygltf::Node& node, const glm::dmat4& transform) const
    {
        const auto& attributes = memberOf(extensionIn(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
        std::vector<glm::dmat4> all;
        for (const std::string name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            if (!attributes.Has(name))
                continue;
            KILN_TRY(const GltfFile::Values values, m_file.values(indexIn(attributes, name)));
            if (values.size() > mostMeshTriangles)
                return meshIsTooLarge();
            all.resize(values.size(), transform);
            for (std::size_t i = 0; i < all.size(); ++i)
                all[i] = name == "TRANSLATION" ? glm::translate(all[i], glm::dvec3(values[i]))
                         : name == "ROTATION"  ? all[i] * turnBy(values[i])
                                               : glm::scale(all[i], glm::dvec3(values[i]));
        }
        return all.empty() ? std::vector{transform} : all;
    }

    Result<std::vector<glm::dmat4>> bonesOf(const tinygltf::Node& node) const
    {
        std::vector<glm::dmat4> bones;
        if (node.skin < 0)
            return bones;
        KILN_TRY(const auto* skin, itemOf(m_model.skins, node.skin, "skin"));
        KILN_TRY(const GltfFile::Values columns,
                 skin->inverseBindMatrices < 0 ? GltfFile::Values() : m_file.values(skin->inverseBindMatrices));
        for (const int joint : skin->joints) {
            const std::size_t first = 4 * bones.size();
            const glm::dmat4 toJoint = first + 4 <= columns.size() ? glm::dmat4(columns[first], columns[first + 1],
                                                                                columns[first + 2], columns[first + 3])
                                                                   : glm::dmat4(1);
            // A joint that the scene leaves out has no pose, so its vertices stay as they were bound.
            bones.push_back(m_places.contains(joint) ? m_places.at(joint) * toJoint : glm::dmat4(1));
        }
        return bones;
    }

    Result<> addMesh(int index, std::span<const glm::dmat4> instances, std::span<const glm::dmat4> bones)
    {
        KILN_TRY(const auto* mesh, itemOf(m_model.meshes, index, "mesh"));
        if (std::ranges::any_of(mesh->weights, [](double it) { return it != 0; }))
            m_builder.leaveOut("morph targets");
        for (const tinygltf::Primitive& source : mesh->primitives) {
            if (source.mode < TINYGLTF_MODE_TRIANGLES)
                m_builder.leaveOut("points and lines");
            if (source.mode < TINYGLTF_MODE_TRIANGLES || !source.attributes.contains("POSITION"))
                continue;
            KILN_TRY(GltfFile::Primitive primitive, m_file.primitive(source));
            const auto material = itemOf(m_model.materials, source.material, "material");
            const Surface surface{
                verticesOf(primitive, material ? uvTransformOf(**material) : glm::dmat3x2(1)),
                trianglesOf(primitive.indices, source.mode),
                source.attributes.contains("TEXCOORD_0") ? 1 + source.attributes.contains("TEXCOORD_1") : 0,
                material ? static_cast<std::size_t>(source.material) : m_model.materials.size()};
            KILN_TRY(const auto skin, skinOf(primitive, bones));
            for (const glm::dmat4& instance : instances)
                KILN_CHECK(m_builder.add(surface, instance, skin));
        }
        return {};
    }

    const GltfFile& m_file;
    const tinygltf::Model& m_model;
    MeshBuilder m_builder;
    std::map<int, glm::dmat4> m_places; // By node, for those of the scene.
};

} // namespace

Result<Mesh> decodeGltf(const Path& path, Bytes bytes, FileVersions& read)
{
    KILN_TRY(const GltfFile file, GltfFile::parse(path, bytes, read));
    return GltfScene(file, path).toMesh();
}

} // namespace psokiln
