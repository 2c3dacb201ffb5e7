#pragma once

#include "base/chunked_vector.h"
#include "base/hash_index.h"

#include <psokiln/pso/component.h>

namespace psokiln {

/// A pso::ComponentPool whose copies share what they have not changed.
template <std::derived_from<pso::Component> T> class ComponentTable {
public:
    using Index = pso::ComponentIndex;

    /// The index of the equal component, which is added if there is none.
    Index add(T component)
    {
        const auto id = static_cast<std::uint64_t>(component.id);
        const Index equal = m_byId.find(id, [&](Index each) {
            return m_components[each].id == component.id && m_components[each].sameContent(component);
        });
        if (equal != HashIndex::none)
            return equal;
        m_byId.add(id, size());
        return addUnmatched(std::move(component));
    }

    /// Adds a component that nothing may be matched with, because its bytes cannot be trusted.
    Index addUnmatched(T component)
    {
        m_components.append(std::move(component));
        return size() - 1;
    }

    /// pso::noComponent if there is none.
    Index find(pso::ContentId id) const
    {
        static_assert(HashIndex::none == pso::noComponent);
        return m_byId.find(static_cast<std::uint64_t>(id), [&](Index each) { return m_components[each].id == id; });
    }

    Index size() const { return static_cast<Index>(m_components.size()); }
    const T& operator[](Index index) const { return m_components[index]; }
    /// The caller must not change the content.
    T& edit(Index index) { return m_components.edit(index); }
    auto begin() const { return m_components.begin(); }
    auto end() const { return m_components.end(); }

private:
    ChunkedVector<T> m_components;
    SharedHashIndex m_byId;
};

} // namespace psokiln
