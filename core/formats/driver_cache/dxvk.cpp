#include "formats/driver_cache/driver_cache.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <unordered_set>

namespace psokiln::driver_cache {

namespace {

constexpr std::uint32_t greatestDxvkFormat = 0xff;

/// Since DXVK 2.7, its version stands as a text with a 16-bit length where the format's number stood. Empty if there is
/// none.
std::string dxvkVersionIn(Bytes file)
{
    static const QRegularExpression version(R"(^v?\d+\.\d[!-~]*$)");
    pso::ByteReader in(file, 4);
    const std::string text(pso::asText(in.take(in.u16())));
    return QString::fromLatin1(text).contains(version) ? text : "";
}

} // namespace

bool isDxvkCache(Bytes file)
{
    return pso::asText(file).starts_with("DXVK") &&
           (pso::ByteReader(file, 4).u32() <= greatestDxvkFormat || !dxvkVersionIn(file).empty());
}

Reading readDxvk(Bytes file)
{
    constexpr std::uint32_t oldestKnown = 8;
    constexpr std::uint32_t newestKnown = 18;
    constexpr std::uint32_t firstWithLibraries = 16;
    constexpr std::size_t shaderKeySize = 24;
    constexpr std::size_t digestSize = 20;

    pso::ByteReader in(file, 4);
    const std::uint32_t version = in.u32();
    in.u32();
    Reading reading{"DXVK state cache", {.kind = CacheFacts::Kind::dxvk, .payloadBytes = in.remaining()}};
    if (!in.ok()) {
        reading.addDamage(Code::cutTail, "The cache ends within its header.", {file.size(), 0});
        return reading;
    }
    if (version > greatestDxvkFormat) {
        reading.facts.build = dxvkVersionIn(file);
        reading.description = "DXVK shader cache, which any other version of DXVK discards";
        return reading;
    }
    reading.facts.build = fmt::format("format {}", version);
    if (version < oldestKnown || version > newestKnown)
        return reading;

    reading.facts.wholeness = CacheFacts::Wholeness::proved;
    std::uint64_t entries = 0;
    std::unordered_set<std::string_view> shaders;
    for (std::uint64_t number = 1; in.remaining() > 0; ++number) {
        const std::uint64_t start = file.size() - in.remaining();
        const std::uint32_t word = in.u32();
        const std::uint32_t stages = version < firstWithLibraries ? word & 0xff : word >> 1 & 0x1f;
        const Bytes digest = in.take(digestSize);
        const Bytes data = in.take(word >> (version < firstWithLibraries ? 8 : 6));
        if (!in.ok()) {
            reading.addDamage(Code::cutTail, fmt::format("The cache ends within entry {}.", number),
                              {start, file.size() - start});
        } else if (QCryptographicHash::hash(QByteArrayView(data), QCryptographicHash::Sha1) != QByteArrayView(digest)) {
            reading.addDamage(Code::damagedCache, fmt::format("Entry {} fails its checksum.", number),
                              {start, file.size() - in.remaining() - start});
        } else {
            ++entries;
            for (pso::ByteReader keys(pso::ByteReader(data).take(std::popcount(stages) * shaderKeySize));
                 keys.remaining() > 0;)
                shaders.insert(pso::asText(keys.take(shaderKeySize)));
        }
    }
    reading.facts.pipelines = entries;
    reading.facts.shaders = shaders.size();
    return reading;
}

} // namespace psokiln::driver_cache
