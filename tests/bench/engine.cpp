#include "benchmarks.h"
#include "pso/archive_view.h"
#include "support/fixtures.h"
#include "support/generator.h"

namespace psokiln::bench {
using namespace test;
namespace {

double secondsEach(int times, const std::function<void()>& work)
{
    return secondsFor([&] {
               for (int i = 0; i < times; ++i)
                   work();
           }) /
           times;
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
    const auto secondsToLoad = [](PipelineIndex count) {
        const Archive archive = generateArchive(count);
        const Blob file = encoded(archive, ".psoa");
        PipelineIndex next = 0;
        return secondsEach(5000, [&] {
            const auto view = must(pso::ArchiveView::open(file));
            next = (next + 7919) % count;
            const auto stored = must(view.locate(must(view.find(archive[next].name))));
            must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, view.target()));
        });
    };
    const std::array groups{State::defaults(Slot::rasterizer, Api::vulkan)};
    const auto secondsToDerive = [&](std::size_t size) {
        const auto serialized = pipelineWithShaderOf(size);
        const auto source =
            must(pso::BorrowingPipeline::deserialize(serialized.manifest, serialized.locations(), "bytecode"));
        return secondsEach(100'000, [&] { must(source.derive(groups)); });
    };
    const auto typical = pipelineWithShaderOf(8 << 10);
    const auto locations = typical.locations();
    volatile std::uint32_t sink = 0;
    const double crc =
        secondsEach(20'000, [&] { std::ranges::for_each(locations, [&](Bytes bytes) { sink = pso::crc32(bytes); }); });

    printGoals(
        {{"Open and load by name, 1,000,000 pipelines over 10,000", secondsToLoad(1'000'000) / secondsToLoad(10'000),
          3},
         {"Deserialize, over the CRC of its bytes",
          secondsEach(20'000,
                      [&] { must(pso::BorrowingPipeline::deserialize(typical.manifest, locations, "bytecode")); }) /
              crc,
          1.5},
         {"Derive, with a shader of 1 MB over one of 1 KB", secondsToDerive(1 << 20) / secondsToDerive(1 << 10), 1.1}});
}

} // namespace psokiln::bench
