#pragma once

#include "base/files.h"
#include "device/assets/mesh.h"
#include "device/assets/texture.h"

namespace psokiln {

/// Decoded meshes and images, kept from one picture to the next for as long as their files stay the same.
class AssetCache {
public:
    using SharedTexture = std::shared_ptr<const Texture>;

    /// Decodes the setting's file now, so that a picture need not. An error is kept for the picture to report.
    void prepare(const MaterialSetting& setting);

    /// `camera` is for the mesh that fills the screen.
    Result<std::shared_ptr<const Mesh>> mesh(const MaterialSetting& setting, const Camera& camera);
    /// `size` is for a built-in or a colour.
    Result<SharedTexture> texture(const MaterialSetting& setting, glm::uvec2 size);
    Result<SharedTexture> texture(const Mesh::OwnTexture& own);

    /// Call it after each picture. Gives the files that this needed and, if much is held, drops what it did not.
    std::vector<std::string> finishPicture();

private:
    struct Entry {
        Result<std::shared_ptr<const void>> asset;
        FileVersions files;
        std::uint64_t bytes = 0;
        bool isNeeded = false;
    };

    /// `load` is given the list to add its files to.
    template <typename T> Result<std::shared_ptr<const T>> find(const std::string& key, const auto& load);

    std::map<std::string, Entry> m_entries;
    std::uint64_t m_bytesNeeded = 0;
};

} // namespace psokiln
