#pragma once

#include "model/finding.h"

#include <functional>

namespace psokiln {

/// A check of bytes that owes nothing to their CRC-32: a content id, an Adler-32, a clean parse.
using SecondCheck = std::function<bool(Bytes)>;

struct DamagedByte {
    std::size_t offset;
    std::uint8_t rightValue;
};

/// Finds the one byte whose change would give `bytes` the CRC `expected`, if `confirm` agrees with the result.
/// Takes time linear in the size.
std::optional<DamagedByte> findDamagedByte(Bytes bytes, std::uint32_t expected, const SecondCheck& confirm);

/// How many digits of two numbers differ. A digit is hexadecimal, unless it is given more bits.
int differingDigits(std::uint64_t a, std::uint64_t b, int bits = 4);

/// The shortest stretch outside which two equally long spans are equal. Its size is 0 if they are equal.
Place differingStretch(Bytes a, Bytes b);

} // namespace psokiln
