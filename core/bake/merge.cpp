#include "bake/merge.h"

#include "analysis/query.h"
#include "formats/foz/foz.h"
#include "model/parallel.h"
#include "model/wording.h"

#include <fmt/format.h>
#include <set>

namespace psokiln {

Result<Merger> mergeFiles(std::vector<Path> paths, Preference preference, Access access, Job& job)
{
    const Path first = paths.front();
    if (preference == Preference::last)
        std::ranges::reverse(paths);
    KILN_TRY(Archive archive, openArchive(paths, access, job));

    Merger merger{std::move(archive)};
    std::set<std::string> conflicts;
    for (const Finding& finding : merger.archive.findings) {
        if (finding.code == Code::duplicateKey && finding.isAcrossFiles) {
            merger.duplicates -= !finding.pipelines.empty();
            conflicts.insert(finding.pipelines.empty() ? finding.actual : finding.pipelines.front());
        }
    }
    merger.conflicts.assign(conflicts.begin(), conflicts.end());
    for (const SourceFile& file : merger.archive.files)
        merger.duplicates += file.pipelineCount;
    merger.duplicates -= merger.archive.size();
    merger.added =
        merger.archive.size() - std::ranges::find(merger.archive.files, first, &SourceFile::path)->pipelineCount;
    return merger;
}

Result<> requireSettled(const Merger& merger, Preference preference)
{
    if (merger.conflicts.empty() || preference != Preference::neither)
        return {};
    return tl::unexpected(Finding{
        .code = Code::mergeConflict,
        .message = fmt::format("Nothing was written: the files disagree about {}.", listed(merger.conflicts, 10)),
        .pipelines = merger.conflicts});
}

Result<Pruning> planPruning(const Archive& archive, std::string_view keep, BakeOptions options, Job& job)
{
    KILN_TRY(const Query query, Query::parse(keep));
    std::vector<bool> stays(archive.size());
    std::vector<PipelineIndex> waiting = query.run(archive);
    if (waiting.size() == archive.size()) {
        stays.flip();
        waiting.clear();
    }
    while (!waiting.empty()) {
        const PipelineIndex index = waiting.back();
        waiting.pop_back();
        if (index == noPipeline || stays[index])
            continue;
        stays[index] = true;
        waiting.push_back(archive[index].base);
        std::ranges::copy(foz::librariesOf(archive, archive[index]), std::back_inserter(waiting));
    }
    Archive kept = archive;
    kept.removeIf([&](PipelineIndex index) { return !stays[index]; });
    if (kept.size() == 0 && !keep.empty())
        return fail(Code::invalidRequest, fmt::format("No pipeline matches \"{}\", so nothing would be left.", keep));
    for (ComponentIndex i = 0; i < kept.components.size(); ++i)
        kept.components[i].isLoose = false;

    auto removedComponents =
        alongside([&] { return Sharing(archive).totals().unique - Sharing(kept).totals().unique; });
    Pruning pruning{.removedPipelines = archive.size() - kept.size()};
    KILN_TRY(const Format* format, options.format ? options.format : formatForWriting(options.output));
    if (archive.files.size() == 1 && archive.format() == format->name &&
        archive.size() == archive.files[0].pipelineCount) {
        pruning.bytesBefore = archive.files[0].bytes.size();
    } else {
        KILN_TRY(const BakePlan whole, planBake(archive, options, job));
        pruning.bytesBefore = whole.encoded.size();
    }
    options.prune = true;
    KILN_TRY(pruning.plan, planBake(kept, options, job));
    pruning.removedComponents = removedComponents.get();
    pruning.bytesAfter = pruning.plan.encoded.size();
    return pruning;
}

} // namespace psokiln
