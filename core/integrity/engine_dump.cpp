#include "integrity/engine_dump.h"

#include "base/files.h"

namespace psokiln {
namespace {

/// One pipeline as its manifest has it, with the bytes of those components that the dump proves.
Archive archiveOfManifest(const pso::Dump& dump, const pso::Manifest& manifest)
{
    Archive archive;
    archive.target = manifest.target;
    Pipeline pipeline{.name = dump.pipeline, .kind = manifest.kind, .api = manifest.api};
    for (const Slot slot : pso::allSlots) {
        const pso::SlotRecord& record = manifest.records[slot];
        if (record.size == 0)
            continue;
        const auto proved = std::ranges::find_if(dump.components, [&](const Blob& it) {
            return it.size() == record.size && pso::contentId(it) == record.id;
        });
        pipeline.components[slot] = proved != dump.components.end()
                                        ? archive.addComponent(kindOf(slot), SharedBytes(*proved))
                                        : archive.components.addUnmatched(
                                              {{kindOf(slot), record.id, record.crc, record.size}, Status::damaged});
    }
    archive.add(std::move(pipeline));
    return archive;
}

Result<Explanation> explainBlobs(const pso::Dump& dump, const Archive* archive)
{
    SuppliedBlobs blobs{.manifest = SharedBytes(dump.manifest), .target = dump.target};
    std::ranges::transform(dump.components, blobs.components.begin(), [](const Blob& it) { return SharedBytes(it); });
    if (const PipelineIndex known = archive ? archive->find(dump.pipeline) : noPipeline; known != noPipeline) {
        if (auto explanation = explain(*archive, (*archive)[known], blobs))
            return explanation;
    }
    const auto manifest = pso::Manifest::decode(dump.manifest);
    if (!manifest)
        return Explanation{.deserializeError = dump.error,
                           .findings = {{Code::damagedManifest, manifest.error().message}}};
    const Archive alone = archiveOfManifest(dump, *manifest);
    return explain(alone, alone[0], blobs);
}

/// The engine did not get as far as a manifest.
Explanation explainLookUp(const pso::Dump& dump, const Archive* archive)
{
    Explanation explanation{dump.error};
    if (!archive)
        return explanation;
    std::ranges::copy_if(archive->findings, std::back_inserter(explanation.findings), [&](const Finding& it) {
        return isDamage(it.code) && (it.pipelines.empty() || std::ranges::count(it.pipelines, dump.pipeline));
    });
    if (const auto found = archive->require(dump.pipeline); !found && explanation.findings.empty())
        explanation.findings.push_back({Code::engineError, found.error().message});
    return explanation;
}

} // namespace

std::optional<Path> EngineDump::archiveBeside() const
{
    const std::string name = archive.substr(archive.find_last_of("/\\:") + 1);
    const Path beside = absolutePath(path).parent_path() / toPath(name);
    return FileStamp::of(beside) && !isFolder(beside) ? std::optional(beside) : std::nullopt;
}

bool isDumpPath(const Path& path)
{
    return extensionOf(path) == pso::Dump::extension;
}

Result<EngineDump> readDump(const Path& path)
{
    KILN_TRY(const SharedBytes bytes, readFile(path));
    KILN_TRY(pso::Dump dump, inContext(orFail(pso::Dump::decode(bytes.view()), Code::invalidRequest), fileName(path)));
    return EngineDump{std::move(dump), path};
}

std::vector<Path> dumpsBeside(const Path& archive)
{
    return filtered(
        listFolder(absolutePath(archive).parent_path()).value_or(std::vector<Path>()), [&](const Path& path) {
            const auto its =
                isDumpPath(path) ? readDump(path).map(&EngineDump::archiveBeside).value_or(std::nullopt) : std::nullopt;
            return its && isSameFile(*its, archive);
        });
}

Result<Explanation> explain(const pso::Dump& dump, const Archive* archive)
{
    KILN_TRY(Explanation explanation,
             dump.manifest.empty() ? explainLookUp(dump, archive) : explainBlobs(dump, archive));
    if (explanation.findings.empty())
        explanation.findings.push_back(
            {.code = Code::engineError, .message = "The engine was told: " + dump.error, .pipelines = {dump.pipeline}});
    return explanation;
}

} // namespace psokiln
