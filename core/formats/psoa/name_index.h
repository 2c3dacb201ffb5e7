#pragma once

#include "formats/psoa/psoa.h"

namespace psokiln::psoa {

/// The most full buckets in a row that the index may have. Only a crafted file has more.
inline constexpr std::size_t longestSpill = 64;

/// Entries of the name index, added up so that their order does not count. Looking each one up would miss the cache.
struct NameSum {
    std::uint64_t count = 0;
    std::uint64_t hash = 0;

    void add(const layout::NameBucket::Entry& entry)
    {
        // SplitMix64, which gives no two entries one hash.
        std::uint64_t mixed = std::uint64_t{entry.hash} << 32 | entry.pipeline;
        mixed = (mixed ^ mixed >> 30) * 0xbf58'476d'1ce4'e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d0'49bb'1331'11eb;
        *this = *this + NameSum{1, mixed ^ mixed >> 31};
    }

    NameSum operator+(const NameSum& other) const { return {count + other.count, hash + other.hash}; }
    bool operator==(const NameSum&) const = default;
};

/// True if `index` is what buildNameIndex() makes of names with this sum, and no name is there twice. Unlike
/// building it again, this reads in order and on every core.
Result<bool> isSoundNameIndex(Bytes index, const NameSum& names,
                              const std::function<bool(PipelineIndex, PipelineIndex)>& haveOneName, Job& job);

} // namespace psokiln::psoa
