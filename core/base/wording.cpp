#include "base/wording.h"

#include "pso/text.h"

namespace psokiln {

std::string grouped(std::uint64_t number)
{
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural)
{
    if (count != 1 && !plural.empty())
        return fmt::format("{} {}", grouped(count), plural);
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string byteSize(std::uint64_t bytes)
{
    if (bytes < 1024)
        return fmt::format("{} B", bytes);
    auto size = static_cast<double>(bytes);
    for (const std::string_view unit : {"KiB", "MiB"}) {
        size /= 1024;
        if (size < 1024)
            return fmt::format("{:.1f} {}", size, unit);
    }
    return fmt::format("{:.1f} GiB", size / 1024);
}

std::string duration(std::uint64_t microseconds)
{
    const double ms = static_cast<double>(microseconds) / 1000;
    return ms < 1000 ? fmt::format("{:.{}f} ms", ms, ms < 10 ? 1 : 0) : fmt::format("{:.1f} s", ms / 1000);
}

std::string listed(std::span<const std::string> names, std::size_t most)
{
    if (names.size() > most + 1)
        return fmt::format("{} and {} more", fmt::join(names.first(most), ", "), grouped(names.size() - most));
    if (names.size() > 1)
        return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
    return names.empty() ? "" : names.front();
}

std::string didYouMean(std::string_view word, std::span<const std::string> candidates)
{
    return candidates.empty() ? "" : fmt::format(" Did you mean \"{}\"?", pso::nearestSpelling(word, candidates));
}

std::string crcText(std::uint32_t crc)
{
    return fmt::format("{:08x}", crc);
}

std::string asSentence(std::string_view text)
{
    return std::string(text.substr(0, text.find_last_not_of(". \r\n") + 1)) + '.';
}

} // namespace psokiln
