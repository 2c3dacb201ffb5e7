#include "device/assets/gltf_file.h"

#include "base/decoded_text.h"
#include "base/lists.h"
#include "base/numbering.h"
#include "base/wording.h"
#include "device/assets/mesh_builder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

namespace psokiln {
namespace {

constexpr auto dracoExtension = "KHR_draco_mesh_compression";
constexpr auto meshoptExtension = "EXT_meshopt_compression";
/// The position comes first, since the others are checked against it.
constexpr std::array readAttributes{"POSITION", "NORMAL",   "TANGENT",   "TEXCOORD_0", "TEXCOORD_1",
                                    "COLOR_0",  "JOINTS_0", "WEIGHTS_0", "JOINTS_1",   "WEIGHTS_1"};

struct GltfChunks {
    QJsonObject json;
    Bytes binary;
};

/// Qt parses the JSON first, since tinygltf recurses into it without a limit.
Result<GltfChunks> chunksOf(Bytes file)
{
    Bytes text = file;
    Bytes binary;
    if (pso::asText(file).starts_with("glTF")) {
        pso::ByteReader in(file, 12);
        const auto nextChunk = [&in] {
            const std::uint32_t size = in.u32();
            in.u32();
            return in.take(size);
        };
        text = nextChunk();
        binary = in.remaining() > 0 ? nextChunk() : Bytes();
        if (!in.ok())
            return badAsset("It is cut short.");
    }
    const DecodedText decoded = decodeText(text);
    if (!decoded.isExact)
        return badAsset("It is neither binary glTF nor UTF-8 text.");
    QJsonParseError error{};
    const QJsonDocument json = QJsonDocument::fromJson(decoded.text.toUtf8(), &error);
    if (!json.isObject())
        return badAsset("It is not glTF: {}.",
                        json.isNull() ? error.errorString().toStdString() : "it holds no object");
    for (const QString& name : json["extensionsRequired"].toVariant().toStringList()) {
        if (name.endsWith("_compression") && name != dracoExtension && name != meshoptExtension)
            return badAsset("It is compressed with {}. Export it with Draco, {} or no compression.", name.toStdString(),
                            meshoptExtension);
    }
    return GltfChunks{json.object(), binary};
}

/// The content of buffers, by the names that they are given in the JSON.
using Buffers = std::map<std::string, Blob>;

/// tinygltf would take a plus in a name for a space, search the working folder, and refuse meshopt's empty buffers.
Result<Buffers> takeOverBuffers(GltfChunks& chunks, const Path& path, FileVersions& read)
{
    Buffers all;
    std::uint64_t total = 0;
    QJsonArray buffers = chunks.json["buffers"].toArray();
    for (QJsonValueRef each : buffers) {
        const QJsonValue buffer = each;
        const QString uri = buffer["uri"].toString();
        if (uri.startsWith("data:"))
            continue;
        const bool isFallback = buffer["extensions"][meshoptExtension]["fallback"].toBool();
        KILN_TRY(
            const SharedBytes content,
            isFallback ? SharedBytes(Blob(1))
            : uri.isEmpty()
                ? SharedBytes({}, chunks.binary)
                : readAsset(findBesideMesh(path, QByteArray::fromPercentEncoding(uri.toUtf8()).toStdString()), read));
        if (!isFallback && std::cmp_greater(buffer["byteLength"].toInteger(), content.size()))
            return badAsset("{} is shorter than the file says.", uri.isEmpty() ? "Its buffer" : uri.toStdString());
        total += content.size();
        if (total > largestAssetFile)
            return fail(Code::overLimit, "Its buffers may have at most {} in all.", byteSize(largestAssetFile));
        const std::string name = fmt::format("buffer-{}", all.size());
        all[name].assign(content.view().begin(), content.view().end());
        each = QJsonObject{{"uri", QString::fromStdString(name)}, {"byteLength", qint64(content.size())}};
    }
    chunks.json["buffers"] = buffers;
    return all;
}

/// Draco's data has the indices, so their accessor has no buffer view, which tinygltf would refuse.
void dropDracoIndices(QJsonObject& json)
{
    QJsonArray meshes;
    for (const QJsonValue mesh : json["meshes"].toArray()) {
        QJsonArray primitives;
        for (const QJsonValue each : mesh["primitives"].toArray()) {
            QJsonObject primitive = each.toObject();
            if (each["extensions"][dracoExtension].isObject())
                primitive.remove("indices");
            primitives.append(primitive);
        }
        QJsonObject changed = mesh.toObject();
        changed["primitives"] = primitives;
        meshes.append(changed);
    }
    json["meshes"] = meshes;
}

tinygltf::FsCallbacks callbacksFor(Buffers& buffers)
{
    tinygltf::FsCallbacks all{};
    all.FileExists = [](const std::string& name, void* self) { return static_cast<Buffers*>(self)->contains(name); };
    all.ExpandFilePath = [](const std::string& name, void*) { return name; };
    all.ReadWholeFile = [](Blob* out, std::string*, const std::string& name, void* self) {
        *out = std::move((*static_cast<Buffers*>(self))[name]);
        return true;
    };
    all.WriteWholeFile = [](std::string*, const std::string&, const Blob&, void*) { return false; };
    all.user_data = &buffers;
    [](auto& callbacks) { // From version 2.8 on, it reads files by itself unless it is given this too.
        if constexpr (requires { callbacks.GetFileSizeInBytes; })
            callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
                *size = 0;
                return true;
            };
    }(all);
    return all;
}

/// An image from a data URI stays encoded until a picture needs it.
bool keepEncoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/, int /*width*/,
                 int /*height*/, const unsigned char* bytes, int size, void* /*context*/)
{
    if (image->bufferView < 0)
        image->image.assign(bytes, bytes + size);
    return true;
}

/// meshoptimizer asserts on a stride that does not suit the mode or the filter.
bool decodeMeshopt(const tinygltf::Value& extension, Bytes source, std::size_t stride, Blob& out)
{
    const std::string& mode = memberOf(extension, "mode").Get<std::string>();
    const std::string& filter = memberOf(extension, "filter").Get<std::string>();
    const std::size_t count = out.size() / stride;
    const bool holdsIndices = stride == 2 || stride == 4;
    if (mode == "TRIANGLES")
        return holdsIndices && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out.data(), count, stride, source.data(), source.size()) == 0;
    if (mode == "INDICES")
        return holdsIndices &&
               meshopt_decodeIndexSequence(out.data(), count, stride, source.data(), source.size()) == 0;
    if (stride % 4 != 0 || (filter == "OCTAHEDRAL" && stride > 8) || (filter == "QUATERNION" && stride != 8) ||
        meshopt_decodeVertexBuffer(out.data(), count, stride, source.data(), source.size()) != 0)
        return false;
    for (const auto& [name, undo] : {std::pair("OCTAHEDRAL", &meshopt_decodeFilterOct),
                                     {"QUATERNION", &meshopt_decodeFilterQuat},
                                     {"EXPONENTIAL", &meshopt_decodeFilterExp}}) {
        if (filter == name)
            undo(out.data(), count, stride);
    }
    return true;
}

} // namespace

const tinygltf::Value& memberOf(const tinygltf::Value& object, const std::string& name)
{
    static const tinygltf::Value none;
    return object.Has(name) ? object.Get(name) : none;
}

int indexIn(const tinygltf::Value& object, const std::string& name)
{
    const tinygltf::Value& member = memberOf(object, name);
    return member.IsInt() ? member.Get<int>() : -1;
}

/// Numbers at even steps in a buffer, which are known to lie inside it.
struct GltfFile::Items {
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

Result<GltfFile> GltfFile::parse(const Path& path, Bytes bytes, FileVersions& read)
{
    KILN_TRY(GltfChunks chunks, chunksOf(bytes));
    KILN_TRY(Buffers buffers, takeOverBuffers(chunks, path, read));
    dropDracoIndices(chunks.json);
    const QByteArray text = QJsonDocument(chunks.json).toJson(QJsonDocument::Compact);

    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(callbacksFor(buffers));
    loader.SetImageLoader(keepEncoded, nullptr);
    GltfFile file;
    std::string errors;
    std::string warnings;
    if (!loader.LoadASCIIFromString(&file.m_model, &errors, &warnings, text.data(), unsigned(text.size()), {}))
        return badAsset("It cannot be read as glTF 2: {:.300}",
                        QString::fromStdString(errors).simplified().toStdString());
    KILN_CHECK(file.expandMeshoptViews());
    return file;
}

Result<> GltfFile::expandMeshoptViews()
{
    constexpr std::uint64_t mostBytes = 4 * largestAssetFile;
    constexpr int longestStride = 256;
    for (std::uint64_t total = 0; tinygltf::BufferView & each : m_model.bufferViews) {
        if (!each.extensions.contains(meshoptExtension))
            continue;
        const tinygltf::Value& extension = each.extensions[meshoptExtension];
        const auto number = [&](const char* name) -> std::size_t { return std::max(indexIn(extension, name), 0); };
        const std::size_t stride = std::clamp(indexIn(extension, "byteStride"), 1, longestStride);
        total += number("count") * stride;
        if (total > mostBytes)
            return fail(Code::overLimit, "Its buffers may unpack to at most {} in all.", byteSize(mostBytes));
        KILN_TRY(const auto* source, itemOf(m_model.buffers, indexIn(extension, "buffer"), "buffer"));
        Blob plain(number("count") * stride);
        if (!pso::fits(number("byteOffset"), number("byteLength"), source->data.size()) ||
            !decodeMeshopt(extension, Bytes(source->data).subspan(number("byteOffset"), number("byteLength")), stride,
                           plain))
            return badAsset("meshoptimizer cannot decode its compressed data.");
        each.buffer = static_cast<int>(m_model.buffers.size());
        each.byteOffset = 0;
        m_model.buffers.emplace_back().data = std::move(plain);
    }
    return {};
}

Result<Bytes> GltfFile::view(int index) const
{
    KILN_TRY(const auto* range, itemOf(m_model.bufferViews, index, "buffer view"));
    KILN_TRY(const auto* buffer, itemOf(m_model.buffers, range->buffer, "buffer"));
    if (!pso::fits(range->byteOffset, range->byteLength, buffer->data.size()))
        return badAsset("Buffer view {} does not lie inside its buffer.", index);
    return Bytes(buffer->data).subspan(range->byteOffset, range->byteLength);
}

/// `items` has all but its data and stride.
Result<GltfFile::Items> GltfFile::locate(Items items, int viewIndex, std::size_t offset, std::size_t count) const
{
    KILN_TRY(const Bytes bytes, view(viewIndex));
    const std::size_t size = items.components * tinygltf::GetComponentSizeInBytes(items.componentType);
    items.stride = std::max(m_model.bufferViews[static_cast<std::size_t>(viewIndex)].byteStride, size);
    const bool isKnown =
        items.componentType >= TINYGLTF_COMPONENT_TYPE_BYTE && items.componentType <= TINYGLTF_COMPONENT_TYPE_FLOAT;
    if (!isKnown || (count > 0 && !pso::fits(offset, (count - 1) * items.stride + size, bytes.size())))
        return badAsset("Buffer view {} does not hold what an accessor says is in it.", viewIndex);
    items.data = bytes.data() + offset;
    return items;
}

Result<GltfFile::Values> GltfFile::values(int accessor) const
{
    KILN_TRY(const auto* source, itemOf(m_model.accessors, accessor, "accessor"));
    const std::size_t columns = source->type == TINYGLTF_TYPE_MAT4 ? 4 : 1;
    if (source->count > mostMeshVertices / columns)
        return meshIsTooLarge();
    const Items kind{.componentType = source->componentType,
                     .components = std::clamp(tinygltf::GetNumComponentsInType(source->type), 1, 4),
                     .isNormalized = source->normalized};
    KILN_TRY(const Items items, source->bufferView < 0
                                    ? kind
                                    : locate(kind, source->bufferView, source->byteOffset, source->count * columns));
    Values all(source->count * columns);
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = items[i];
    if (const auto& sparse = source->sparse; sparse.isSparse) {
        const std::size_t count = std::min<std::size_t>(sparse.count, all.size());
        KILN_TRY(const Items places, locate({.componentType = sparse.indices.componentType, .components = 1},
                                            sparse.indices.bufferView, sparse.indices.byteOffset, count));
        KILN_TRY(const Items changed, locate(kind, sparse.values.bufferView, sparse.values.byteOffset, count));
        for (std::size_t i = 0; i < count; ++i) {
            if (!(places[i].x >= 0 && places[i].x < double(all.size())))
                return badAsset("Accessor {} changes a value that it does not have.", accessor);
            all[static_cast<std::size_t>(places[i].x)] = changed[i];
        }
    }
    return all;
}

Result<GltfFile::Primitive> GltfFile::primitive(const tinygltf::Primitive& source) const
{
    const auto draco = source.extensions.find(dracoExtension);
    const bool isDraco = draco != source.extensions.end();
    KILN_TRY(Primitive result, isDraco ? decodeDraco(draco->second) : Primitive());
    for (const char* name : readAttributes) {
        const auto accessor = source.attributes.find(name);
        if (accessor == source.attributes.end())
            continue;
        if (!result.attributes.contains(name)) {
            KILN_TRY(result.attributes[name], values(accessor->second));
        }
        if (const std::size_t count = result.attributes["POSITION"].size(); result.attributes[name].size() != count)
            return badAsset("A mesh has {} positions, but {} values of {}.", count, result.attributes[name].size(),
                            name);
    }
    if (isDraco)
        return result;
    if (source.indices < 0) {
        result.indices = countUpTo(result.attributes["POSITION"].size());
        return result;
    }
    KILN_TRY(const Values given, values(source.indices));
    result.indices = mapped(given, [](const glm::dvec4& it) {
        return it.x >= 0 && it.x < mostMeshVertices ? std::uint32_t(it.x) : UINT32_MAX;
    });
    return result;
}

Result<GltfFile::Primitive> GltfFile::decodeDraco(const tinygltf::Value& extension) const
{
    KILN_TRY(const Bytes bytes, view(indexIn(extension, "bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        return badAsset("Draco cannot decode its compressed data: {}", asSentence(decoded.status().error_msg_string()));
    const draco::Mesh& mesh = *decoded.value();
    if (mesh.num_points() > mostMeshVertices)
        return meshIsTooLarge();

    Primitive result;
    for (const char* name : readAttributes) {
        const int id = indexIn(memberOf(extension, "attributes"), name);
        const draco::PointAttribute* attribute = id < 0 ? nullptr : mesh.GetAttributeByUniqueId(id);
        for (draco::PointIndex i(0); attribute && i < mesh.num_points(); ++i)
            attribute->ConvertValue(attribute->mapped_index(i), std::min<std::int8_t>(attribute->num_components(), 4),
                                    &result.attributes[name].emplace_back(0, 0, 0, 1).x);
    }
    for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i) {
        for (const draco::PointIndex& corner : mesh.face(i))
            result.indices.push_back(corner.value());
    }
    return result;
}

} // namespace psokiln
