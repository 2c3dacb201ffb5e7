#pragma once

#include "model/archive.h"

/// A family is the pipelines that one base could derive.
namespace psokiln {

/// The slots that keep one pipeline from being derived from the other. Empty if it can be.
std::vector<Slot> slotsNeedingRecompile(const Pipeline& a, const Pipeline& b);

/// Says in a sentence whether one can be derived from the other, and if not, why.
std::string describeDerivability(const Pipeline& a, const Pipeline& b);

/// The components that the members of a family have in common: all but those that deriving replaces.
SlotComponents familyComponents(const Pipeline& pipeline);

} // namespace psokiln
