// Draws a pipeline, two baked variants and one that it derives, side by side. Bake assets/cards.pso.json for it.

#include "mapped_file.h"
#include "offscreen.h"

#include <psokiln/pso/field_text.h>

#include <iostream>

namespace pso = psokiln::pso;
namespace vulkan = psokiln::vulkan;

namespace {

/// What this engine can run. An archive for any other target is refused.
constexpr std::string_view ownTarget = pso::bytecodeTarget;

/// On failure it leaves a dump beside the archive, which PSO Kiln opens at the diagnosis.
pso::Result<vulkan::Pipeline> loadOrDump(const vulkan::Loader& loader, const pso::SharedArchive& archive,
                                         std::string_view name, const std::filesystem::path& dump)
{
    auto pipeline = loader.load(archive, name);
    if (!pipeline && archive.dump(name, pipeline.error()).save(dump))
        std::cerr << "Drop " << dump << " on PSO Kiln.\n";
    return pipeline;
}

pso::Result<> draw(const char* archivePath, const char* picturePath)
{
    const std::filesystem::path path(archivePath);
    const std::filesystem::path dump = std::filesystem::path(path).replace_extension(pso::Dump::extension);
    const Offscreen frame(4);

    // The file stays mapped, so it needs no owner. With one, pipelines would keep it alive.
    KILN_TRY(const auto archive,
             pso::SharedArchive::open({nullptr, mapFile(archivePath)}, ownTarget, path.filename().string()));
    KILN_TRY(auto loader, vulkan::Loader::create(frame.device()));
    if (const auto cached = loader.useBakedCache(archive); !cached)
        std::cout << "Pipelines will compile. " << cached.error().message << '\n';

    std::vector<vulkan::Pipeline> pipelines;
    for (const char* name : {"cards", "cards/two-sided", "cards/glow"}) {
        KILN_TRY(auto pipeline, loadOrDump(loader, archive, name, dump));
        pipelines.push_back(std::move(pipeline));
    }
    const pso::Field& fill = pso::field("raster.fill");
    pso::State rasterizer = pipelines[1].state().group(pso::Slot::rasterizer);
    rasterizer.set(fill, pso::parseValue(fill, "wireframe", pso::Api::vulkan).value());
    KILN_TRY(auto wireframe, loader.derive(pipelines[1], std::array{rasterizer}));
    pipelines.push_back(std::move(wireframe));

    for (std::uint32_t panel = 0; const vulkan::Pipeline& pipeline : pipelines) {
        const vk::CommandBuffer commands = frame.panel(panel++);
        pipeline.bind(commands);
        commands.draw(9, 1, 0, 0);
        if (!pipeline.whyNotShared().empty())
            std::cout << "Variant " << panel << " is a pipeline of its own. " << pipeline.whyNotShared() << '\n';
    }
    frame.save(picturePath);
    std::cout << "Drew " << pipelines.size() << " pipelines; the driver created " << loader.compiles() << ".\n";
    return {};
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "Usage: engine-draw cards.psoa PICTURE.ppm\n";
        return 2;
    }
    const pso::Result<> outcome = draw(argv[1], argv[2]);
    if (!outcome)
        std::cerr << outcome.error().message << '\n';
    return outcome ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
