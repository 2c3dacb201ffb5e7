#pragma once

#include "state/field_listing.h"

namespace psokiln {

enum class Comparison : std::uint8_t {
    effect, ///< Leaves out fields that neither pipeline uses, and the placeholders of dynamic ones.
    exact,  ///< Every stored value.
};

/// One field in two pipelines. It may be absent from one of them.
struct FieldPair {
    ListedField from;
    ListedField to;

    bool differs(Comparison comparison) const;
};

/// Every field that either pipeline has.
std::vector<FieldPair> pairFields(const PipelineState& from, const PipelineState& to);

std::vector<FieldPair> diffFields(const PipelineState& from, const PipelineState& to, Comparison comparison);

} // namespace psokiln
