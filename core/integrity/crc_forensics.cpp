#include "integrity/crc_forensics.h"

#include <algorithm>

namespace psokiln {
namespace {

/// What each byte value contributes to a CRC-32 when it comes last.
constexpr auto contribution = [] {
    constexpr std::uint32_t polynomial = 0xedb8'8320;
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t value = 0; value < table.size(); ++value) {
        table[value] = value;
        for (int bit = 0; bit < 8; ++bit)
            table[value] = (table[value] >> 1) ^ (table[value] & 1 ? polynomial : 0);
    }
    return table;
}();

/// No two contributions share a top byte, so that byte names the value.
constexpr auto valueByTopByte = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t value = 0; value < table.size(); ++value)
        table[contribution[value] >> 24] = static_cast<std::uint8_t>(value);
    return table;
}();

} // namespace

// A CRC is linear: the difference between two CRCs is the CRC of the difference between the messages. For one
// changed byte, that is the byte's contribution advanced through the zeros after it. So run the CRC backwards
// from the end, and look for the step at which only one contribution is left.
std::optional<DamagedByte> findDamagedByte(Bytes bytes, std::uint32_t expected, const SecondCheck& confirm)
{
    std::uint32_t difference = pso::crc32(bytes) ^ expected;
    Blob trial;
    for (std::size_t offset = bytes.size(); difference != 0 && offset-- > 0;) {
        const std::uint8_t change = valueByTopByte[difference >> 24];
        const std::uint32_t rest = difference ^ contribution[change];
        if (rest == 0) {
            trial.assign(bytes.begin(), bytes.end());
            trial[offset] ^= change;
            if (confirm(trial))
                return DamagedByte{offset, trial[offset]};
        }
        difference = rest << 8 | change;
    }
    return std::nullopt;
}

int differingDigits(std::uint64_t a, std::uint64_t b, int bits)
{
    int count = 0;
    for (std::uint64_t difference = a ^ b; difference != 0; difference >>= bits)
        count += difference % (1U << bits) != 0;
    return count;
}

Place differingStretch(Bytes a, Bytes b)
{
    const auto first = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    std::size_t end = a.size();
    while (end > first && a[end - 1] == b[end - 1])
        --end;
    return {first, end - first};
}

} // namespace psokiln
