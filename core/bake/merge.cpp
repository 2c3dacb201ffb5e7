#include "bake/merge.h"

#include "analysis/contents.h"
#include "bake/validation.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "formats/folders.h"
#include "formats/reading.h"
#include "model/references.h"

namespace psokiln {

namespace {

MergeCounts countsOf(const Archive& archive, const Path& first)
{
    const std::uint64_t total = archive.size();
    MergeCounts counts{.total = total,
                       .added = total - std::ranges::find(archive.files, first, &SourceFile::path)->pipelineCount};
    counts.conflicts = conflictsIn(archive);
    for (const Finding& finding : archive.findings)
        counts.duplicates -= finding.code == Code::duplicateKey && finding.isAcrossFiles && !finding.pipelines.empty();
    for (const SourceFile& file : archive.files)
        counts.duplicates += file.pipelineCount;
    counts.duplicates -= total;
    for (const SourceFile& file : archive.files)
        counts.files.push_back({file.path, file.pipelineCount});
    for (const Pipeline& pipeline : archive.pipelines()) {
        if (!pipeline.place) {
            counts.files.clear();
            break;
        }
        ++counts.files[pipeline.place->file].added;
    }
    return counts;
}

} // namespace

Result<MergePlan> planMerge(const std::vector<Path>& paths, Preference preference, Access access, BakeOptions options,
                            Job& job)
{
    if (const auto recipe = std::ranges::find_if(paths, isRecipePath); recipe != paths.end())
        return fail(Code::invalidRequest,
                    "{} is a recipe, and only archives can be merged. Bake it first, or list the other files "
                    "under its \"import\".",
                    fileName(*recipe));
    KILN_TRY(const std::vector<Path> files, expandFolders(paths));
    KILN_TRY(const Archive archive, openArchive(paths, access, job, preference));
    const auto isOutput = [&](const Path& path) { return isSameFile(path, options.output); };
    const auto isCounted = [](const Pipeline& it) { return it.measure(MeasureKind::bindCount).has_value(); };
    if (std::ranges::none_of(paths, isOutput) && std::ranges::any_of(files, isOutput) &&
        std::ranges::any_of(archive.pipelines(), isCounted))
        return fail(Code::invalidRequest,
                    "{} is in the folder that is merged, so its bind counts would be added again. Write it "
                    "to another folder.",
                    fileName(options.output));
    MergePlan planned{countsOf(archive, files.front())};
    if (options.output.empty())
        options.format = &usualFormatOf(archive);
    if (requireSettled(planned.conflicts, preference)) {
        KILN_TRY(planned.plan, planBake(archive, options, job));
    }
    return planned;
}

Result<Pruning> planPruning(const Project& project, std::span<const PipelineIndex> selected, BakeOptions options,
                            Job& job)
{
    const Archive& archive = project.archive();
    if (options.output.empty())
        options.format = &usualFormatOf(archive);
    std::vector<bool> stays(archive.size());
    for (const PipelineIndex index : selected)
        stays[index] = true;
    includeNeeded(archive, stays);
    Archive kept = archive;
    kept.removeIf([&](PipelineIndex index) { return !stays[index]; });
    for (ComponentIndex i = 0; i < kept.components.size(); ++i)
        kept.components.edit(i).isLoose = false;

    const auto componentsOf = [](const Archive& of) { return Sharing(of, Sharing::Users::counted).totals().unique; };
    SideTask removedComponents([&] { return componentsOf(archive) - componentsOf(kept); });
    Pruning pruning{.removedPipelines = archive.size() - kept.size(), .removedUnused = unusedIn(archive)};
    KILN_TRY(const Format* format, options.format ? options.format : formatForWriting(options.output));
    for (const auto& file : archive.files)
        pruning.bytesBefore += file.bytes.size();
    if (archive.files.size() != 1 || archive.format() != format->name ||
        archive.size() != archive.files[0].pipelineCount) {
        // This fails if the format cannot hold a pipeline that is dropped, which is no reason to stop.
        if (const Result<BakePlan> whole = planBake(project, options, job))
            pruning.bytesBefore = whole->encoded.size();
    }
    options.prune = true;
    KILN_TRY(pruning.plan, planBake(project, kept, options, job));
    pruning.removedComponents = removedComponents.get();
    pruning.bytesAfter = pruning.plan.encoded.size();
    return pruning;
}

} // namespace psokiln
