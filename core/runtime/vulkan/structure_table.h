#pragma once

#include "runtime/vulkan/structure_paths.h"

#include <psokiln/pso/fields.h>

#include <algorithm>
#include <vector>
#include <vulkan/vulkan_core.h>

/// Vulkan's structures, member by member: where each lies, what Fossilize's JSON calls it, and which field holds it.
/// Describing, loading, and reading and writing a .foz all walk this table.
namespace psokiln::vulkan {

/// What decides whether Vulkan looks at a pointer of a pipeline. One that it ignores may point anywhere.
struct Situation {
    static constexpr VkFlags vertices = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
    static constexpr VkFlags geometry = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    static constexpr VkFlags pixels = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    static constexpr VkFlags output = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

    VkFlags parts = vertices | geometry | pixels | output;
    VkShaderStageFlags stages = 0;
    std::span<const VkDynamicState> dynamic;
    bool hasPass = false;
    bool discards = false; ///< It can never rasterize.
    bool hasColor = true;
    bool hasDepth = true;
    bool statesSamples = true; ///< A library of only the pixel shader need not.

    bool has(VkFlags anyOfParts) const { return parts & anyOfParts; }
    bool draws(VkFlags anyOfParts) const { return has(anyOfParts) && !discards; }
    bool readsVertices() const { return has(vertices) && !(stages & VK_SHADER_STAGE_MESH_BIT_EXT); }
    bool fixes(std::same_as<VkDynamicState> auto... states) const
    {
        return (!std::ranges::count(dynamic, states) && ...);
    }
};

using Condition = bool (*)(const Situation& it);

struct Structure;

struct Member {
    enum class Type : std::uint8_t { unsignedNumber, signedNumber, enumeration, real, text, byte, handle, structure };
    enum class Shape : std::uint8_t { single, pointer, array, list };

    std::string_view name; ///< Empty if it is all that its structure's JSON holds.
    std::size_t offset = 0;
    Shape shape = Shape::single;
    Type type = Type::unsignedNumber;
    std::size_t size = 0;                 ///< Of one item.
    const Structure* structure = nullptr; ///< For a handle, what it is created from.
    std::size_t (*lengthIn)(const void* owner) = nullptr;
    void (*setLength)(void* owner, std::size_t length) = nullptr; ///< Null if other members decide the length.

    std::vector<const pso::Field*> fields; ///< By the index of the item, target, face or stage.
    const pso::Field* lengthField = nullptr;
    int face = 0;
    bool isImplied = false;      ///< A pipeline does not keep it while it is zero or empty.
    bool isAlwaysListed = false; ///< JSON has it even when it is empty.
    Condition isUsed = nullptr;

    bool isSequence() const { return shape == Shape::array || shape == Shape::list; }
    /// True for a sequence whose items have fields, and so paths of their own. Any other is kept whole.
    bool isIndexed() const;
    /// Its own fields, or else those of its structure's first member.
    const std::vector<const pso::Field*>& leadingFields() const;
    /// Null past the last of a row of fields.
    const pso::Field* fieldAt(int index) const;
    /// Where its first item lies. Null for a pointer or a list that is not there.
    const std::byte* itemsIn(const void* owner) const;

    Member&& in(std::string_view fieldPattern) &&;
    Member&& countedBy(std::string_view fieldPath) &&;
    Member&& ofFace(int index) &&;
    Member&& implied() &&;
    Member&& alwaysListed() &&;
    Member&& usedIf(Condition condition) &&;
};

struct Structure {
    std::size_t size = 0;
    std::optional<VkStructureType> type; ///< Those that have one also have a chain.
    std::vector<Member> members;
    std::vector<const Structure*> links; ///< What its chain may hold.
    std::string_view needs;              ///< For a link, the feature or extension that the device must have enabled.
    std::optional<pso::Slot> slot;       ///< The group that keeps its extras, unless that is its parent's.
    Condition isUsed = nullptr;

    /// True for a link that changes nothing in what is created, and is not kept.
    bool isIncidental() const { return members.empty(); }
    /// Null if this library does not know of such a link here.
    const Structure* link(std::uint64_t linkType) const;
};

template <typename T> inline char structureKey = 0;
const Structure& structureWithKey(const void* key);

template <typename T> const Structure& structureOf()
{
    static const Structure& found = structureWithKey(&structureKey<T>);
    return found;
}

/// Null if this library does not know it.
const Structure* structureOfType(std::uint64_t type);
/// Names a structure that this library does not know, by its extension if it can.
std::string nameOfUnknown(std::uint64_t type);

/// The link of this type in a structure's chain, if it has one.
template <typename Link> const Link* findLink(const auto& structure)
{
    for (auto* link = static_cast<const VkBaseInStructure*>(structure.pNext); link; link = link->pNext) {
        if (link->sType == structureOf<Link>().type)
            return reinterpret_cast<const Link*>(link);
    }
    return nullptr;
}

/// VkPipelineCreateFlags2CreateInfo, which the headers may be too old for.
struct WideFlags {
    VkStructureType sType;
    const void* pNext;
    std::uint64_t flags;
};

} // namespace psokiln::vulkan
