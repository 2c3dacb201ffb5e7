#include "live/link/key.h"

#include "runtime/vulkan/terms.h"

namespace psokiln::live {

Key keyOf(const pso::Manifest& manifest, const pso::State& hints)
{
    const std::uint64_t flags = vulkan::lastingFlags(hints);
    pso::PerSlot<Key> ids{};
    std::ranges::transform(manifest.records, ids.begin(), &pso::SlotRecord::id);
    ids[pso::Slot::hints] = flags == 0 ? Key() : pso::contentId(pso::asBytes(std::to_string(flags)));
    return pso::contentIdOf(ids);
}

} // namespace psokiln::live
