#pragma once

#include "base/hash_index.h"

#include <numeric>

namespace psokiln {

/// Gives equal keys one number, counting up in order of first use.
struct Numbering {
    Numbering() = default;
    explicit Numbering(std::span<const std::uint64_t> keys) : numbers(keys.size())
    {
        HashIndex index;
        std::vector<std::uint64_t> distinct;
        for (std::uint32_t i = 0; i < keys.size(); ++i) {
            numbers[i] = index.find(keys[i], [&](std::uint32_t number) { return distinct[number] == keys[i]; });
            if (numbers[i] != HashIndex::none)
                continue;
            index.add(keys[i], numbers[i] = static_cast<std::uint32_t>(distinct.size()));
            distinct.push_back(keys[i]);
            firsts.push_back(i);
        }
    }

    std::vector<std::uint32_t> numbers; ///< The number of each key.
    std::vector<std::uint32_t> firsts;  ///< For each number, the position of its first key.
};

/// Items in numbered lists, back to back. Each list keeps their order.
class Buckets {
public:
    Buckets() = default;
    /// `numbers` has the list of each item, and all are below `count`.
    Buckets(std::span<const std::uint32_t> items, std::span<const std::uint32_t> numbers, std::size_t count)
        : m_items(items.size()), m_starts(count + 1)
    {
        for (const std::uint32_t number : numbers)
            ++m_starts[number];
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        for (std::size_t i = items.size(); i-- > 0;)
            m_items[--m_starts[numbers[i]]] = items[i];
    }

    std::uint32_t size() const { return static_cast<std::uint32_t>(m_starts.size() - 1); }
    std::span<const std::uint32_t> operator[](std::size_t number) const
    {
        return all().subspan(m_starts[number], m_starts[number + 1] - m_starts[number]);
    }
    std::span<const std::uint32_t> all() const { return m_items; }

    /// The lists' numbers, from the longest list to the shortest.
    std::vector<std::uint32_t> longestFirst() const;

private:
    std::vector<std::uint32_t> m_items;
    std::vector<std::uint32_t> m_starts{0};
};

/// 0, 1, ... up to `count`.
inline std::vector<std::uint32_t> countUpTo(std::size_t count)
{
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

inline std::vector<std::uint32_t> Buckets::longestFirst() const
{
    std::vector<std::uint32_t> order = countUpTo(size());
    std::ranges::stable_sort(order, std::greater(), [this](std::uint32_t each) { return (*this)[each].size(); });
    return order;
}

} // namespace psokiln
