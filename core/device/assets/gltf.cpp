#include "device/assets/gltf.h"

#include "base/decoded_text.h"
#include "base/lists.h"
#include "base/numbering.h"
#include "base/wording.h"
#include "recipe/material.h"

#include <QJsonDocument>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tiny_gltf.h>

namespace psokiln {

namespace {

tl::unexpected<Error> badMesh(std::string message)
{
    return fail(Code::invalidRequest, std::move(message));
}

template <typename T> Result<const T*> itemOf(const std::vector<T>& items, int index, std::string_view what)
{
    if (index < 0 || index >= std::ssize(items))
        return badMesh(fmt::format("It refers to {} {}, which it does not have.", what, index));
    return &items[static_cast<std::size_t>(index)];
}

/// Numbers at even steps in a buffer, which are known to lie inside it.
struct Items {
    const unsigned char* data = nullptr; ///< Null for zeros.
    std::size_t stride = 0;
    int componentType = 0;
    int components = 0;
    bool isNormalized = false;

    /// Components that it lacks are 0, and 1 for the fourth.
    glm::dvec4 operator[](std::size_t index) const
    {
        glm::dvec4 item(0, 0, 0, 1);
        const auto read = [&]<typename T>(T number) {
            for (int i = 0; i < components && data; ++i) {
                std::memcpy(&number, data + index * stride + i * sizeof number, sizeof number);
                item[i] = isNormalized && std::integral<T>
                              ? std::max(-1.0, double(number) / std::numeric_limits<T>::max())
                              : double(number);
            }
        };
        switch (componentType) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: read(std::int8_t()); break;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: read(std::uint8_t()); break;
        case TINYGLTF_COMPONENT_TYPE_SHORT: read(std::int16_t()); break;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: read(std::uint16_t()); break;
        case TINYGLTF_COMPONENT_TYPE_FLOAT: read(float()); break;
        default: read(std::uint32_t());
        }
        return item;
    }
};

glm::dmat4 transformOf(const tinygltf::Node& node)
{
    if (node.matrix.size() == 16)
        return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    if (node.translation.size() == 3)
        transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
    if (node.rotation.size() == 4)
        transform *= glm::mat4_cast(glm::dquat(node.rotation[3], node.rotation[0], node.rotation[1], node.rotation[2]));
    return node.scale.size() == 3 ? glm::scale(transform, glm::make_vec3(node.scale.data())) : transform;
}

class MeshGatherer {
public:
    explicit MeshGatherer(const tinygltf::Model& model) : m_model(model) {}

    Result<Mesh> run()
    {
        for (int i = 0; i < std::ssize(m_model.meshes) && m_model.scenes.empty(); ++i)
            KILN_CHECK(addMesh(i, glm::dmat4(1)));
        if (!m_model.scenes.empty())
            KILN_CHECK(addScene());
        if (m_mesh.indices.empty())
            return badMesh("It has no triangles.");
        KILN_CHECK(findBounds());
        m_mesh.completeFrames();
        return std::move(m_mesh);
    }

private:
    Result<> addScene()
    {
        KILN_TRY(const auto* scene, itemOf(m_model.scenes, std::max(m_model.defaultScene, 0), "scene"));
        std::vector<bool> isSeen(m_model.nodes.size());
        std::vector<std::pair<int, glm::dmat4>> waiting;
        const auto await = [&](const std::vector<int>& nodes, const glm::dmat4& parent) {
            std::ranges::transform(nodes, std::back_inserter(waiting), [&](int it) { return std::pair(it, parent); });
        };
        await(scene->nodes, glm::dmat4(1));
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            const auto [index, parent] = waiting[next];
            KILN_TRY(const auto* node, itemOf(m_model.nodes, index, "node"));
            if (isSeen[static_cast<std::size_t>(index)])
                return badMesh(fmt::format("Node {} is inside itself, or has two parents.", index));
            isSeen[static_cast<std::size_t>(index)] = true;
            const glm::dmat4 transform = parent * transformOf(*node);
            if (node->mesh >= 0) // Its joints place a skinned mesh, and its node does not.
                KILN_CHECK(addMesh(node->mesh, node->skin >= 0 ? glm::dmat4(1) : transform));
            await(node->children, transform);
        }
        return {};
    }

    Result<> addMesh(int index, const glm::dmat4& transform)
    {
        KILN_TRY(const auto* mesh, itemOf(m_model.meshes, index, "mesh"));
        for (const tinygltf::Primitive& primitive : mesh->primitives) {
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION"))
                continue;
            const auto first = static_cast<std::uint32_t>(m_mesh.vertices.size());
            KILN_CHECK(addVertices(primitive, transform));
            KILN_CHECK(addTriangles(primitive, first, glm::determinant(transform) < 0));
        }
        return {};
    }

    Result<> addVertices(const tinygltf::Primitive& primitive, const glm::dmat4& transform)
    {
        KILN_TRY(const auto positions,
                 read(primitive.attributes.at("POSITION"), mostMeshVertices - m_mesh.vertices.size()));
        const std::size_t first = m_mesh.vertices.size();
        m_mesh.vertices.resize(first + positions.size());
        const glm::dmat3 forNormals = glm::transpose(glm::inverse(glm::dmat3(transform)));
        const double handedness = glm::determinant(transform) < 0 ? -1 : 1;
        using Vertex = Mesh::Vertex;
        const std::pair<const char*, std::function<void(Vertex&, const glm::dvec4&)>> attributes[] = {
            {"POSITION", [&](Vertex& it, const glm::dvec4& value) { it.position = transform * value; }},
            {"NORMAL", [&](Vertex& it, const glm::dvec4& value) { it.normal = forNormals * glm::dvec3(value); }},
            {"TANGENT",
             [&](Vertex& it, const glm::dvec4& value) {
                 it.tangent = glm::dvec4(glm::dmat3(transform) * glm::dvec3(value), value.w * handedness);
             }},
            {"TEXCOORD_0", [](Vertex& it, const glm::dvec4& value) { it.uv = it.uv1 = value; }},
            {"TEXCOORD_1", [](Vertex& it, const glm::dvec4& value) { it.uv1 = value; }},
            {"COLOR_0", [](Vertex& it, const glm::dvec4& value) { it.color = value; }},
        };
        for (const auto& [name, take] : attributes) {
            if (!primitive.attributes.contains(name))
                continue;
            KILN_TRY(const auto values, read(primitive.attributes.at(name), mostMeshVertices));
            if (values.size() != positions.size())
                return badMesh(fmt::format("A mesh has {} positions, but {} values of {}.", positions.size(),
                                           values.size(), name));
            for (std::size_t i = 0; i < values.size(); ++i)
                take(m_mesh.vertices[first + i], values[i]);
        }
        return {};
    }

    Result<> addTriangles(const tinygltf::Primitive& primitive, std::uint32_t first, bool isMirrored)
    {
        const std::size_t count = m_mesh.vertices.size() - first;
        std::vector<std::uint32_t> corners = countUpTo(count);
        if (primitive.indices >= 0) {
            KILN_TRY(const auto given, read(primitive.indices, 3 * mostMeshTriangles));
            if (!std::ranges::all_of(given, [&](const glm::dvec4& it) { return it.x >= 0 && it.x < double(count); }))
                return badMesh("A triangle refers to a vertex that its mesh does not have.");
            corners = mapped(given, [](const glm::dvec4& it) { return std::uint32_t(it.x); });
        }
        for (std::size_t i = 2; i < corners.size(); i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
            std::array triangle{corners[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], corners[i - 1],
                                corners[i]};
            if (isMirrored != (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1))
                std::swap(triangle[1], triangle[2]);
            m_mesh.indices.insert(m_mesh.indices.end(),
                                  {first + triangle[0], first + triangle[1], first + triangle[2]});
        }
        return m_mesh.indices.size() > 3 * mostMeshTriangles ? tooLarge() : Result<>();
    }

    static tl::unexpected<Error> tooLarge()
    {
        return fail(Code::overLimit, "A mesh may have at most {} vertices and {} triangles.", grouped(mostMeshVertices),
                    grouped(mostMeshTriangles));
    }

    /// `items` has all but its data and stride.
    Result<Items> locate(Items items, int viewIndex, std::size_t offset, std::size_t count) const
    {
        KILN_TRY(const auto* view, itemOf(m_model.bufferViews, viewIndex, "buffer view"));
        KILN_TRY(const auto* buffer, itemOf(m_model.buffers, view->buffer, "buffer"));
        const std::size_t size = items.components * tinygltf::GetComponentSizeInBytes(items.componentType);
        items.stride = view->byteStride > 0 ? view->byteStride : size;
        const bool isKnown =
            items.componentType >= TINYGLTF_COMPONENT_TYPE_BYTE && items.componentType <= TINYGLTF_COMPONENT_TYPE_FLOAT;
        if (!isKnown || !pso::fits(view->byteOffset, view->byteLength, buffer->data.size()) ||
            (count > 0 && !pso::fits(offset, (count - 1) * items.stride + size, view->byteLength)))
            return badMesh(fmt::format("Buffer view {} does not hold what an accessor says is in it.", viewIndex));
        items.data = buffer->data.data() + view->byteOffset + offset;
        return items;
    }

    Result<std::vector<glm::dvec4>> read(int index, std::size_t most) const
    {
        KILN_TRY(const auto* accessor, itemOf(m_model.accessors, index, "accessor"));
        if (accessor->count > most)
            return tooLarge();
        const Items kind{.componentType = accessor->componentType,
                         .components = std::clamp(tinygltf::GetNumComponentsInType(accessor->type), 1, 4),
                         .isNormalized = accessor->normalized};
        KILN_TRY(const Items items, accessor->bufferView < 0
                                        ? kind
                                        : locate(kind, accessor->bufferView, accessor->byteOffset, accessor->count));
        std::vector<glm::dvec4> values(accessor->count);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = items[i];
        if (const auto& sparse = accessor->sparse; sparse.isSparse) {
            const std::size_t count = std::min<std::size_t>(sparse.count, values.size());
            KILN_TRY(const Items places, locate({.componentType = sparse.indices.componentType, .components = 1},
                                                sparse.indices.bufferView, sparse.indices.byteOffset, count));
            KILN_TRY(const Items changed, locate(kind, sparse.values.bufferView, sparse.values.byteOffset, count));
            for (std::size_t i = 0; i < count; ++i) {
                if (!(places[i].x >= 0 && places[i].x < double(values.size())))
                    return badMesh(fmt::format("Accessor {} changes a value that it does not have.", index));
                values[static_cast<std::size_t>(places[i].x)] = changed[i];
            }
        }
        return values;
    }

    Result<> findBounds()
    {
        glm::vec3 least = m_mesh.vertices[0].position;
        glm::vec3 most = least;
        for (const Mesh::Vertex& vertex : m_mesh.vertices) {
            if (!std::isfinite(glm::length(vertex.position)))
                return badMesh("A position is not a finite number.");
            least = glm::min(least, vertex.position);
            most = glm::max(most, vertex.position);
        }
        m_mesh.bounds = {(least + most) / 2.0F, 0};
        for (const Mesh::Vertex& vertex : m_mesh.vertices)
            m_mesh.bounds.radius = std::max(m_mesh.bounds.radius, glm::distance(vertex.position, m_mesh.bounds.centre));
        return std::isnormal(m_mesh.bounds.radius) ? Result<>() : badMesh("All its vertices are at one point.");
    }

    const tinygltf::Model& m_model;
    Mesh m_mesh;
};

/// tinygltf recurses into nested JSON without a limit, and would take compressed meshes for empty ones.
Result<> checkJson(std::string_view text)
{
    QJsonParseError error{};
    const QJsonDocument json = QJsonDocument::fromJson(QByteArrayView(text).toByteArray(), &error);
    if (!json.isObject())
        return badMesh(fmt::format("It is not glTF: {}.",
                                   json.isNull() ? error.errorString().toStdString() : "it holds no object"));
    for (const QString& name : json["extensionsRequired"].toVariant().toStringList()) {
        if (name.endsWith("_compression"))
            return badMesh(fmt::format("It is compressed with {}. Export it without compression.", name.toStdString()));
    }
    return {};
}

/// The folder is joined to each name here, as tinygltf would also search the working directory.
struct SideFiles {
    Path folder;
    FileVersions& read;
    std::uint64_t bytesRead = 0; // Each buffer gets a copy, even of one file.

    tinygltf::FsCallbacks callbacks()
    {
        const auto readWhole = [](std::vector<unsigned char>* out, std::string* error, const std::string& name,
                                  void* self) {
            auto& files = *static_cast<SideFiles*>(self);
            if (kindOfAsset(name) == ParameterKind::texture)
                return false;
            auto bytes = readAsset(resolvedPath(files.folder, toPath(name)), files.read);
            files.bytesRead += bytes ? bytes->size() : 0;
            if (files.bytesRead > largestAssetFile)
                bytes = fail(Code::overLimit, "Its buffers may have at most {} in all.", byteSize(largestAssetFile));
            if (bytes)
                out->assign(bytes->view().begin(), bytes->view().end());
            else
                *error = bytes.error().message;
            return bytes.has_value();
        };
        tinygltf::FsCallbacks all{};
        all.FileExists = [](const std::string&, void*) { return true; };
        all.ExpandFilePath = [](const std::string& name, void*) { return name; };
        all.ReadWholeFile = readWhole;
        all.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
            return false;
        };
        all.user_data = this;
        [](auto& callbacks) { // From version 2.8 on, it reads files by itself unless it is given this too.
            if constexpr (requires { callbacks.GetFileSizeInBytes; })
                callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
                    *size = 0; // readWhole() has the limit.
                    return true;
                };
        }(all);
        return all;
    }
};

Result<Mesh> parseGltf(Bytes bytes, SideFiles sideFiles)
{
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(sideFiles.callbacks());
    loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                             void*) { return true; },
                          nullptr);
    tinygltf::Model model;
    std::string errors;
    std::string warnings;
    bool isLoaded = false;
    if (pso::asText(bytes).starts_with("glTF")) {
        pso::ByteReader in(bytes, 12);
        const std::uint32_t jsonSize = in.u32();
        in.u32();
        const Bytes json = in.take(jsonSize);
        if (!in.ok() || pso::ByteReader(bytes, 8).u32() > bytes.size())
            return badMesh("It is cut short.");
        KILN_CHECK(checkJson(pso::asText(json)));
        isLoaded =
            loader.LoadBinaryFromMemory(&model, &errors, &warnings, bytes.data(), static_cast<unsigned>(bytes.size()));
    } else {
        const DecodedText decoded = decodeText(bytes);
        if (!decoded.isExact)
            return badMesh("It is neither binary glTF nor UTF-8 text.");
        const std::string text = decoded.text.toStdString();
        KILN_CHECK(checkJson(text));
        isLoaded =
            loader.LoadASCIIFromString(&model, &errors, &warnings, text.data(), static_cast<unsigned>(text.size()), {});
    }
    if (!isLoaded)
        return badMesh(fmt::format("It cannot be read as glTF 2: {:.300}",
                                   QString::fromStdString(errors).simplified().toStdString()));
    return MeshGatherer(model).run();
}

} // namespace

Result<SharedBytes> readAsset(const Path& path, FileVersions& read)
{
    const FileVersion version = FileVersion::current(path, FileKind::other);
    read.add(version);
    if (version.stamp && version.stamp->size > largestAssetFile)
        return fail(Code::overLimit, "{}: A mesh or an image may have at most {}.", fileName(path),
                    byteSize(largestAssetFile));
    return readFile(path);
}

Result<Mesh> loadGltf(const Path& path, FileVersions& read)
{
    KILN_TRY(const SharedBytes bytes, readAsset(path, read));
    return inContext(parseGltf(bytes.view(), {path.parent_path(), read}), fileName(path));
}

} // namespace psokiln
