#include "benchmarks.h"
#include "support/fixtures.h"
#include "support/generator.h"

#include <psokiln/pso/archive_view.h>

namespace psokiln::bench {
using namespace test;
namespace {

std::function<void()> repeated(auto&& work)
{
    return [work = std::forward<decltype(work)>(work)]() mutable {
        for (int i = 0; i < 5000; ++i)
            work();
    };
}

pso::SerializedPipeline pipelineWithShaderOf(std::size_t size)
{
    const Archive archive = openFile(testData("v1/small.psoa"));
    pso::SerializedPipeline result{archive.manifest(archive[0])};
    for (const Slot slot : pso::allSlots) {
        if (archive[0].components[slot] != noComponent)
            result.components[slot] = archive.components[archive[0].components[slot]];
    }
    const pso::Component& shader = result.components[Slot::ps] =
        pso::Component::of(ComponentKind::shader, SharedBytes(Blob(size, 7)));
    result.manifest.records[Slot::ps] = {shader.size, shader.crc, shader.id};
    result.manifest.crc = result.manifest.computeCrc();
    return result;
}

} // namespace

void engineSide()
{
    const auto loading = [](PipelineIndex count) {
        const Archive archive = generateArchive(count);
        return repeated([archive, file = SharedBytes(encoded(archive, ".psoa")), next = PipelineIndex()]() mutable {
            const auto view = must(pso::ArchiveView::open(file.view()));
            next = (next + 7919) % archive.size();
            const auto stored = must(view.locate(must(view.find(archive[next].name))));
            must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, view.target()));
        });
    };
    const std::array groups{State::defaults(Slot::rasterizer, Api::vulkan)};
    const auto deriving = [&](const pso::SerializedPipeline& serialized) {
        return repeated(
            [&groups, source = must(pso::BorrowingPipeline::deserialize(serialized.manifest, serialized.locations(),
                                                                        "bytecode"))] { must(source.derive(groups)); });
    };
    const auto small = pipelineWithShaderOf(1 << 10);
    const auto typical = pipelineWithShaderOf(8 << 10);
    const auto large = pipelineWithShaderOf(1 << 20);
    const auto locations = typical.locations();
    volatile std::uint32_t sink = 0;
    const auto checksumming =
        repeated([&] { std::ranges::for_each(locations, [&](Bytes bytes) { sink = pso::crc32(bytes); }); });
    const auto deserializing =
        repeated([&] { must(pso::BorrowingPipeline::deserialize(typical.manifest, locations, "bytecode")); });

    constexpr int turns = 50;
    printGoals(
        {{"Open and load by name, 1,000,000 pipelines over 10,000", ratioOf(loading(1'000'000), loading(10'000), turns),
          3},
         {"Deserialize, over the CRC of its bytes", ratioOf(deserializing, checksumming, turns), 1.5},
         {"Derive, with a shader of 1 MB over one of 1 KB", ratioOf(deriving(large), deriving(small), turns), 1.1}});
}

} // namespace psokiln::bench
