#pragma once

#include "runtime/vulkan/constants.h"
#include "shader/read/reflection.h"

/// The specialization constants that a SPIR-V module declares.
namespace psokiln {

/// One of them with a value, as a recipe spells both.
struct ConstantSetting {
    std::string name; ///< Or its id, in decimal.
    std::string value;

    bool operator==(const ConstantSetting&) const = default;
};

/// The bytes of each value, in the type that the module gives its constant. An error lists those that it has.
Result<vulkan::Constants> resolveConstants(Bytes spirv, std::span<const ConstantSetting> settings);

/// Fails if `spirv` would read one of these values, which were meant for `earlier`, as another type.
Result<> checkSameTypes(Bytes earlier, Bytes spirv, const vulkan::Constants& constants);

/// The module with these values as its integers' defaults, so that reflection finds the lengths that arrays will have.
SharedBytes withDefaults(Bytes spirv, const vulkan::Constants& constants);

} // namespace psokiln
