#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <deque>
#include <mutex>

namespace psokiln::live {

/// From Vulkan's handles to pointers, where looking one up takes no lock.
///
/// Vulkan forbids using an object while it is created or destroyed, so an entry never changes under its reader. Entries
/// are never freed, only used again, so a reader can always walk past the others.
template <typename T, int bucketBits> class HandleTable {
public:
    /// Null if it is not there.
    T* find(auto handle) const
    {
        const Entry* entry = entryIn(m_buckets[bucketOf(handle)], numberOf(handle));
        return entry ? entry->value.load(std::memory_order_acquire) : nullptr;
    }

    void set(auto handle, T* value)
    {
        const std::scoped_lock lock(m_mutex);
        Bucket& bucket = m_buckets[bucketOf(handle)];
        Entry* entry = entryIn(bucket, numberOf(handle));
        entry = entry ? entry : entryIn(bucket, unused);
        if (!entry)
            bucket = entry = &m_entries.emplace_back(bucket);
        entry->value = value;
        entry->handle = numberOf(handle);
    }

    /// Gives what it had, or null.
    T* take(auto handle)
    {
        const std::scoped_lock lock(m_mutex);
        Entry* entry = entryIn(m_buckets[bucketOf(handle)], numberOf(handle));
        if (!entry)
            return nullptr;
        entry->handle = unused;
        return entry->value.exchange(nullptr);
    }

    void forEach(const auto& visit)
    {
        const std::scoped_lock lock(m_mutex);
        for (const Entry& entry : m_entries) {
            if (T* value = entry.value)
                visit(*value);
        }
    }

private:
    static constexpr std::uint64_t unused = 0;

    struct Entry {
        explicit Entry(Entry* earlier) : next(earlier) {}

        std::atomic<std::uint64_t> handle = unused;
        std::atomic<T*> value = nullptr;
        Entry* const next;
    };
    using Bucket = std::atomic<Entry*>;

    static std::uint64_t numberOf(std::uint64_t handle) { return handle; }
    static std::uint64_t numberOf(const void* handle) { return std::bit_cast<std::uintptr_t>(handle); }
    static std::size_t bucketOf(auto handle)
    {
        constexpr std::uint64_t goldenRatio = 0x9e37'79b9'7f4a'7c15;
        return numberOf(handle) * goldenRatio >> (64 - bucketBits);
    }

    static Entry* entryIn(const Bucket& bucket, std::uint64_t handle)
    {
        Entry* entry = bucket.load(std::memory_order_acquire);
        while (entry && entry->handle.load(std::memory_order_acquire) != handle)
            entry = entry->next;
        return entry;
    }

    std::array<Bucket, 1U << bucketBits> m_buckets{};
    std::deque<Entry> m_entries;
    std::mutex m_mutex;
};

} // namespace psokiln::live
