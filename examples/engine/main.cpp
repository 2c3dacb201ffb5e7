// Loads a graphics pipeline as an engine would, derives a two-sided variant, and shows what a mismatch looks like.

#include "mapped_file.h"

#include <psokiln/pso/archive_view.h>
#include <psokiln/pso/field_text.h>

#include <iostream>

namespace pso = psokiln::pso;

namespace {

/// What this engine can run. An archive for any other target is refused.
constexpr std::string_view ownTarget = pso::bytecodeTarget;

pso::Result<> demonstrate(pso::Bytes file, std::string_view name)
{
    // Opening reads only the header and the directory. Loading checks each component's CRC, and copies none.
    KILN_TRY(const auto archive, pso::ArchiveView::open(file));
    KILN_TRY(const auto index, archive.find(name));
    KILN_TRY(const auto stored, archive.locate(index));
    KILN_TRY(const auto pipeline, pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, ownTarget));
    std::cout << "Loaded " << name << ", with " << pipeline.instructions(pso::Stage::vs).size()
              << " bytes of vertex shader.\n";

    KILN_TRY(const auto state, pipeline.state());
    const pso::Field& cull = pso::field("raster.cull");
    KILN_TRY(const auto none, pso::parseValue(cull, "none", pipeline.api()));
    pso::State rasterizer = state.group(pso::Slot::rasterizer);
    rasterizer.set(cull, none);
    KILN_TRY(const auto twoSided, pipeline.derive(std::array{rasterizer}));
    KILN_TRY(const auto derived, twoSided.state());
    const bool isShared = twoSided.instructions(pso::Stage::vs).data() == pipeline.instructions(pso::Stage::vs).data();
    std::cout << "Derived raster.cull=" << pso::valueText(cull, derived.get(cull)) << ", with "
              << (isShared ? "the same" : "other") << " instructions.\n";

    pso::ComponentLocations mixedUp = stored.locations;
    std::swap(mixedUp[pso::Slot::vs], mixedUp[pso::Slot::ps]);
    if (const auto refused = pso::BorrowingPipeline::deserialize(stored.manifest, mixedUp, ownTarget); !refused)
        std::cout << "With its shaders swapped: " << refused.error().message << '\n';
    return {};
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "Usage: engine-example ARCHIVE.psoa PIPELINE\n";
        return 2;
    }
    const pso::Result<> outcome = demonstrate(mapFile(argv[1]), argv[2]);
    if (!outcome)
        std::cerr << outcome.error().message << '\n';
    return outcome ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
