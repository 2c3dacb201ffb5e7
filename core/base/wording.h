#pragma once

#include <cstdint>
#include <fmt/format.h>
#include <span>
#include <string>

namespace psokiln {

/// "12,345".
std::string grouped(std::uint64_t number);

/// "1 pipeline", "2 pipelines". `plural` is for nouns that take more than an s.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

/// "812 B", "1.4 KiB".
std::string byteSize(std::uint64_t bytes);

/// "0.4 ms", "120 ms", "3.2 s".
std::string duration(std::uint64_t microseconds);
/// "a, b, c and 4 more".
std::string listed(std::span<const std::string> names, std::size_t most = 3);

std::string joined(const auto& parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}
/// ' Did you mean "rock"?', with its leading space. Empty if there are no candidates.
std::string didYouMean(std::string_view word, std::span<const std::string> candidates);
std::string crcText(std::uint32_t crc);

/// Ends the text in exactly one full stop. Windows ends its messages in one, and other systems do not.
std::string asSentence(std::string_view text);

} // namespace psokiln
