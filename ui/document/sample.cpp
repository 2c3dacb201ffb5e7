#include "ui/document/sample.h"

#include "base/output.h"
#include "formats/reading.h"

#include <psokiln/pso/archive_view.h>
#include <psokiln/pso/dump.h>

namespace psokiln::ui {
namespace {

constexpr std::string_view archiveName = "emberfall.psoa";

Result<Blob> damagedCopy(const Path& sound)
{
    Job job;
    KILN_TRY(const Archive archive, openArchive(std::array{sound}, Access::copy, job));
    const auto pixelShaderOf = [&](std::string_view pipeline) {
        return archive.require(pipeline).map(
            [&](PipelineIndex i) { return archive.components[archive[i].components[Slot::ps]].place.value(); });
    };
    KILN_TRY(const Place glass, pixelShaderOf("glass/window"));
    KILN_TRY(const Place bloom, pixelShaderOf("post/bloom-blur"));
    Blob bytes = patched(archive.files[0].bytes.view(),
                         {{bloom.offset + bloom.size / 4, bloom.size / 2, SharedBytes(Blob(bloom.size / 2))}});
    bytes[glass.offset + glass.size / 2] ^= 0x5a;
    return bytes;
}

/// What an engine would leave that mixed up one pipeline's shaders, and kept another's state from an earlier bake.
Result<> writeDumps(const Path& sound, const Path& damaged)
{
    KILN_TRY(const SharedBytes file, readFile(sound));
    const auto dump = [&](std::string_view pipeline, const auto& spoil) -> pso::Result<Blob> {
        KILN_TRY(const auto archive, pso::ArchiveView::open(file.view()));
        KILN_TRY(const std::uint32_t index, archive.find(pipeline));
        KILN_TRY(pso::StoredPipeline stored, archive.locate(index));
        spoil(stored.locations);
        const auto refused = pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, archive.target());
        pso::Dump made = pso::Dump::of(pipeline, stored.manifest, stored.locations, archive.target(), refused.error());
        made.archive = fileName(damaged);
        return made.encode();
    };

    State earlier = State::defaults(Slot::rasterizer, Api::vulkan);
    earlier.set(pso::field("raster.cull"), Value::of(pso::choices::cull.find("both").value()));
    const Blob stale = earlier.encode();
    const auto mixUp = [](pso::ComponentLocations& it) { std::swap(it[Slot::vs], it[Slot::ps]); };
    const auto keepStale = [&](pso::ComponentLocations& it) { it[Slot::rasterizer] = stale; };
    for (const auto& [name, made] : {std::pair("rock-mismatch.psodump", dump("opaque/rock", mixUp)),
                                     std::pair("lava-stale.psodump", dump("opaque/lava", keepStale))}) {
        KILN_TRY(const Blob bytes, orFail(made, Code::cannotRead));
        KILN_CHECK(replaceOwnFile(damaged.parent_path() / name, bytes));
    }
    return {};
}

Result<> copyMissingFiles(const Path& from, const Path& to)
{
    KILN_CHECK(makeFolder(to));
    KILN_TRY(const std::vector<Path> entries, listFolder(from));
    for (const Path& entry : entries) {
        if (const Path copy = to / entry.filename(); isFolder(entry)) {
            KILN_CHECK(copyMissingFiles(entry, copy));
        } else if (!FileStamp::of(copy)) {
            KILN_TRY(const SharedBytes content, readFile(entry));
            KILN_CHECK(replaceOwnFile(copy, content.view()));
        }
    }
    return {};
}

} // namespace

Result<Path> prepareSample(const Path& installed, const Path& workingCopy, SampleKind kind)
{
    if (!isFolder(installed))
        return fail(Code::unavailable, "This copy of PSO Kiln has no sample: it was built without a shader compiler.");
    KILN_CHECK(copyMissingFiles(installed, workingCopy));
    if (kind == SampleKind::sound)
        return workingCopy / "emberfall.pso.json";
    Path damaged = workingCopy / "emberfall-damaged.psoa";
    KILN_TRY(const Blob bytes, damagedCopy(installed / archiveName));
    KILN_CHECK(replaceOwnFile(damaged, bytes));
    KILN_CHECK(writeDumps(installed / archiveName, damaged));
    return damaged;
}

} // namespace psokiln::ui
