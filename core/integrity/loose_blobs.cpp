#include "base/output.h"
#include "integrity/explain.h"
#include "model/references.h"
#include "pso/text.h"

#include <QByteArray>

namespace psokiln {
namespace {

constexpr std::string_view manifestName = "manifest";

std::string fileNameFor(std::string_view what)
{
    return fmt::format("{}.bin", what);
}

using LooseFiles = std::vector<std::pair<std::string, SharedBytes>>;

Result<LooseFiles> looseFilesOf(const Archive& archive, const Pipeline& pipeline, const std::string& subfolder)
{
    KILN_TRY(const SuppliedBlobs blobs, blobsOf(archive, pipeline));
    LooseFiles files{{subfolder + fileNameFor(manifestName), *blobs.manifest}};
    for (const Slot slot : pso::allSlots) {
        if (!blobs.components[slot].empty())
            files.emplace_back(subfolder + fileNameFor(name(slot)), blobs.components[slot]);
    }
    for (std::size_t i = 0; i < pipeline.attached.size(); ++i) {
        const Component& component = archive.components[pipeline.attached[i]];
        files.emplace_back(fmt::format("{}attached/{}-{}.bin", subfolder, i, name(component.kind)), component.bytes());
    }
    return files;
}

} // namespace

Result<SuppliedBlobs> blobsOf(const Archive& archive, const Pipeline& pipeline)
{
    if (!isUsable(pipeline.status))
        return fail(Code::damagedInput, "{} is {}, so its components cannot be vouched for.", pipeline.name,
                    name(pipeline.status));
    SuppliedBlobs blobs{SharedBytes(archive.manifest(pipeline).encode())};
    for (const Slot slot : pso::allSlots) {
        if (pipeline.components[slot] != noComponent)
            blobs.components[slot] = archive.components[pipeline.components[slot]].bytes();
    }
    return blobs;
}

Result<SuppliedBlobs> readBlobs(const Path& folder)
{
    KILN_TRY(const std::vector<Path> paths, listFolder(folder));
    SuppliedBlobs blobs;
    std::map<std::string, Path> taken;
    for (const Path& path : paths) {
        const std::string stem = pso::lowerCase(toUtf8(path.stem()));
        const auto slot = std::ranges::find(pso::allSlots, stem, [](Slot each) { return name(each); });
        if (slot == pso::allSlots.end() && stem != manifestName) {
            if (!isFolder(path))
                blobs.otherFiles.push_back(fileName(path));
            continue;
        }
        if (!taken.emplace(stem, path).second)
            return fail(Code::invalidRequest, "Both {} and {} could be the {} blob. Remove one.", fileName(taken[stem]),
                        fileName(path), stem);
        KILN_TRY(SharedBytes bytes, readFile(path));
        (stem == manifestName ? blobs.manifest.emplace() : blobs.components[*slot]) = std::move(bytes);
    }
    if (taken.empty())
        return fail(Code::invalidRequest,
                    "{} holds no blobs. Name each after its slot, as \"extract\" does: vs.bin, ps.bin, blend.bin.",
                    toUtf8(folder));
    return blobs;
}

Result<std::vector<std::string>> extractBlobs(const Archive& archive, const Pipeline& pipeline, const Path& folder,
                                              Job& job)
{
    KILN_TRY(LooseFiles files, looseFilesOf(archive, pipeline, {}));
    for (const Slot slot : pso::allSlots) {
        if (const std::string file = fileNameFor(name(slot));
            pipeline.components[slot] == noComponent && FileStamp::of(folder / file))
            return fail(Code::invalidRequest,
                        "{} already holds {}, which {} does not use. Extract into an empty folder.", toUtf8(folder),
                        file, pipeline.name);
    }
    if (pipeline.kind ==
        PipelineKind::rayTracing) { // Others have the state and shaders of their libraries in their slots.
        std::vector<bool> isNeeded(archive.size());
        isNeeded[archive.find(pipeline.name)] = true;
        includeNeeded(archive, isNeeded);
        for (PipelineIndex i = 0; i < archive.size(); ++i) {
            if (!isNeeded[i] || archive[i].name == pipeline.name)
                continue;
            const QByteArray safeName = QByteArray::fromStdString(archive[i].name).toPercentEncoding({}, ".");
            KILN_TRY(LooseFiles its, looseFilesOf(archive, archive[i], fmt::format("needs/{}/", safeName.data())));
            std::ranges::move(its, std::back_inserter(files));
        }
    }
    for (const auto& [file, bytes] : files)
        KILN_CHECK(checkOutput({folder / file}, job));
    for (const auto& [file, bytes] : files) {
        KILN_CHECK(makeFolder((folder / file).parent_path()));
        KILN_CHECK(writeFile({folder / file}, bytes.view(), job));
    }
    return mapped(files, &LooseFiles::value_type::first);
}

} // namespace psokiln
