#include "pso/text.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace psokiln::pso {
namespace {

char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

char upper(char c)
{
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t substitution = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({substitution, row[j] + 1, row[j + 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string lowerCase(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower);
    return result;
}

std::string upperCase(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), upper);
    return result;
}

bool equalIgnoringCase(std::string_view a, std::string_view b)
{
    return std::ranges::equal(a, b, {}, lower, lower);
}

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    return part.empty() ||
           !std::ranges::search(text, part, [](char a, char b) { return lower(a) == lower(b); }).empty();
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find(separator));
        if (!part.empty())
            parts.push_back(part);
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return parts;
}

std::string nearestSpelling(std::string_view word, std::span<const std::string> candidates)
{
    constexpr std::size_t longestCompared = 100; // Keeps the cost linear in the input.
    word = word.substr(0, longestCompared);
    std::string_view nearest;
    std::size_t fewestEdits = std::numeric_limits<std::size_t>::max();
    const auto consider = [&](std::string_view candidate, std::string_view part) {
        part = part.substr(0, longestCompared);
        const auto [shorter, longer] = std::minmax({word.size(), part.size()});
        if (longer - shorter >= fewestEdits) // It takes at least that many.
            return;
        if (const std::size_t edits = editDistance(word, part); edits < fewestEdits) {
            fewestEdits = edits;
            nearest = candidate;
        }
    };
    for (const std::string_view candidate : candidates) {
        consider(candidate, candidate);
        // "cull" is nearer to "raster.cull" than its length suggests.
        if (const std::size_t dot = candidate.rfind('.'); dot != std::string_view::npos)
            consider(candidate, candidate.substr(dot + 1));
    }
    return std::string(nearest);
}

} // namespace psokiln::pso
