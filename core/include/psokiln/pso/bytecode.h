#pragma once

#include <psokiln/pso/bytes.h>
#include <psokiln/pso/error.h>

namespace psokiln::pso {

enum class BytecodeKind : std::uint8_t { dxbc, dxil, spirv };

struct EntryPoint {
    Stage stage;
    std::string name; ///< Empty in DXBC and DXIL, which have just one.
};

struct BytecodeInfo {
    BytecodeKind kind;
    std::vector<EntryPoint> entryPoints;

    Api api() const { return kind == BytecodeKind::spirv ? Api::vulkan : Api::d3d12; }
};

/// Checks the framing of a DXBC, DXIL or SPIR-V module, and says which stages it is for.
[[nodiscard]] Result<BytecodeInfo> inspectBytecode(Bytes bytes);

/// The payload of a D3D container's part with this four-letter tag. Empty if it has none or is malformed.
Bytes containerPart(Bytes container, std::string_view tag);

} // namespace psokiln::pso
