#pragma once

#include "model/archive.h"

#include <mutex>
#include <unordered_map>

namespace psokiln {

/// Names each component by what it holds. No two of one kind have the same name. Any thread may ask.
class ComponentNames {
public:
    /// The archive must outlive this.
    explicit ComponentNames(const Archive& archive) : m_archive(archive) {}

    /// "Opaque", or for a less used one that is opaque too, "Opaque (Channels written: RGB)".
    std::string name(ComponentIndex component) const;
    /// The same, with its kind in front: "Blend: Opaque".
    std::string title(ComponentIndex component) const;
    /// What a pipeline has in a slot, for a reader who knows what is `usual` there. Empty if the effect is the same.
    const std::string& departure(const Pipeline& pipeline, Slot slot, ComponentIndex usual) const;

private:
    using Named = std::unordered_map<ComponentIndex, std::string>;
    Named nameAll(ComponentKind kind) const;

    const Archive& m_archive;
    mutable Memo<Named> m_byKind;
    mutable Memo<std::string> m_departures;
};

} // namespace psokiln
