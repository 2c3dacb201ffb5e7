#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace psokiln::pso {

/// Case folding is ASCII only: it serves field paths and API names.
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);

bool containsIgnoringCase(std::string_view text, std::string_view part);
std::string_view trimmed(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// The non-empty parts of `text` between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The candidate that is fewest edits away from `word`. Empty if there are no candidates.
std::string nearestSpelling(std::string_view word, std::span<const std::string> candidates);

} // namespace psokiln::pso
