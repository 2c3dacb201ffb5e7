#pragma once

#include "analysis/field_listing.h"
#include "model/archive.h"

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

/// The slots that keep one pipeline from being derived from the other. Empty if it can be.
std::vector<Slot> slotsNeedingRecompile(const Pipeline& a, const Pipeline& b);

/// Says in a sentence whether one can be derived from the other, and if not, why.
std::string describeDerivability(const Pipeline& a, const Pipeline& b);

/// The components that the members of a family have in common: all but those that deriving replaces.
SlotComponents familyComponents(const Pipeline& pipeline);

/// Equal for two pipelines exactly when they have the same effect.
ContentId effectId(const PipelineState& state);

} // namespace psokiln
