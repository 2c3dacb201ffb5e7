#pragma once

#include "analysis/sharing.h"
#include "query/names.h"

/// Sorting that stays quick for a million items.
namespace psokiln::ui {

/// Every pipeline, in order of name, whatever the case of its letters.
std::vector<PipelineIndex> orderByName(const Archive& archive, const Names& names);

/// Every pipeline, from the most bytes of its own to the fewest, and then likewise by those that it shares.
std::vector<PipelineIndex> orderByOwnBytes(const Archive& archive, const Sharing& sharing);

/// Gives each pipeline's position in `order`.
std::vector<std::uint32_t> ranksIn(std::span<const PipelineIndex> order);

/// Where each component stands in order of its title. Those with one title share a rank.
std::vector<std::uint32_t> ranksByTitle(const Archive& archive, const ComponentNames& names);
/// A stable sort, in linear time. `keys` has one for each item, in their order.
void sortByKeys(std::vector<std::uint32_t>& items, std::vector<std::uint64_t> keys);

/// The same, by what `rankOf` gives for each item. Several threads call it.
void sortByRank(std::vector<std::uint32_t>& items, const std::function<std::uint64_t(std::uint32_t)>& rankOf);

} // namespace psokiln::ui
