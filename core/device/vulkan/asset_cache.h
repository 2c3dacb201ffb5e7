#pragma once

#include "device/assets/mesh.h"
#include "device/shot.h"
#include "device/vulkan/resources.h"
#include "shader/read/bindings.h"

#include <map>
#include <set>

namespace psokiln::gpu {

/// Meshes and textures, kept from one picture to the next for as long as their files stay the same.
class AssetCache {
public:
    explicit AssetCache(const Device& device);

    /// Call it between pictures. If it holds very much, it drops all.
    void dropOutdated();
    /// Gives the files that were needed since the last call.
    std::vector<std::string> takeFiles();
    /// The same for the textures, in miniature.
    std::vector<Swatch> takeSwatches() { return std::exchange(m_swatches, {}); }

    Result<const Mesh*> mesh(const MaterialSetting& setting, const Shot& shot);
    Result<vk::ImageView> texture(const MaterialSetting& setting, const ShaderBinding& binding, const View& view);
    vk::Sampler sampler(const ShaderBinding& binding) const;

private:
    template <typename T> struct Entry {
        Result<T> asset;
        FileVersions files;
    };

    struct Texture {
        Image image;
        Picture swatch;
    };

    /// `load` is given the list to add its files to.
    template <typename T>
    const Result<T>& find(std::map<std::string, Entry<T>>& entries, const std::string& key, const auto& load);

    const Device& m_device;
    vk::UniqueSampler m_smooth;
    vk::UniqueSampler m_nearest;
    vk::UniqueSampler m_comparing;
    std::map<std::string, Entry<Mesh>> m_meshes;
    std::map<std::string, Entry<Texture>> m_textures;
    Mesh m_screen;
    std::uint64_t m_bytesHeld = 0;
    std::set<std::string> m_files;
    std::vector<Swatch> m_swatches;
};

} // namespace psokiln::gpu
