#pragma once

#include <psokiln/pso/state.h>

namespace psokiln::pso {

/// The field at `path`, or an error that gives the nearest valid spelling.
[[nodiscard]] Result<const Field*> parseField(std::string_view path);

/// Reads a value as people type it. `api` decides whose format names apply.
/// An error gives the nearest valid spelling, or the range.
[[nodiscard]] Result<Value> parseValue(const Field& field, std::string_view text, Api api);

/// The spelling that recipes, queries and the command line use: "inv_src_alpha". parseValue reads it back.
std::string valueText(const Field& field, const Value& value);

/// The same for people: "1 − source alpha".
std::string valueLabel(const Field& field, const Value& value);

} // namespace psokiln::pso
