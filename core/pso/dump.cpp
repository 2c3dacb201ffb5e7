#include "pso/saving.h"

#include <psokiln/pso/dump.h>

#include <fmt/format.h>

namespace psokiln::pso {
namespace {

constexpr std::uint32_t dumpVersion = 1;

Blob copied(Bytes bytes)
{
    return {bytes.begin(), bytes.end()};
}

} // namespace

Dump Dump::of(std::string_view pipeline, const Manifest& manifest, const ComponentLocations& locations,
              std::string_view target, const Error& error)
{
    Dump dump{.pipeline = std::string(pipeline),
              .target = std::string(target),
              .error = error.message,
              .manifest = manifest.encode()};
    std::ranges::transform(locations, dump.components.begin(), copied);
    return dump;
}

Blob Dump::encode() const
{
    Blob file = copied(asBytes(magic));
    ByteWriter out(file);
    out.u32(dumpVersion);
    for (const std::string* text : {&archive, &pipeline, &target, &error})
        out.text(*text);
    out.text(asText(manifest));
    for (const Blob& component : components)
        out.text(asText(component));
    out.u32(crc32(file));
    return file;
}

Result<Dump> Dump::decode(Bytes file)
{
    if (!asText(file).starts_with(magic))
        return fail(ErrorCode::invalidArgument, "It is not an engine's dump.");
    ByteReader in(file, magic.size());
    if (const std::uint32_t version = in.u32(); version > dumpVersion)
        return fail(ErrorCode::newerVersion,
                    fmt::format("The dump has format version {}; this reader knows {}.", version, dumpVersion));
    Dump dump;
    for (std::string* text : {&dump.archive, &dump.pipeline, &dump.target, &dump.error})
        *text = in.text();
    dump.manifest = copied(asBytes(in.text()));
    for (Blob& component : dump.components)
        component = copied(asBytes(in.text()));
    const std::uint32_t stored = in.u32();
    if (!in.finished() || stored != crc32(file.first(file.size() - sizeof(stored))))
        return fail(ErrorCode::damagedArchive, "The dump itself is damaged or cut short. Fetch it again.");
    return dump;
}

Result<> Dump::save(const std::filesystem::path& path) const
{
    return saveFile(path, std::array{SharedBytes(encode())}, "dump");
}

} // namespace psokiln::pso
