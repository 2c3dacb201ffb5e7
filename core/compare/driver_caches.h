#pragma once

#include "model/archive.h"

/// Whom a driver's cache is for, and why it would be rejected elsewhere.
namespace psokiln {

/// Its files that are caches, and those that are baked into it.
std::vector<NamedCache> cachesIn(const Archive& archive);

/// A label and a text for each thing that is known.
std::vector<std::pair<std::string_view, std::string>> describe(const CacheFacts& facts);

struct CacheComparison {
    NamedCache cache;
    std::string where; ///< "where new.cache was made", or "on this GPU".
    std::vector<pso::CacheMismatch> mismatches;

    /// A sentence with the outcome, and one for each reason.
    std::string text() const;
};

/// Compares the two archives' most similar caches. Fails if either has none.
Result<CacheComparison> compareCaches(const Archive& archive, const Archive& other);
Result<CacheComparison> compareCaches(const Archive& archive, const pso::Driver& present);

} // namespace psokiln
