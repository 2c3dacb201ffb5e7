#pragma once

#include "runtime/vulkan/structure_table.h"

#include <psokiln/pso/bytes.h>

#include <functional>
#include <memory_resource>
#include <nlohmann/json_fwd.hpp>

/// Between Vulkan's structures and Fossilize's JSON, in which archives keep whatever has no field.
/// All of it throws Refusal.
namespace psokiln::vulkan {

using Json = nlohmann::json;

Json parse(std::string_view text);

/// Gives JSON's members in the order of the table, which is Fossilize's.
struct JsonWriter {
    /// The JSON of what a handle was created from.
    std::function<nlohmann::ordered_json(const Structure& madeFrom, std::uint64_t handle)> expand;

    nlohmann::ordered_json write(const Structure& structure, const void* object) const;
    /// Null if it is left out.
    nlohmann::ordered_json write(const Member& member, const void* owner) const;
    nlohmann::ordered_json writeItem(const Member& member, const std::byte* item) const;
};

/// The bytes of a layout or a pass. Members are sorted, so that equal ones are one component whoever wrote them.
pso::SharedBytes componentOf(const nlohmann::ordered_json& json);

/// Visits the links of a structure's chain that change what is created. Refuses one that the table lacks.
void forEachLink(const Structure& structure, const void* object,
                 const std::function<void(const Structure&, const void*)>& visit);

/// Owns all that the structures which it reads point to. A missing member is zero.
class JsonReader {
public:
    /// Asked about each link's type. Unset, those that the table lacks are left out.
    std::function<bool(std::uint64_t type)> takesLink;
    /// Gives a handle for the JSON of what it is to be created from. Unset, handles are null.
    std::function<std::uint64_t(const Json& madeFrom)> create;

    template <typename T> T& read(const Json& json)
    {
        void* object = allocate(sizeof(T));
        read(structureOf<T>(), json, object);
        return *static_cast<T*>(object);
    }
    void read(const Structure& structure, const Json& json, void* object);
    void read(const Member& member, const Json& json, void* owner);
    void readItem(const Member& member, const Json& json, std::byte* item);

    /// Zeroed.
    std::byte* allocate(std::size_t size);
    /// Makes room for the member's items, and gives the first.
    std::byte* place(const Member& member, void* owner, std::size_t length);
    const char* keep(std::string_view text);
    /// Puts a new link at the end of the object's chain.
    void* append(const Structure& link, void* object);

private:
    std::pmr::monotonic_buffer_resource m_memory{2048};
};

/// Visits each place in a structure's JSON where a handle stands. Adds the empty lists that some writers leave out.
void forEachHandle(const Structure& structure, Json& json, const std::function<void(Json& handle)>& visit);

/// For a list whose length another member states: the driver would read past a shorter one.
void requireLength(std::size_t listed, std::size_t length, std::string_view what);

} // namespace psokiln::vulkan
