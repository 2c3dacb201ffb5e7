#include <psokiln/pso/manifest.h>

namespace psokiln::pso {
namespace {

constexpr std::string_view manifestMagic = "PSOM";

constexpr std::size_t roomBesideTarget = 10 + slotCount * 17;

/// Gives the part of `room` that it used.
Bytes encodeBody(const Manifest& manifest, std::span<std::uint8_t> room)
{
    ByteWriter out(room);
    out.bytes(asBytes(manifestMagic));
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
    return room.first(room.size() - out.remaining());
}

} // namespace

std::uint32_t Manifest::computeCrc() const
{
    // Loading a pipeline should not have to allocate.
    std::array<std::uint8_t, roomBesideTarget + 64> room;
    if (roomBesideTarget + target.size() <= room.size())
        return crc32(encodeBody(*this, room));
    Blob more(roomBesideTarget + target.size());
    return crc32(encodeBody(*this, more));
}

Blob Manifest::encode() const
{
    Blob bytes(roomBesideTarget + target.size());
    bytes.resize(encodeBody(*this, bytes).size());
    ByteWriter(bytes).u32(crc);
    return bytes;
}

Result<Manifest> Manifest::decode(Bytes bytes)
{
    ByteReader in(bytes, manifestMagic.size());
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
