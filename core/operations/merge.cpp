#include "operations/merge.h"

#include "analysis/contents.h"
#include "bake/merge.h"
#include "base/wording.h"
#include "operations/info.h"
#include "query/answerable.h"
#include "query/query.h"
#include "report/findings.h"

namespace psokiln::operations {
namespace {

/// `counts` starts the report both before and after writing.
Proposal propose(const Report& counts, std::optional<BakePlan> planned)
{
    Proposal proposal{counts};
    proposal.report.set("output", nullptr);
    proposal.report.set("left_out", planned ? Json(planned->leftOut) : Json::array());
    proposal.report.set("not_kept", planned ? Json(planned->encoded.losses) : Json::array());
    if (!planned)
        return proposal;
    const auto plan = std::make_shared<BakePlan>(std::move(*planned));
    proposal.format = plan->format;
    proposal.report.foundSomething = !plan->leftOut.empty();
    proposal.report.say(namesSentence("Would leave out", plan->leftOut));
    for (const std::string& loss : plan->encoded.losses)
        proposal.report.say(loss);
    proposal.write = [counts, plan](const Path& output, Job& job) -> Result<Report> {
        plan->output = output;
        KILN_TRY(const BakeResult baked, commitBake(*plan, job));
        Report report = counts;
        describeBake(report, baked);
        report.set("output", toUtf8(baked.output));
        report.set("left_out", baked.leftOut);
        report.set("not_kept", baked.losses);
        return report;
    };
    return proposal;
}

} // namespace

Result<Proposal> merge(const std::vector<Path>& files, const MergeOptions& options, Job& job)
{
    using File = MergeCounts::File;
    KILN_TRY(MergePlan merger, planMerge(files, options.preference, options.access, options.bake, job));
    const auto sentence = [](const File& it) {
        return fmt::format("{} adds {} of its {}.", fileName(it.path), grouped(it.added),
                           counted(it.pipelines, "pipeline"));
    };
    Report report("Merge");
    TableOf table("files", merger.files);
    table.data("file", [](const File& it) { return toUtf8(it.path); }).data("pipelines", &File::pipelines);
    report.add(table.data("new", &File::added).shown("", sentence), forPeople | Form::json);
    report.say("{} in all: {} new to the first file, {} duplicate, {} conflicting{}.",
               counted(merger.total, "pipeline"), grouped(merger.added), grouped(merger.duplicates),
               grouped(merger.conflicts.size()),
               merger.conflicts.empty() ? "" : fmt::format(" ({})", listed(merger.conflicts, 8)));
    report.set("total", merger.total);
    report.set("new", merger.added);
    report.set("duplicate", merger.duplicates);
    report.set("conflicting", merger.conflicts.size());
    report.set("conflicts", merger.conflicts);
    if (const Result<> settled = requireSettled(merger.conflicts, options.preference); !settled) {
        report.complaints.push_back(fmt::format("{}\n{}", settled.error().message, settled.error().nextStep()));
        report.foundSomething = true;
    }
    return propose(report, std::move(merger.plan));
}

Result<Proposal> prune(const Project& project, const PruneOptions& options, Job& job)
{
    const Archive& archive = project.archive();
    KILN_TRY(auto kept, Query::select(archive, options.keep, Query::SharedWithExcluded::holds));
    if (kept.empty() && !options.keep.empty())
        return fail(Code::invalidRequest, "No pipeline matches \"{}\", so nothing would be left.", options.keep);
    if (options.dropsStale) {
        KILN_CHECK(requireAnswerable(archive, "stale"));
        if (std::erase_if(kept, [&](PipelineIndex each) { return archive[each].isStale(); }) > 0 && kept.empty())
            return fail(Code::invalidRequest, "Every pipeline that would be kept is stale, so nothing would be left.");
    }
    KILN_TRY(Pruning pruning, planPruning(project, kept, options.bake, job));
    const std::uint64_t saved = pruning.bytesBefore - std::min(pruning.bytesBefore, pruning.bytesAfter);
    Report report("Prune");
    report.say("Keeps {}, and drops {} and {}. {}That saves {} of {}.",
               counted(pruning.plan.archive->size(), "pipeline"), counted(pruning.removedPipelines, "pipeline"),
               counted(pruning.removedComponents, "component"),
               pruning.removedUnused.empty()
                   ? ""
                   : fmt::format("It drops what no pipeline used: {}. ", psokiln::describe(pruning.removedUnused)),
               byteSize(saved), byteSize(pruning.bytesBefore));
    report.set("kept", pruning.plan.archive->size());
    report.set("removed", pruning.removedPipelines);
    report.set("removed_components", pruning.removedComponents);
    report.set("removed_unused", unusedJson(pruning.removedUnused));
    report.set("bytes_before", pruning.bytesBefore);
    report.set("bytes_after", pruning.bytesAfter);
    report.set("bytes_saved", saved);
    return propose(report, std::move(pruning.plan));
}

} // namespace psokiln::operations
