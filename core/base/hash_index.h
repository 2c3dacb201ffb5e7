#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace psokiln {

/// Says that `address` will soon be read, so that misses of the cache overlap.
inline void prefetch([[maybe_unused]] const void* address)
{
#ifdef __GNUC__
    __builtin_prefetch(address);
    asm volatile(""); // g++ drops the calls to a function that only prefetches, as having no effect.
#endif
}

/// Finds items that live elsewhere by their hashes. A map would hold every key again, and take a node for each.
class HashIndex {
public:
    static constexpr std::uint32_t none = 0xffff'ffff;

    /// The first item that was added with this hash and that `isIt` accepts.
    std::uint32_t find(std::uint64_t hash, const auto& isIt) const
    {
        const std::uint32_t tag = tagOf(hash);
        for (std::size_t at = tag & mask(); m_entries[at].item != none; at = (at + 1) & mask()) {
            if (m_entries[at].tag == tag && isIt(m_entries[at].item))
                return m_entries[at].item;
        }
        return none;
    }

    /// Call this a few items before finding or adding one, so that its entry is in the processor's cache by then.
    void expect(std::uint64_t hash) const { prefetch(&m_entries[tagOf(hash) & mask()]); }

    void add(std::uint64_t hash, std::uint32_t item)
    {
        reserve(++m_count);
        place({tagOf(hash), item});
    }

    /// Indexes the items 0, 1, ... with these hashes.
    static HashIndex of(std::span<const std::uint64_t> hashes)
    {
        constexpr std::size_t ahead = 16;
        HashIndex index;
        index.reserve(index.m_count = hashes.size());
        for (std::uint32_t item = 0; item < hashes.size(); ++item) {
            if (item + ahead < hashes.size())
                index.expect(hashes[item + ahead]);
            index.place({tagOf(hashes[item]), item});
        }
        return index;
    }

    bool empty() const { return m_count == 0; }

    void reserve(std::size_t count)
    {
        const std::size_t needed = count + count / 2 + 1;
        if (needed <= m_entries.size())
            return;
        for (const Entry& entry : std::exchange(m_entries, std::vector<Entry>(std::bit_ceil(needed)))) {
            if (entry.item != none)
                place(entry);
        }
    }

private:
    struct Entry {
        std::uint32_t tag = 0;
        std::uint32_t item = none;
    };

    /// Spreads keys that merely count up.
    static std::uint32_t tagOf(std::uint64_t hash)
    {
        return static_cast<std::uint32_t>((hash ^ hash >> 32) * 0x9e37'79b9'7f4a'7c15 >> 32);
    }

    std::size_t mask() const { return m_entries.size() - 1; }

    void place(const Entry& entry)
    {
        std::size_t at = entry.tag & mask();
        while (m_entries[at].item != none)
            at = (at + 1) & mask();
        m_entries[at] = entry;
    }

    std::vector<Entry> m_entries = std::vector<Entry>(2);
    std::size_t m_count = 0;
};

/// A HashIndex that is cheap to copy: copies share it, and each keeps only what it adds.
class SharedHashIndex {
public:
    SharedHashIndex() = default;
    explicit SharedHashIndex(HashIndex index) : m_shared(std::make_shared<HashIndex>(std::move(index))) {}

    std::uint32_t find(std::uint64_t hash, const auto& isIt) const
    {
        const std::uint32_t found = m_shared ? m_shared->find(hash, isIt) : HashIndex::none;
        return found != HashIndex::none || m_own.empty() ? found : m_own.find(hash, isIt);
    }

    void add(std::uint64_t hash, std::uint32_t item)
    {
        if (!m_shared)
            m_shared = std::make_shared<HashIndex>();
        (m_shared.use_count() == 1 && m_own.empty() ? *m_shared : m_own).add(hash, item);
    }

private:
    std::shared_ptr<HashIndex> m_shared;
    HashIndex m_own;
};

} // namespace psokiln
