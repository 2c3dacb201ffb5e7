#pragma once

#include "model/archive.h"

/// What people know a shader or a pipeline by, where its file gives only a hash.
namespace psokiln {

/// True if it is named by a key or a hash, and not by a person.
bool isNamedByHash(const Pipeline& pipeline);

/// The shader that says most about how a pipeline looks, or else its shader variant.
ComponentIndex mainShader(const Pipeline& pipeline);

/// What a shader's debug information calls it. Often empty.
std::string_view debugNameOf(const Archive& archive, ComponentIndex shader);
/// That of one of its shaders, for a pipeline that is named by a hash.
std::string_view debugLabel(const Archive& archive, const Pipeline& pipeline);

/// Its source, its debug name, or as a last resort the start of its id.
std::string componentName(const Archive& archive, ComponentIndex component);
/// The same, as this pipeline knows it.
std::string componentName(const Archive& archive, const Pipeline& pipeline, Slot slot);

/// The shader variant that a pipeline uses, where an archive has names in place of code. Otherwise all is empty.
struct ShaderVariant {
    std::string shader;
    std::string pass;
    std::vector<std::string> keywords; ///< In order, each once.

    static ShaderVariant of(const Archive& archive, const Pipeline& pipeline);
};

/// "+_EMISSION −FOG_LINEAR". Both lists are in order.
std::string keywordChanges(std::span<const std::string> from, std::span<const std::string> to);
std::size_t countKeywordChanges(std::span<const std::string> from, std::span<const std::string> to);

} // namespace psokiln
