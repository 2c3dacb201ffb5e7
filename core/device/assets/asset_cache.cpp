#include "device/assets/asset_cache.h"

#include "base/lists.h"
#include "base/wording.h"
#include "device/assets/image_file.h"
#include "device/assets/mesh_file.h"

namespace psokiln {
namespace {

std::uint64_t bytesIn(const Mesh& mesh)
{
    return std::span(mesh.vertices).size_bytes();
}

std::uint64_t bytesIn(const Texture& texture)
{
    return texture.texels.size();
}

} // namespace

template <typename T> Result<std::shared_ptr<const T>> AssetCache::find(const std::string& key, const auto& load)
{
    if (const auto old = m_entries.find(key); old != m_entries.end() && !old->second.isNeeded &&
                                              !std::ranges::all_of(old->second.files.all(), &FileVersion::isCurrent))
        m_entries.erase(old);
    Entry& entry = remembered(m_entries, key, [&] {
        Entry fresh;
        fresh.asset = load(fresh.files).map([&](T it) {
            fresh.bytes = bytesIn(it);
            return std::shared_ptr<const void>(std::make_shared<const T>(std::move(it)));
        });
        return fresh;
    });
    m_bytesNeeded += std::exchange(entry.isNeeded, true) ? 0 : entry.bytes;
    return entry.asset.map([](const auto& it) { return std::static_pointer_cast<const T>(it); });
}

void AssetCache::prepare(const MaterialSetting& setting)
{
    if (setting.kind == ParameterKind::mesh)
        std::ignore = mesh(setting, Camera({}, {}));
    else
        std::ignore = texture(setting, {});
}

Result<std::shared_ptr<const Mesh>> AssetCache::mesh(const MaterialSetting& setting, const Camera& camera)
{
    if (setting.source == "screen")
        return std::make_shared<const Mesh>(screenMesh(camera));
    return find<Mesh>("mesh " + setting.source, [&](FileVersions& files) -> Result<Mesh> {
        return setting.isFile() ? loadMesh(toPath(setting.source), files) : builtInMesh(setting.source);
    });
}

Result<AssetCache::SharedTexture> AssetCache::texture(const MaterialSetting& setting, glm::uvec2 size)
{
    if (setting.isFile())
        return texture({toPath(setting.source)});
    return find<Texture>(fmt::format("{}x{} {} {}", size.x, size.y, joined(setting.numbers, ","), setting.source),
                         [&](FileVersions&) -> Result<Texture> { return builtInTexture(setting, size); });
}

Result<AssetCache::SharedTexture> AssetCache::texture(const Mesh::OwnTexture& own)
{
    constexpr std::uint64_t mostBytes = std::uint64_t{4} << 30;
    const std::string key = own.embedded.empty() ? "image " + toUtf8(own.file) : toString(own.id);
    if (m_bytesNeeded > mostBytes && !m_entries.contains(key))
        return fail(Code::overLimit, "{} is left out: the mesh and the images of one picture may take {} in all.",
                    fileName(own.file), byteSize(mostBytes));
    return find<Texture>(key, [&](FileVersions& files) {
        return own.embedded.empty() ? loadImage(own.file, files)
                                    : inContext(decodeImage(own.embedded.view()), fileName(own.file));
    });
}

std::vector<std::string> AssetCache::finishPicture()
{
    constexpr std::uint64_t mostSpareBytes = 512U << 20;
    constexpr std::size_t mostEntries = 256;
    std::vector<std::string> files;
    std::uint64_t spare = 0;
    for (const auto& [key, entry] : m_entries) {
        spare += entry.isNeeded ? 0 : entry.bytes;
        for (const FileVersion& file : entry.files.all()) {
            if (entry.isNeeded)
                files.push_back(toUtf8(file.path));
        }
    }
    if (spare > mostSpareBytes || m_entries.size() > mostEntries)
        std::erase_if(m_entries, [](const auto& it) { return !it.second.isNeeded; });
    for (auto& [key, entry] : m_entries)
        entry.isNeeded = false;
    m_bytesNeeded = 0;
    sortUnique(files);
    return files;
}

} // namespace psokiln
