#pragma once

#include <psokiln/pso/checksum.h>

#include <mutex>
#include <unordered_map>

namespace psokiln::runtime {

/// Objects of a graphics API by the hash of their descriptions, so that equal ones are made once. For any thread.
template <typename Object> class ObjectCache {
public:
    using Pointer = std::shared_ptr<const Object>;

    /// Threads that ask for one object wait for the one that makes it, and hold up no others. Unless it is to be
    /// `kept` until releaseUnused(), it lasts only as long as its users.
    Pointer get(pso::ContentId key, const auto& make, bool kept = true)
    {
        std::unique_lock lock(m_mutex);
        std::shared_ptr<Entry>& listed = m_entries[key];
        const std::shared_ptr<Entry> entry = listed ? listed : listed = std::make_shared<Entry>();
        lock.unlock();

        const std::scoped_lock making(entry->mutex);
        Pointer object = entry->object.lock();
        if (!object)
            entry->object = object = make();
        if (kept)
            entry->keeper = object;
        return object;
    }

    void releaseUnused()
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_entries, [](const auto& listed) {
            Entry& entry = *listed.second;
            if (listed.second.use_count() > 1) // A thread is in get().
                return false;
            const std::scoped_lock idle(entry.mutex);
            return entry.object.use_count() == (entry.keeper ? 1 : 0);
        });
    }

private:
    struct Entry {
        std::mutex mutex;
        std::weak_ptr<const Object> object;
        Pointer keeper;
    };

    std::mutex m_mutex;
    std::unordered_map<pso::ContentId, std::shared_ptr<Entry>> m_entries;
};

} // namespace psokiln::runtime
