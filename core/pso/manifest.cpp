#include "pso/manifest.h"

namespace psokiln::pso {
namespace {

constexpr std::string_view magic = "PSOM";

Blob encodeBody(const Manifest& manifest)
{
    constexpr std::size_t recordSize = 17;
    Blob body;
    body.reserve(16 + manifest.target.size() + slotCount * recordSize);
    ByteWriter out(body);
    out.bytes(asBytes(magic));
    out.u8(static_cast<std::uint8_t>(manifest.kind));
    out.u8(static_cast<std::uint8_t>(manifest.api));
    out.text(manifest.target);
    for (const Slot slot : allSlots) {
        if (const SlotRecord& record = manifest.records[slot]; record.size != 0) {
            out.u8(static_cast<std::uint8_t>(slot));
            out.u32(record.size);
            out.u32(record.crc);
            out.u64(static_cast<std::uint64_t>(record.id));
        }
    }
    return body;
}

} // namespace

std::uint32_t Manifest::computeCrc() const
{
    return crc32(encodeBody(*this));
}

Blob Manifest::encode() const
{
    Blob bytes = encodeBody(*this);
    ByteWriter(bytes).u32(crc);
    return bytes;
}

Result<Manifest> Manifest::decode(Bytes bytes)
{
    ByteReader in(bytes, magic.size());
    Manifest manifest{static_cast<PipelineKind>(in.u8()), static_cast<Api>(in.u8()), std::string(in.text())};
    while (in.remaining() > sizeof(crc)) {
        const std::uint8_t slot = in.u8();
        const SlotRecord record{in.u32(), in.u32(), ContentId{in.u64()}};
        if (slot < slotCount)
            manifest.records[static_cast<Slot>(slot)] = record;
    }
    manifest.crc = manifest.computeCrc();
    if (!sameBytes(manifest.encode(), bytes))
        return fail(ErrorCode::damagedManifest, "The manifest fails its own CRC.");
    return manifest;
}

} // namespace psokiln::pso
