#pragma once

#include <psokiln/pso/checksum.h>
#include <psokiln/pso/slot.h>

#include <unordered_map>

namespace psokiln::pso {

using ComponentIndex = std::uint32_t;
inline constexpr ComponentIndex noComponent = 0xffff'ffff;

/// The most that one component may hold, decoded.
inline constexpr std::uint32_t maxComponentSize = 256U << 20;

/// Turns stored bytes into `size` bytes of content. Gives an empty blob if it cannot.
using Decoder = Blob (*)(Bytes stored, std::uint32_t size);

/// The Decoder for a zlib stream.
Blob inflate(Bytes stored, std::uint32_t size);

/// An immutable blob with a kind and a content id.
struct Component {
    ComponentKind kind = ComponentKind::shader;
    ContentId id{};
    std::uint32_t crc = 0;
    std::uint32_t size = 0;
    SharedBytes stored;
    Decoder decoder = nullptr; ///< Null if the stored bytes are the content.

    static Component of(ComponentKind kind, SharedBytes bytes);

    SharedBytes bytes() const { return decoder ? SharedBytes(decoder(stored.view(), size)) : stored; }
    bool sameContent(const Component& other) const;
};

/// Holds equal components once: matched by id, confirmed by comparing bytes.
template <std::derived_from<Component> T = Component> class ComponentPool {
public:
    /// The index of the equal component, which is added if there is none.
    ComponentIndex add(T component)
    {
        for (auto [match, end] = m_byId.equal_range(component.id); match != end; ++match) {
            if (m_components[match->second].sameContent(component))
                return match->second;
        }
        m_byId.emplace(component.id, size());
        return addUnmatched(std::move(component));
    }

    /// Adds a component that nothing may be matched with, because its bytes cannot be trusted.
    ComponentIndex addUnmatched(T component)
    {
        m_components.push_back(std::move(component));
        return size() - 1;
    }

    const T* find(ContentId id) const
    {
        const auto found = m_byId.find(id);
        return found == m_byId.end() ? nullptr : &m_components[found->second];
    }

    ComponentIndex size() const { return static_cast<ComponentIndex>(m_components.size()); }
    const T& operator[](ComponentIndex index) const { return m_components[index]; }
    T& operator[](ComponentIndex index) { return m_components[index]; }
    auto begin() const { return m_components.begin(); }
    auto end() const { return m_components.end(); }

private:
    std::vector<T> m_components;
    std::unordered_multimap<ContentId, ComponentIndex> m_byId;
};

} // namespace psokiln::pso
