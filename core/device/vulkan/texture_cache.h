#pragma once

#include "device/assets/asset_cache.h"
#include "device/picture.h"
#include "device/vulkan/resources.h"
#include "shader/read/bindings.h"

namespace psokiln::gpu {

/// Textures and samplers on the device. A texture stays for as long as the AssetCache holds what it was made from.
class TextureCache {
public:
    struct Uploaded {
        Image image;
        Picture swatch;
        std::string note; ///< The rest of a sentence about what of the texture is not used. Mostly empty.
    };

    explicit TextureCache(const Device& device) : m_device(device) {}

    /// Call it between pictures.
    void dropOutdated();

    /// Gives the texture the shape and the kind of numbers that the binding has.
    Result<const Uploaded*> texture(const AssetCache::SharedTexture& source, const ShaderBinding& binding, bool isSrgb);
    vk::Sampler sampler(const ShaderBinding& binding, const MaterialSetting& setting);

private:
    struct Entry {
        std::weak_ptr<const Texture> source;
        Result<Uploaded> uploaded;
    };

    Result<Uploaded> upload(const Texture& source, const ShaderBinding& binding, bool isSrgb) const;

    const Device& m_device;
    std::map<std::string, Entry> m_textures;
    std::map<std::string, vk::UniqueSampler> m_samplers;
};

} // namespace psokiln::gpu
