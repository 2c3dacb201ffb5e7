#pragma once

#include "device/assets/asset_file.h"

#include <glm/vec4.hpp>
#include <map>
#include <tiny_gltf.h>

namespace psokiln {

template <typename T> Result<const T*> itemOf(const std::vector<T>& items, int index, std::string_view what)
{
    if (index < 0 || index >= std::ssize(items))
        return badAsset("It refers to {} {}, which it does not have.", what, index);
    return &items[static_cast<std::size_t>(index)];
}

/// A glTF file and its buffers. It gives numbers in one form, however they were quantized or compressed.
class GltfFile {
public:
    /// Components that an item lacks are 0, and 1 for the fourth. A matrix gives an item for each column.
    using Values = std::vector<glm::dvec4>;

    struct Primitive {
        std::map<std::string, Values> attributes;
        std::vector<std::uint32_t> indices;
    };

    static Result<GltfFile> parse(const Path& path, Bytes bytes, FileVersions& read);

    const tinygltf::Model& model() const { return m_model; }
    Result<Bytes> view(int index) const;
    Result<Values> values(int accessor) const;
    Result<Primitive> primitive(const tinygltf::Primitive& source) const;

private:
    struct Items;

    Result<> expandMeshoptViews();
    Result<Primitive> decodeDraco(const tinygltf::Value& extension) const;
    Result<Items> locate(Items items, int viewIndex, std::size_t offset, std::size_t count) const;

    tinygltf::Model m_model;
};

/// A member of an extension's object. tinygltf's own way asserts that the value is an object.
const tinygltf::Value& memberOf(const tinygltf::Value& object, const std::string& name);
/// -1 unless the member is a whole number.
int indexIn(const tinygltf::Value& object, const std::string& name);

} // namespace psokiln
