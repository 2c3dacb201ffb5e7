#pragma once

#include "model/shader_variant.h"

/// What people know a shader or a pipeline by, where its file gives only a hash.
namespace psokiln {

/// The shader that says most about how a pipeline looks, or else its shader variant.
ComponentIndex mainShader(const Pipeline& pipeline);

/// What a shader's debug information calls it. Often empty.
std::string_view debugNameOf(const Archive& archive, ComponentIndex shader);
/// Labels a pipeline that is named by a hash with the debug name of one of its shaders.
std::string_view debugLabel(const Archive& archive, const Pipeline& pipeline);

/// Its source, its debug name and the start of its id, or as a last resort the start of its id.
std::string componentName(const Archive& archive, ComponentIndex component);
/// The same, as this pipeline knows it.
std::string componentName(const Archive& archive, const Pipeline& pipeline, Slot slot);

} // namespace psokiln
