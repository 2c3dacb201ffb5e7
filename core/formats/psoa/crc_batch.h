#pragma once

#include <psokiln/pso/checksum.h>

namespace psokiln::psoa {

/// Checks many short records against their CRCs at the speed of one long one.
///
/// A record that is followed by its CRC, with that and its first four bytes inverted, is a multiple of the CRC's
/// polynomial. So is a row of such records, and one wrong record among them is noticed as surely as it is alone.
class CrcBatch {
public:
    /// `write` gets a ByteWriter with room for `most` bytes.
    void add(std::size_t most, std::uint32_t crc, const auto& write)
    {
        const std::size_t room = most + sizeof(crc);
        if (room > m_records.size() - m_used) {
            flush();
            m_records.resize(std::max(m_records.size(), room));
        }
        const std::span record = std::span(m_records).subspan(m_used, room);
        pso::ByteWriter out(record);
        write(out);
        out.u32(~crc);
        pso::ByteWriter(record).u32(~pso::ByteReader(record).u32());
        m_used += room - out.remaining();
    }

    void add(pso::Bytes bytes, std::uint32_t crc)
    {
        add(bytes.size(), crc, [bytes](pso::ByteWriter& out) { out.bytes(bytes); });
    }

    /// For a record that ends in its CRC.
    void addSealed(pso::Bytes record) { add(record.first(record.size() - 4), pso::ByteReader(record.last(4)).u32()); }

    bool allHold()
    {
        flush();
        return m_crc == noRemainder;
    }

private:
    static constexpr std::uint32_t noRemainder = 0xffff'ffff;

    void flush()
    {
        m_crc = pso::crc32(pso::Bytes(m_records).first(m_used), m_crc);
        m_used = 0;
    }

    pso::Blob m_records = pso::Blob(16U << 10); // Stays in the fastest cache.
    std::size_t m_used = 0;
    std::uint32_t m_crc = noRemainder;
};

} // namespace psokiln::psoa
