#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <ranges>
#include <vector>

/// Algorithms that give a vector or a pointer, where the standard ones fill a range or give an iterator.
namespace psokiln {

/// What `valueOf` gives for each item, in order. The values keep their type unless another is named.
template <typename Value = void> auto mapped(const auto& items, const auto& valueOf)
{
    using Given = std::remove_cvref_t<decltype(std::invoke(valueOf, *std::ranges::begin(items)))>;
    std::vector<std::conditional_t<std::is_void_v<Value>, Given, Value>> values;
    values.reserve(std::ranges::size(items));
    for (const auto& item : items)
        values.emplace_back(std::invoke(valueOf, item));
    return values;
}

template <typename Items> auto filtered(const Items& items, const auto& isWanted)
{
    std::vector<std::ranges::range_value_t<Items>> wanted;
    std::ranges::copy_if(items, std::back_inserter(wanted), isWanted);
    return wanted;
}

std::vector<std::uint32_t> indexesWhere(std::size_t count, const auto& isWanted)
{
    return filtered(std::views::iota(0U, static_cast<std::uint32_t>(count)), isWanted);
}

/// The first item that `isIt` accepts, or null.
auto* findIf(auto& items, const auto& isIt)
{
    const auto found = std::ranges::find_if(items, isIt);
    return found == std::ranges::end(items) ? nullptr : &*found;
}

/// The first item with this key, or null.
auto* findIn(auto& items, const auto& key, const auto& keyOf)
{
    return findIf(items, [&](const auto& item) { return std::invoke(keyOf, item) == key; });
}

/// The value in `map`, which `workOut` gives if it is not there yet.
template <typename Map> auto& remembered(Map& map, const typename Map::key_type& key, const auto& workOut)
{
    const auto found = map.find(key);
    return found != map.end() ? found->second : map.emplace(key, workOut()).first->second;
}

void sortUnique(auto& items)
{
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
}

} // namespace psokiln
