#pragma once

#include "base/json_document.h"

/// The pipeline layouts and render passes that a recipe spells out. Each becomes the bytes of its component, the same
/// as if an engine had created it and had it described.
namespace psokiln {

Blob readBindings(const JsonNode& bindings);
Blob readPass(const JsonNode& pass);

} // namespace psokiln
