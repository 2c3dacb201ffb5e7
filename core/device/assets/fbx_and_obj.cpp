#include "base/decoded_text.h"
#include "base/lists.h"
#include "base/wording.h"
#include "device/assets/asset_file.h"
#include "device/assets/mesh_builder.h"
#include "device/assets/mesh_file.h"

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

namespace psokiln {
namespace {

/// Gives Assimp the mesh and its material libraries, under our limits. Those that are text come as plain UTF-8.
class MeshFiles final : public Assimp::IOSystem {
public:
    MeshFiles(Path mesh, Bytes bytes, FileVersions& read)
        : m_mesh(std::move(mesh)), m_name("mesh" + extensionOf(m_mesh)), m_read(read)
    {
        m_content[m_name] = pso::asText(bytes).starts_with("Kaydara") ? std::string(pso::asText(bytes)) : textOf(bytes);
    }

    const std::string& nameOfMesh() const { return m_name; }
    std::string missingLibrary() const { return m_content.size() > 1 ? "" : m_missing; }
    bool Exists(const char* name) const override { return m_content.contains(name); }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* file) override { delete file; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override
    {
        if (constexpr std::size_t mostFiles = 16; !m_content.contains(name)) {
            // Where the library that it names is missing, Assimp tries the one that is named after the mesh.
            const Path path = name == std::string_view("mesh.mtl") ? Path(m_mesh).replace_extension(".mtl")
                                                                   : findBesideMesh(m_mesh, name);
            const auto bytes = m_content.size() < mostFiles ? readAsset(path, m_read) : badAsset("");
            if (!bytes && m_missing.empty())
                m_missing = fileName(path);
            if (!bytes)
                return nullptr;
            m_content[name] = textOf(bytes->view());
        }
        const Bytes content = pso::asBytes(m_content[name]);
        return new Assimp::MemoryIOStream(content.data(), content.size());
    }

private:
    static std::string textOf(Bytes bytes) { return decodeText(bytes).text.toStdString() + '\n'; }

    Path m_mesh;
    std::string m_name;
    std::string m_missing;
    FileVersions& m_read;
    std::map<std::string, std::string, std::less<>> m_content;
};

glm::dmat4 matrixOf(const aiMatrix4x4& rows)
{
    return glm::transpose(glm::make_mat4(rows[0]));
}

/// From an FBX file's axes and units to ours. Some versions of Assimp put a part of this into the root, and some none.
glm::dmat4 rootTransformOf(const aiScene& scene)
{
    float centimetres = 0;
    if (!scene.mMetaData || !scene.mMetaData->Get("UnitScaleFactor", centimetres))
        return glm::dmat4(1);
    glm::dmat3 axes(0);
    for (int ours = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        std::int32_t theirs = ours;
        std::int32_t sign = 1;
        scene.mMetaData->Get(name, theirs);
        scene.mMetaData->Get(name + "Sign", sign);
        axes[std::clamp(theirs, 0, 2)][ours++] = sign < 0 ? -1 : 1;
    }
    return {(glm::determinant(axes) == 0 ? glm::dmat3(1) : axes) * (centimetres / 100.0)};
}

Mesh::Material materialFrom(const aiMaterial& source, const aiScene& scene, const Path& mesh)
{
    using enum TextureUse;
    constexpr std::pair<aiTextureType, TextureUse> uses[] = {{aiTextureType_BASE_COLOR, color},
                                                             {aiTextureType_DIFFUSE, color},
                                                             {aiTextureType_NORMALS, normal},
                                                             {aiTextureType_NORMAL_CAMERA, normal},
                                                             {aiTextureType_EMISSION_COLOR, emission},
                                                             {aiTextureType_EMISSIVE, emission},
                                                             {aiTextureType_SPECULAR, specular},
                                                             {aiTextureType_METALNESS, metal},
                                                             {aiTextureType_DIFFUSE_ROUGHNESS, roughness},
                                                             {aiTextureType_AMBIENT_OCCLUSION, occlusion},
                                                             {aiTextureType_DISPLACEMENT, height},
                                                             {aiTextureType_HEIGHT, height}};
    aiColor3D diffuse(1, 1, 1);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
    Mesh::Material material{.color = {diffuse.r, diffuse.g, diffuse.b, 1}};
    for (const auto& [type, use] : uses) {
        aiString name;
        if (source.GetTexture(type, 0, &name) != AI_SUCCESS || name.length == 0)
            continue;
        const aiTexture* inside = scene.GetEmbeddedTexture(name.C_Str());
        const Bytes embedded = inside && inside->mHeight == 0
                                   ? Bytes(reinterpret_cast<std::uint8_t*>(inside->pcData), inside->mWidth)
                                   : Bytes();
        const Mesh::OwnTexture texture{findBesideMesh(mesh, name.C_Str()), SharedBytes::copyOf(embedded)};
        // OBJ's exporters write a normal map as the bump map.
        material.textures.emplace(use == height && useOfFile(texture.file) == normal ? normal : use, texture);
    }
    return material;
}

Surface surfaceFrom(const aiMesh& source)
{
    Surface surface{.uvSets = static_cast<int>(source.GetNumUVChannels()), .material = source.mMaterialIndex};
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
        const auto vectorIn = [i](const aiVector3D* all) { return all ? glm::make_vec3(&all[i].x) : glm::vec3(0); };
        const auto uvIn = [&](int set) {
            const glm::vec3 upwards = vectorIn(source.mTextureCoords[set]);
            return glm::vec2(upwards.x, 1 - upwards.y);
        };
        surface.vertices.push_back({vectorIn(source.mVertices), vectorIn(source.mNormals), glm::vec4(0), uvIn(0),
                                    uvIn(1),
                                    source.mColors[0] ? glm::make_vec4(&source.mColors[0][i].r) : glm::vec4(1)});
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3)
            surface.indices.insert(surface.indices.end(), face.mIndices, face.mIndices + 3);
    }
    return surface;
}

std::vector<Influences> skinFrom(const aiMesh& source, const std::map<std::string_view, glm::dmat4>& joints)
{
    std::vector<Influences> skin(source.HasBones() ? source.mNumVertices : 0);
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
        const auto joint = joints.find(bone->mName.C_Str());
        if (joint == joints.end())
            continue;
        const glm::dmat4 transform = joint->second * matrixOf(bone->mOffsetMatrix);
        for (const aiVertexWeight& each : std::span(bone->mWeights, bone->mNumWeights)) {
            if (each.mVertexId < skin.size())
                skin[each.mVertexId].add(transform, each.mWeight);
        }
    }
    return skin;
}

} // namespace

Result<Mesh> decodeFbxOrObj(const Path& path, Bytes bytes, FileVersions& read)
{
    Assimp::Importer importer;
    auto* files = new MeshFiles(path, bytes, read);
    importer.SetIOHandler(files); // The importer owns it.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(files->nameOfMesh(), aiProcess_Triangulate);
    if (!scene || !scene->mRootNode)
        return badAsset("It cannot be read as {}: {}", extensionOf(path) == ".fbx" ? "FBX" : "OBJ",
                        asSentence(fmt::format("{:.300}", importer.GetErrorString())));

    std::vector<std::pair<const aiNode*, glm::dmat4>> nodes{{scene->mRootNode, rootTransformOf(*scene)}};
    std::map<std::string_view, glm::dmat4> joints;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto [node, transform] = nodes[i];
        joints.emplace(node->mName.C_Str(), transform);
        for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
            nodes.emplace_back(child, transform * matrixOf(child->mTransformation));
    }
    MeshBuilder builder(mapped(std::span(scene->mMaterials, scene->mNumMaterials),
                               [&](const aiMaterial* it) { return materialFrom(*it, *scene, path); }));
    for (const auto& [node, transform] : nodes) {
        for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
            const aiMesh& mesh = *scene->mMeshes[index];
            if (mesh.mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE))
                builder.leaveOut("points and lines");
            KILN_CHECK(builder.add(surfaceFrom(mesh), transform, skinFrom(mesh, joints)));
        }
    }
    if (!files->missingLibrary().empty())
        builder.leaveOut(fmt::format("materials, since {} is not beside it", files->missingLibrary()));
    return builder.finish();
}

} // namespace psokiln
