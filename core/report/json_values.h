#pragma once

#include "model/archive.h"
#include "state/field_diff.h"

#include <nlohmann/json.hpp>

/// What the JSON reports have in common. Private to this library.
namespace psokiln::json {

using Json = nlohmann::ordered_json;

std::string print(const Json& json);
/// A dynamic field gives "dynamic", never its placeholder; an absent one gives null.
Json unusedJson(std::span<const Unused> unused);
Json valueJson(const ListedField& listed);
Json differencesJson(std::span<const FieldPair> differences);
Json cachesJson(const Archive& archive);

} // namespace psokiln::json
