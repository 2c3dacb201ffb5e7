#pragma once

#include "model/finding.h"

namespace psokiln {

/// A word of a query, split at its operator. A word without one is just its `value`.
struct QueryWord {
    std::string path;
    std::string relation;
    std::string value;

    bool isEquality() const { return relation == "=" || relation == "==" || relation == "!="; }
    bool holds(double difference) const;
    /// Adds quotes where the word needs them.
    std::string spelled() const;
};

/// The last is empty if the text is, or ends in a space.
Result<std::vector<QueryWord>> splitWords(std::string_view text);

} // namespace psokiln
