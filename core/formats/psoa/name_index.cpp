#include "formats/psoa/name_index.h"

#include "model/parallel.h"

namespace psokiln::psoa {
namespace {

using layout::NameBucket;

struct NameIndex {
    Bytes bytes;
    std::span<const std::uint32_t> hashes;
    const std::function<bool(PipelineIndex, PipelineIndex)>& haveOneName;

    std::size_t size() const { return bytes.size() / NameBucket::size; }
    Bytes bytesAt(std::size_t number) const { return bytes.subspan(number * NameBucket::size, NameBucket::size); }

    /// Pipelines are entered in order, so all that an entry had to pass are earlier ones.
    bool mayFollow(const NameBucket::Entry& entry, std::span<const NameBucket::Entry> passed) const
    {
        return std::ranges::all_of(passed, [&](const NameBucket::Entry& other) {
            return other.pipeline < entry.pipeline &&
                   (other.hash != entry.hash || !haveOneName(other.pipeline, entry.pipeline));
        });
    }

    bool belongsIn(const NameBucket::Entry& entry, std::size_t number) const
    {
        std::size_t at = entry.hash % static_cast<std::uint32_t>(size());
        for (std::size_t spill = 0; at != number; ++spill, at = (at + 1) % size()) {
            const NameBucket passed = NameBucket::read(bytesAt(at));
            if (spill == longestSpill || passed.count != NameBucket::capacity || !mayFollow(entry, passed.entries))
                return false;
        }
        return true;
    }

    bool isSound(const NameBucket& bucket, std::size_t number) const
    {
        for (std::size_t i = 0; i < NameBucket::capacity; ++i) {
            const NameBucket::Entry& entry = bucket.entries[i];
            if (i >= bucket.count ? entry.hash != 0 || entry.pipeline != 0
                                  : entry.pipeline >= hashes.size() || hashes[entry.pipeline] != entry.hash ||
                                        !mayFollow(entry, bucket.used().first(i)) || !belongsIn(entry, number))
                return false;
        }
        return bucket.count <= NameBucket::capacity && layout::isSealed(bytesAt(number));
    }
};

} // namespace

Result<bool> isSoundNameIndex(Bytes index, std::span<const std::uint32_t> hashes,
                              const std::function<bool(PipelineIndex, PipelineIndex)>& haveOneName, Job& job)
{
    const NameIndex names{index, hashes, haveOneName};
    if (names.size() != NameBucket::countFor(hashes.size()))
        return false;
    // No pipeline can be in sound buckets twice, so counting shows that each is there.
    std::atomic<std::size_t> entries = 0;
    KILN_TRY(const bool areSound, allBlocks(names.size(), "Checking names", job, [&](const Block& block) {
                 std::size_t count = 0;
                 for (std::size_t i = block.first; i < block.end; ++i) {
                     const NameBucket bucket = NameBucket::read(names.bytesAt(i));
                     if (!names.isSound(bucket, i))
                         return false;
                     count += bucket.count;
                 }
                 entries += count;
                 return true;
             }));
    return areSound && entries == hashes.size();
}

} // namespace psokiln::psoa
