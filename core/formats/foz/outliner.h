#pragma once

#include "formats/foz/payload.h"

#include <deque>
#include <memory_resource>

namespace psokiln::foz {

/// One group of state, encoded once for all the records that spell it alike.
struct Group {
    SharedBytes encoded;
    std::optional<ComponentIndex> component; ///< Once the archive has it.
};

/// Null for a slot that holds no State.
using Groups = pso::PerSlot<Group*>;

/// A self-contained pipeline record, as its references and its state.
struct Outline {
    pso::PerStage<Key> modules{};
    Key layout = 0;
    Key renderPass = 0;
    const Groups* groups = nullptr;
};

/// Of the digits of each key in an Outline's record. 0 for one that it does not have.
struct KeyOffsets {
    std::uint32_t own = 0;
    std::uint32_t layout = 0;
    std::uint32_t renderPass = 0;
    pso::PerStage<std::uint32_t> modules{};
    bool operator==(const KeyOffsets&) const = default;
};

/// Reads pipeline records without decoding most of them, since a game's records repeat the same few members with other
/// shaders. One that differs from an earlier one only in its keys is not even parsed. Of any other it hashes each
/// member's text, and decodes it only if it has text which it has not met.
class Outliner {
public:
    /// Null unless `json` is a sound payload for `name`. Also for what needs more than an outline: a linked or a
    /// ray-tracing pipeline, or one that carries a name. What it gives lives as long as this object.
    const Outline* outline(Bytes json, const Name& name);

private:
    /// Where the keys stand in a record's text. Records of one length often have them in the same places.
    struct Stencil {
        Tag tag;
        KeyOffsets offsets;
        bool operator==(const Stencil&) const = default;
    };

    const Outline* recognise(Bytes json, const Name& name);
    std::optional<ContentId> lift(const Stencil& stencil, Bytes json, Key key, Outline& outline);
    void remember(const Stencil& stencil, Bytes json, Key key, const Outline& outline);
    const Groups* learn(Bytes json, const pso::PerSlot<ContentId>& keys);

    simdjson::ondemand::parser m_parser;
    std::string m_padded;
    PayloadReader m_payloads;
    std::unordered_map<ContentId, Group> m_groups;
    std::unordered_map<ContentId, const Groups*> m_byWholeText;
    std::unordered_map<std::size_t, std::vector<Stencil>> m_stencilsBySize;
    std::unordered_map<ContentId, const Groups*> m_byTextWithoutKeys;
    std::deque<Groups> m_combinations;
    std::pmr::monotonic_buffer_resource m_memory; // Large blocks, which go back to the system when they are freed.
    std::pmr::deque<Outline> m_outlines{&m_memory};
};

} // namespace psokiln::foz
