#include "support/generator.h"

#include "support/fixtures.h"

#include <psokiln/pso/field_text.h>

#include <fmt/format.h>
#include <random>

namespace psokiln::test {
namespace {

/// A real shader, told apart by the generator's word of its header.
ComponentIndex addCopy(Archive& archive, ComponentIndex shader, std::uint32_t number)
{
    Blob bytes = joined(std::array{archive.components[shader].bytes()});
    pso::ByteWriter(std::span(bytes).subspan(8)).u32(number);
    return archive.addComponent(ComponentKind::shader, SharedBytes(std::move(bytes)));
}

} // namespace

Archive generateArchive(PipelineIndex pipelines)
{
    Archive archive = openFile(sample("emberfall.psoa"));
    const std::vector<Pipeline> models(archive.pipelines().begin(), std::next(archive.pipelines().begin(), 8));
    const Pipeline variant = pipelineOf(archive, "opaque/rock/wireframe");
    const std::array blends{models[0].components[Slot::blend],
                            pipelineOf(archive, "glass/window").components[Slot::blend],
                            pipelineOf(archive, "particles/smoke/fire").components[Slot::blend]};
    archive.removeIf([](PipelineIndex) { return true; });
    archive.files.clear();

    const auto shaders = [&](Slot slot, std::size_t count) {
        std::vector<ComponentIndex> made(count);
        for (std::uint32_t i = 0; i < count; ++i)
            made[i] = addCopy(archive, models[i % models.size()].components[slot], i);
        return made;
    };
    const auto pixelShaders = shaders(Slot::ps, pipelines / 20 + 1);
    const auto vertexShaders = shaders(Slot::vs, pipelines / 200 + 1);

    std::mt19937 random(1);
    for (PipelineIndex material = 0; archive.size() < pipelines; ++material) {
        Pipeline pipeline{.api = Api::vulkan, .components = models[0].components};
        const std::size_t pixels = random() % pixelShaders.size();
        pipeline.components[Slot::ps] = pixelShaders[pixels];
        pipeline.components[Slot::psMetadata] = models[pixels % models.size()].components[Slot::psMetadata];
        pipeline.components[Slot::vs] = vertexShaders[random() % vertexShaders.size()];
        for (std::size_t pass = 0; pass < blends.size(); ++pass) {
            pipeline.name = fmt::format("level{}/material{}/pass{}", material % 50, material, pass);
            pipeline.components[Slot::blend] = blends[pass];
            archive.add(pipeline);
        }
        pipeline.name += "/wireframe";
        pipeline.base = archive.size() - 1;
        pipeline.overrides = variant.overrides;
        pipeline.components[Slot::rasterizer] = variant.components[Slot::rasterizer];
        archive.add(pipeline);
    }
    return archive;
}

Archive nextBuildOf(Archive archive)
{
    State unculled = archive.group(Slot::rasterizer, archive[0].components[Slot::rasterizer]);
    unculled.set(pso::field("raster.cull"), must(pso::parseValue(pso::field("raster.cull"), "none", Api::vulkan)));
    const ComponentIndex rasterizer = archive.addState(unculled);
    for (PipelineIndex i = 0; i + 1 < archive.size(); i += 100) { // These two have no variants.
        archive.edit(i).components[Slot::rasterizer] = rasterizer;
        ComponentIndex& shader = archive.edit(i + 1).components[Slot::ps];
        shader = addCopy(archive, shader, ~i);
    }
    return archive;
}

} // namespace psokiln::test
