#include "lint/reflection_cache.h"

#include "base/disk_cache.h"
#include "base/parallel.h"

namespace psokiln {

KILN_RECORD(Signal, name, index, location, mask, type, isSystemValue, isUsed, stream, precision, semantic, variable);
KILN_RECORD(Resource, registers, space, first, count, descriptorType, name, isUsed, isSpecializable);
KILN_RECORD(Reflection, kind, model, inputs, outputs, patchConstants, resources, pushConstantSize, usedPushConstants,
            threadGroup, controlPointsIn, controlPointsOut, domain, primitive, runsPerSample, indexesHeaps,
            rootSignature, newerFeatures);
namespace {

constexpr std::string_view cacheName = "reflection";
auto cacheKeyOf(const Archive& archive)
{
    return std::tuple(std::string(KILN_VERSION), Reflection::version, absolutePath(archive.files[0].path));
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
        auto reflection = fromBytes<Reflection>(encoded);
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
    Blob encoded = reflect(bytecode.bytes().view(), stage, entry).map(toBytes<Reflection>).value_or(Blob());
    lock.lock();
    ++m_unsaved;
    return m_used[key] = std::move(encoded);
}

void ReflectionCache::load(const Archive& archive)
{
    if (archive.files.empty())
        return;
    auto stored = DiskCache(cacheName).find<decltype(m_loaded)>(cacheKeyOf(archive));
    const std::scoped_lock lock(m_mutex);
    if (stored)
        m_loaded.merge(*stored);
}

void ReflectionCache::save(const Archive& archive)
{
    constexpr std::size_t fewestWorthAFile = 200;
    std::unique_lock lock(m_mutex);
    m_loaded.clear();
    if (archive.files.empty() || m_unsaved < fewestWorthAFile)
        return;
    m_unsaved = 0;
    const auto used = m_used;
    lock.unlock();
    DiskCache(cacheName).store(cacheKeyOf(archive), used);
}

} // namespace psokiln
