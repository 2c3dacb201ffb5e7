#pragma once

#include "base/codec.h"

namespace psokiln {

/// Results that can be made again, kept in the user's cache folder. Losing one, or all, only costs time. When a cache
/// outgrows its limit, the entries that have gone unused for longest are deleted.
class DiskCache {
public:
    explicit DiskCache(std::string_view name, std::uint64_t mostBytes = 512 << 20);

    /// Nothing if there is no sound entry.
    template <typename T> std::optional<T> find(const auto& key) const
    {
        return fromBytes<T>(load(toBytes(key)).view());
    }
    void store(const auto& key, const auto& value) const { save(toBytes(key), toBytes(value)); }

private:
    SharedBytes load(Bytes key) const;
    void save(Bytes key, Bytes content) const;
    Path pathOf(Bytes key) const;
    void evict() const;

    Path m_folder;
    std::uint64_t m_mostBytes;
};

} // namespace psokiln
