#include "base/parallel.h"
#include "benchmarks.h"
#include "support/generator.h"
#include "ui/document/ordering.h"

#include <fmt/format.h>
#include <numeric>

namespace psokiln::bench {

void ownContainers()
{
    Archive archive = test::generateArchive(1'000'000);
    const auto compare = [](std::string_view what, const std::function<void()>& standard,
                            const std::function<void()>& own) {
        fmt::print("| {} | {:.1f} |\n", what, ratioOf(standard, own, 3));
    };
    std::vector<PipelineIndex> order(archive.size());
    const auto restart = [&] { std::iota(order.begin(), order.end(), 0); };
    fmt::print("| For a million pipelines | Times faster |\n|---|--:|\n");

    const auto fillMap = [&] {
        std::unordered_map<std::string_view, PipelineIndex> byName(archive.size());
        for (PipelineIndex i = 0; i < archive.size(); ++i)
            byName.emplace(archive[i].name, i);
    };
    const auto hashAt = [&](PipelineIndex i) -> std::uint64_t { return std::hash<std::string>()(archive[i].name); };
    compare("Indexing names: `HashIndex`, against `std::unordered_map`", fillMap,
            [&] { HashIndex::of(tabulate(archive.size(), hashAt)); });

    const std::vector<Pipeline> flat(archive.pipelines().begin(), archive.pipelines().end());
    compare(
        "A copy with one edit: `ChunkedVector`, against `std::vector`",
        [&] {
            auto copy = flat;
            copy[0].base = 1;
            order[0] = copy.back().base;
        },
        [&] { ChunkedVector(archive.pipelines()).edit(0).base = 1; });

    const auto sortNames = [&] {
        restart();
        std::ranges::sort(order, {}, [&](PipelineIndex i) -> const std::string& { return archive[i].name; });
    };
    compare("Sorting by name: `orderByName`, against `std::sort`", sortNames,
            [&, names = std::make_shared<Names>(std::make_shared<Archive>(archive))] {
                order = ui::orderByName(archive, *names);
            });

    const auto shaderOf = [&](PipelineIndex i) -> std::uint64_t { return archive[i].components[Slot::ps]; };
    const auto sortKeys = [&] {
        std::vector<std::pair<std::uint64_t, PipelineIndex>> keyed(archive.size());
        for (PipelineIndex i = 0; i < archive.size(); ++i)
            keyed[i] = {shaderOf(i), i};
        std::ranges::sort(keyed);
        order[0] = keyed[0].second;
    };
    compare("Sorting by a column: `sortByRank`, against `std::sort`", sortKeys, [&] {
        restart();
        ui::sortByRank(order, shaderOf);
    });
}

} // namespace psokiln::bench
