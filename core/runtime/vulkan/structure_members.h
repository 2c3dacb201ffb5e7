#pragma once

#include "runtime/vulkan/structure_table.h"

#include <map>

/// The words in which structure_table.cpp is written.
namespace psokiln::vulkan {

class StructureTable {
public:
    StructureTable();

    /// A member of type T. A pointer leads to one item, unless it is given a length.
    template <typename T>
    Member member(std::string_view name, std::size_t offset, decltype(Member::lengthIn) lengthIn = nullptr,
                  decltype(Member::setLength) setLength = nullptr) const
    {
        constexpr bool isText = std::same_as<T, const char*>;
        using Item = std::remove_cv_t<std::conditional_t<isText, T, std::remove_extent_t<std::remove_pointer_t<T>>>>;
        Member made{.name = name, .offset = offset, .lengthIn = lengthIn, .setLength = setLength};
        if constexpr (std::is_array_v<T>) {
            made.shape = Member::Shape::array;
            made.lengthIn = [](const void*) { return std::extent_v<T>; };
        } else if constexpr (std::is_pointer_v<T> && !isText) {
            made.shape = lengthIn ? Member::Shape::list : Member::Shape::pointer;
        }
        made.size =
            sizeof(std::conditional_t<std::is_void_v<Item>, std::byte, Item>); // NOLINT(bugprone-sizeof-expression)
        made.type = isText                           ? Member::Type::text
                    : std::is_void_v<Item>           ? Member::Type::byte
                    : std::is_class_v<Item>          ? Member::Type::structure
                    : std::is_enum_v<Item>           ? Member::Type::enumeration
                    : std::is_floating_point_v<Item> ? Member::Type::real
                    : std::is_signed_v<Item>         ? Member::Type::signedNumber
                                                     : Member::Type::unsignedNumber;
        if constexpr (std::is_class_v<Item>)
            made.structure = &all.at(&structureKey<Item>);
        return made;
    }

    /// Makes it a list of handles, each of which stands in JSON as what it was created from.
    template <typename Info> Member madeFrom(Member handles) const
    {
        handles.type = Member::Type::handle;
        handles.structure = &all.at(&structureKey<Info>);
        return handles;
    }

    /// Adds to the structure's members, if it has some already.
    template <typename T> Structure& plain(const std::vector<Member>& members)
    {
        Structure& structure = all[&structureKey<T>];
        structure.size = sizeof(T);
        structure.members.insert(structure.members.end(), members.begin(), members.end());
        return structure;
    }

    template <typename T> Structure& typed(VkStructureType type, const std::vector<Member>& members)
    {
        m_lastTyped = &plain<T>(members);
        m_lastTyped->type = type;
        return *m_lastTyped;
    }

    /// A link for the chain of the last typed() structure.
    template <typename T>
    Structure& link(VkStructureType type, std::string_view needs, const std::vector<Member>& members)
    {
        Structure& structure = plain<T>(members);
        structure.type = type;
        structure.needs = needs;
        m_lastTyped->links.push_back(&structure);
        return structure;
    }

    /// For links that more than one structure takes.
    template <typename Parent, typename... Links> void allow()
    {
        (all.at(&structureKey<Parent>).links.push_back(&all.at(&structureKey<Links>)), ...);
    }

    std::map<const void*, Structure> all;

private:
    Structure* m_lastTyped = nullptr;
};

} // namespace psokiln::vulkan

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members
#define MEMBERS_OF(Type, ...) \
    [&]() -> std::vector<Member> { \
        using Owner [[maybe_unused]] = Type; \
        return {__VA_ARGS__}; \
    }()
#define PLAIN(Type, ...) table.plain<Type>(MEMBERS_OF(Type, __VA_ARGS__))
#define TYPED(Type, type, ...) table.typed<Type>(VK_STRUCTURE_TYPE_##type, MEMBERS_OF(Type, __VA_ARGS__))
#define LINK(Type, type, needs, ...) table.link<Type>(VK_STRUCTURE_TYPE_##type, needs, MEMBERS_OF(Type, __VA_ARGS__))

#define MEMBER(name, path, ...) \
    table.member<decltype(Owner().path)>(name, offsetof(Owner, path) __VA_OPT__(, ) __VA_ARGS__)
#define LENGTH(expression) \
    [](const void* owner) -> std::size_t { \
        const Owner& it = *static_cast<const Owner*>(owner); \
        return expression; \
    }
/// A member that JSON calls as Vulkan does, and one that it calls otherwise.
#define VALUE(path) MEMBER(#path, path)
#define NAMED(name, path) MEMBER(name, path)
/// A list with a count of its own, and one whose length follows from the members before it.
#define LIST(name, path, count) \
    MEMBER(name, path, LENGTH(it.count), [](void* owner, std::size_t length) { \
        static_cast<Owner*>(owner)->count = static_cast<decltype(Owner::count)>(length); \
    })
#define LIST_OF(name, path, length) MEMBER(name, path, LENGTH(length))
#define WHERE(condition) [](const Situation& it) -> bool { return condition; }
// NOLINTEND(bugprone-macro-parentheses)
