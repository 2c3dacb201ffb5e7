#pragma once

#include "model/references.h"
#include "pso/vulkan_terms.h"
#include "state/vulkan_state.h"

/// How the JSON of a pipeline lies on the field table. Reading and writing both walk this.
///
/// A path joins member names with dots, and gives array positions in brackets. An item of a pNext chain goes by
/// its sType, and a shader stage by its name: "rasterizationState.pNext.1000102001.flags", "stages.ps.name".
namespace psokiln::foz {

inline constexpr std::string_view renderingPath = "pNext.1000044002";
using pso::dynamicStatesPath;

/// Where a rebake notes a pipeline's name. Fossilize ignores members that it does not know.
inline constexpr std::string_view namePath = "psoKilnName";

struct MappedField {
    std::string path;
    const Field* field;
};

std::span<const MappedField> mappedFields();
const Field* fieldAt(std::string_view path);

/// True for arrays whose items have paths of their own. Any other is kept whole.
bool isIndexedArray(std::string_view path);

/// A member that is not worth showing while it has its usual value. Writing puts it back if its parent exists.
struct ImpliedMember {
    std::string path;
    std::string_view json;
};

std::span<const ImpliedMember> impliedMembers();
bool isImplied(std::string_view path, std::string_view json);

/// The group that keeps an extra.
Slot slotOfPath(std::string_view path);

/// A member's name as a step of a path.
void appendEscaped(std::string& path, std::string_view member);

std::optional<Stage> stageOfBit(std::uint64_t bit);

} // namespace psokiln::foz
