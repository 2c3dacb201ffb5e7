#pragma once

#include <psokiln/pso/checksum.h>

#include <mutex>
#include <unordered_map>

namespace psokiln::runtime {

/// Objects of a graphics API by the hash of their descriptions, so that equal ones are made once. For any thread.
template <typename Object> class ObjectCache {
public:
    using Pointer = std::shared_ptr<const Object>;

    /// `make` runs outside the lock, as it may compile. Of two threads that make one object, both get the first.
    Pointer get(pso::ContentId key, const auto& make)
    {
        std::unique_lock lock(m_mutex);
        if (const auto found = m_objects.find(key); found != m_objects.end())
            return found->second;
        lock.unlock();
        Pointer made = make();
        lock.lock();
        return m_objects.try_emplace(key, std::move(made)).first->second;
    }

    void releaseUnused()
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_objects, [](const auto& entry) { return entry.second.use_count() == 1; });
    }

private:
    std::mutex m_mutex;
    std::unordered_map<pso::ContentId, Pointer> m_objects;
};

} // namespace psokiln::runtime
