#pragma once

#include "model/references.h"
#include "runtime/vulkan/structure_state.h"
#include "state/vulkan_state.h"

/// The table of Vulkan's structures, spelled out path by path for the JSON of a pipeline. Reading and writing both walk
/// this.
namespace psokiln::foz {

namespace paths = vulkan::paths;
using vulkan::slotOfPath;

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

/// A member's name as a step of a path.
void appendEscaped(std::string& path, std::string_view member);

} // namespace psokiln::foz
