#include "ui/document/ordering.h"

#include "base/numbering.h"
#include "base/parallel.h"
#include "pso/text.h"
#include "ui/support/calculation.h"

#include <QtEndian>

#include <numeric>

namespace psokiln::ui {
namespace {

using TextOf = std::function<std::string_view(std::uint32_t)>;

/// An item with a stretch of its text, as numbers that compare as the letters do.
struct Keyed {
    static constexpr std::size_t letters = 16;

    std::pair<std::uint64_t, std::uint64_t> key;
    std::uint32_t item = 0;
    bool goesOn = false;

    void load(std::string_view text, std::size_t from)
    {
        std::array<std::uint8_t, letters> stretch{};
        std::ranges::copy(text.substr(std::min(from, text.size()), letters), stretch.begin());
        for (std::uint8_t& letter : stretch)
            letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
        key = {qFromBigEndian<std::uint64_t>(stretch.data()), qFromBigEndian<std::uint64_t>(&stretch[letters / 2])};
        goesOn = text.size() > from + letters;
    }
};

/// Sorts by the keys, and gives the runs that they leave tied.
std::vector<std::span<Keyed>> sortLeavingTies(std::span<Keyed> items)
{
    std::ranges::sort(items, {}, &Keyed::key);
    std::vector<std::span<Keyed>> ties;
    for (auto first = items.begin(); first != items.end();) {
        const auto end = std::find_if(first, items.end(), [&](const Keyed& each) { return each.key != first->key; });
        if (end - first > 1)
            ties.emplace_back(first, end);
        first = end;
    }
    return ties;
}

void breakTie(std::span<Keyed> tie, const TextOf& textOf)
{
    std::vector<std::pair<std::span<Keyed>, std::size_t>> waiting{{tie, Keyed::letters}};
    while (!waiting.empty()) {
        const auto [items, from] = waiting.back();
        waiting.pop_back();
        if (std::ranges::none_of(items, &Keyed::goesOn)) {
            std::ranges::sort(items, {}, &Keyed::item);
            continue;
        }
        for (Keyed& each : items)
            each.load(textOf(each.item), from);
        for (const std::span<Keyed> still : sortLeavingTies(items))
            waiting.emplace_back(still, from + Keyed::letters);
    }
}

/// A stretch of letters at a time, since comparing whole texts would miss the cache at each step.
std::vector<std::uint32_t> orderOfTexts(std::size_t count, const TextOf& textOf)
{
    std::vector<Keyed> keyed = tabulate(count, [&](std::uint32_t item) {
        Keyed first{.item = item};
        first.load(textOf(item), 0);
        return first;
    });
    const std::vector<std::span<Keyed>> ties = sortLeavingTies(keyed);
    forEachInParallel(ties.size(), [&](std::size_t i) { breakTie(ties[i], textOf); });
    return mapped(keyed, &Keyed::item);
}

std::vector<std::uint32_t> ranksOf(const auto& texts)
{
    const auto order = orderOfTexts(texts.size(), [&](std::uint32_t each) -> std::string_view { return texts[each]; });
    std::vector<std::uint32_t> ranks(texts.size());
    for (std::size_t i = 1; i < order.size(); ++i)
        ranks[order[i]] = ranks[order[i - 1]] + !pso::equalIgnoringCase(texts[order[i]], texts[order[i - 1]]);
    return ranks;
}

} // namespace

std::vector<PipelineIndex> orderByName(const Archive& archive, const Names& names)
{
    if (!archive.capabilities().hasHashedNames)
        return orderOfTexts(archive.size(), [&](PipelineIndex it) -> std::string_view { return archive[it].name; });
    if (areMany(archive.size())) // Naming them all would take long, so they go by how their names start.
        return orderOfTexts(archive.size(), [&](PipelineIndex it) { return names.startOf(it); });
    const std::vector<std::string> all = tabulate(archive.size(), [&](PipelineIndex it) { return names[it]; });
    return orderOfTexts(all.size(), [&](PipelineIndex it) -> std::string_view { return all[it]; });
}

std::vector<PipelineIndex> orderByOwnBytes(const Archive& archive, const Sharing& sharing)
{
    std::vector<PipelineIndex> order = countUpTo(archive.size());
    sortByRank(order, [&](PipelineIndex each) {
        const auto capped = [](std::uint64_t bytes) { return std::min<std::uint64_t>(bytes, UINT32_MAX); };
        const PipelineBytes bytes = sharing.bytes(archive, each);
        return ~(capped(bytes.exclusive) << 32 | capped(bytes.shared));
    });
    return order;
}

std::vector<std::uint32_t> ranksByTitle(const Archive& archive, const ComponentNames& names)
{
    return ranksOf(tabulate(archive.components.size(), [&](ComponentIndex each) { return names.title(each); }));
}

std::vector<std::uint32_t> ranksIn(std::span<const PipelineIndex> order)
{
    std::vector<std::uint32_t> ranks(order.size());
    for (std::uint32_t rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = rank;
    return ranks;
}

void sortByRank(std::vector<std::uint32_t>& items, const std::function<std::uint64_t(std::uint32_t)>& rankOf)
{
    sortByKeys(items, tabulate(items.size(), [&](std::uint32_t i) { return rankOf(items[i]); }));
}

void sortByKeys(std::vector<std::uint32_t>& items, std::vector<std::uint64_t> keys)
{
    std::uint64_t differing = 0;
    for (const std::uint64_t key : keys)
        differing |= key ^ keys.front();

    // A digit at a time from the lowest, passing over bits in which all keys agree.
    constexpr std::uint64_t digits = 1U << 16;
    std::vector<std::uint32_t> sortedItems(items.size());
    std::vector<std::uint64_t> sortedKeys;
    while (differing != 0) {
        const int shift = std::countr_zero(differing);
        differing &= ~((digits - 1) << shift);
        sortedKeys.resize(differing == 0 ? 0 : keys.size());
        std::vector<std::uint32_t> starts(digits);
        for (const std::uint64_t key : keys)
            ++starts[(key >> shift) % digits];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const std::uint32_t at = starts[(keys[i] >> shift) % digits]++;
            sortedItems[at] = items[i];
            if (differing != 0)
                sortedKeys[at] = keys[i];
        }
        items.swap(sortedItems);
        keys.swap(sortedKeys);
    }
}

} // namespace psokiln::ui
