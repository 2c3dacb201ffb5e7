#pragma once

#include "formats/foz/record.h"

#include <nlohmann/json_fwd.hpp>

namespace psokiln::foz {

/// The keys that a pipeline's references have in the file being written.
struct References {
    pso::PerStage<Key> modules{};
    std::vector<Key> attachedModules;
    Key layout = 0;
    Key renderPass = 0;
    bool hasBase = true; ///< False makes a derivative an ordinary pipeline.
};

/// A pipeline's JSON object, from its fields and extras. A linked pipeline comes out whole, with the state of its
/// libraries. Throws if an extra is malformed or a value has no Vulkan number.
nlohmann::json encodePipeline(const PipelineState& state, const References& references);

/// Writes what encodePipeline() gives as text, as Json::dump() would.
std::string textOf(const nlohmann::json& json);

/// Throws on text that is not JSON or is nested too deeply.
nlohmann::json parseJson(std::string_view text);

/// Encoding sorts dynamic states, and gives the shaders of a ray-tracing pipeline the new file's keys.
bool isSameExtra(std::string_view path, std::string_view json, std::string_view other);

} // namespace psokiln::foz
