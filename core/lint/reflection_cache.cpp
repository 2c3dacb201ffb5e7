#include "lint/reflection_cache.h"

#include "base/disk_cache.h"
#include "base/parallel.h"
#include "base/worker.h"

#include <QCborArray>

namespace psokiln {
namespace {

constexpr std::string_view cacheName = "reflection";
constexpr QLatin1StringView shadersMember("shaders");

QCborValue cacheKeyOf(const Archive& archive)
{
    return QCborArray{KILN_VERSION, Reflection::version, pathText(absolutePath(archive.files[0].path))};
}

} // namespace

const ReflectedShader* ReflectionCache::of(const Archive& archive, const Pipeline& pipeline, Stage stage)
{
    const ComponentIndex index = archive.bytecodeOf(pipeline, stage);
    if (index == noComponent)
        return nullptr;
    const Component& bytecode = archive.components[index];
    const std::string entry = archive.entryPoint(pipeline, stage);
    const ContentId key = pso::contentIdOf(
        std::array{bytecode.id, ContentId{static_cast<std::uint64_t>(stage)}, pso::contentId(pso::asBytes(entry))});
    const std::optional<ReflectedShader>& known = m_reflections.get(key, [&] {
        const Blob encoded = encodedReflection(key, bytecode, stage, entry);
        auto reflection = Reflection::decode(encoded);
        return reflection ? std::optional(ReflectedShader{std::move(*reflection), pso::contentId(encoded)})
                          : std::nullopt;
    });
    return known ? &*known : nullptr;
}

Blob ReflectionCache::encodedReflection(ContentId key, const Component& bytecode, Stage stage, std::string_view entry)
{
    std::unique_lock lock(m_mutex);
    if (auto loaded = m_loaded.extract(key))
        return m_used.insert(std::move(loaded)).position->second;
    lock.unlock();
    Blob encoded = reflect(bytecode.bytes().view(), stage, entry).map(&Reflection::encode).value_or(Blob());
    lock.lock();
    ++m_unsaved;
    return m_used[key] = std::move(encoded);
}

void ReflectionCache::load(const Archive& archive)
{
    if (archive.files.empty())
        return;
    const QByteArray stored = DiskCache(cacheName).find(cacheKeyOf(archive)).value(shadersMember).toByteArray();
    const std::scoped_lock lock(m_mutex);
    for (pso::ByteReader in(bytesOf(stored)); in.remaining() > 0;) {
        const ContentId key{in.u64()};
        if (const Bytes encoded = in.take(in.u32()); in.ok() && !m_used.contains(key))
            m_loaded.try_emplace(key, encoded.begin(), encoded.end());
    }
}

void ReflectionCache::save(const Archive& archive)
{
    constexpr std::size_t fewestWorthAFile = 200;
    std::unique_lock lock(m_mutex);
    m_loaded.clear();
    if (archive.files.empty() || m_unsaved < fewestWorthAFile)
        return;
    m_unsaved = 0;
    Blob stored;
    for (pso::ByteWriter out(stored); const auto& [key, encoded] : m_used) {
        out.u64(static_cast<std::uint64_t>(key));
        out.text(pso::asText(encoded));
    }
    lock.unlock();
    DiskCache(cacheName).store(cacheKeyOf(archive), {{shadersMember, toByteArray(stored)}});
}

} // namespace psokiln
