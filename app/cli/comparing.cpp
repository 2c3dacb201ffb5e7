#include "base/wording.h"
#include "formats/reading.h"
#include "plumbing.h"
#include "report/comparison_report.h"
#include "report/csv_report.h"
#include "report/gpu_report.h"
#include "report/json_report.h"
#include "report/miss_report.h"
#include "report/text_report.h"
#include "state/family.h"

namespace psokiln::cli {
namespace {

Outcome diffPipelines(const Archive& archive, const Archive& other, const Arguments& arguments, Comparison comparison)
{
    KILN_TRY(const Pipeline* from, pipelineNamed(archive, arguments.names[0]));
    KILN_TRY(const Pipeline* to, pipelineNamed(other, arguments.names[1]));
    if (!from->isReadable || !to->isReadable)
        return fail(Code::invalidRequest, describeDerivability(*from, *to));
    const auto differences = diffFields(archive.state(*from), other.state(*to), comparison);
    report(arguments, {.json = [&] { return json::diff(*from, *to, differences); },
                       .text = [&] { return text::diff(*from, *to, differences); },
                       .csv = [&] { return csv::diff(*to, differences); }});
    return differences.empty() ? fine : foundSomething;
}

Outcome diffCaches(const Archive& from, const Archive& to, const Arguments& arguments)
{
    KILN_TRY(const CacheComparison comparison, compareCaches(from, to));
    report(arguments, {.json = [&] { return json::diff(comparison); },
                       .text = [&] { return comparison.text(); },
                       .csv = [&] { return csv::diff(comparison); }});
    return std::max({noteErrors(from), noteErrors(to), comparison.mismatches.empty() ? fine : foundSomething});
}

Result<> requireOutput(const Arguments& arguments)
{
    if (arguments.output.empty() && !arguments.dryRun)
        return fail(Code::invalidRequest, "Say where to write with -o FILE, or only look with --dry-run.");
    return {};
}

} // namespace

ExitCode diff(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        if (arguments.names.empty() == arguments.source.empty())
            return fail(Code::invalidRequest, "Give either a second archive, or --pipelines NAME NAME.");
        const Comparison comparison = arguments.exact ? Comparison::exact : Comparison::effect;
        KILN_TRY(const Project from, open(arguments.files, job));
        if (arguments.source.empty())
            return diffPipelines(from.archive(), from.archive(), arguments, comparison);

        KILN_TRY(const Project to, open({arguments.source}, job));
        if (isOnlyCaches(from.archive()) || isOnlyCaches(to.archive()))
            return diffCaches(from.archive(), to.archive(), arguments);
        KILN_TRY(const ArchiveDiff changes, diffArchives(from.archive(), to.archive(), comparison, job));
        report(arguments, {.json = [&] { return json::diff(from.archive(), to.archive(), changes); },
                           .text = [&] { return text::diff(from.archive(), to.archive(), changes); },
                           .csv = [&] { return csv::diff(from.archive(), to.archive(), changes); }});
        return std::max(
            {noteErrors(from.archive()), noteErrors(to.archive()), changes.empty() ? fine : foundSomething});
    });
}

ExitCode nearest(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project capture, open(arguments.files, job));
        KILN_TRY(const Project shipped, open({arguments.source}, job));
        if (arguments.name.empty()) {
            KILN_TRY(const Coverage coverage, coverageOf(shipped.archive(), capture.archive(), job));
            report(arguments, {.json = [&] { return json::coverage(shipped.archive(), capture.archive(), coverage); },
                               .text = [&] { return text::coverage(shipped.archive(), capture.archive(), coverage); },
                               .csv = [&] { return csv::coverage(shipped.archive(), capture.archive(), coverage); }});
            return std::max(noteErrors(shipped.archive()),
                            coverage.counts[Verdict::covered] == coverage.closest.size() ? fine : foundSomething);
        }
        KILN_TRY(const Pipeline* wanted, pipelineNamed(capture.archive(), arguments.name));
        if (!wanted->isReadable)
            return fail(Code::damagedInput, wanted->name + " is damaged, so there is nothing to look for.");
        const auto neighbours = psokiln::nearest(shipped.archive(), capture.archive(), *wanted, arguments.count);
        report(arguments, {.json = [&] { return json::nearest(shipped.archive(), neighbours); },
                           .text = [&] { return text::nearest(shipped.archive(), neighbours); },
                           .csv = [&] { return csv::nearest(shipped.archive(), neighbours); }});
        return noteErrors(shipped.archive());
    });
}

ExitCode misses(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const auto logged, readMissLog(toPath(arguments.log), job));
        KILN_TRY(const Project recorded, open(arguments.files, job));
        std::optional<Project> shipped;
        if (!arguments.source.empty()) {
            KILN_TRY(shipped, open({arguments.source}, job));
        }
        const Archive* bundle = shipped ? &shipped->archive() : nullptr;
        KILN_TRY(const auto found, explainMisses(logged, recorded.archive(), bundle, job));
        report(arguments, {.json = [&] { return json::misses(found, recorded.archive(), bundle); },
                           .text = [&] { return text::misses(found, recorded.archive(), bundle); }});
        return std::max(noteErrors(recorded.archive()),
                        std::ranges::all_of(found, &LoggedMiss::wasPrecached, &Miss::logged) ? fine : foundSomething);
    });
}

ExitCode merge(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_CHECK(requireOutput(arguments));
        const Preference preference = preferenceOf(arguments);
        auto& merger = neverFreed<MergePlan>();
        KILN_TRY(merger,
                 planMerge(pathsOf(arguments.files), preference, mapIfReplaceable, bakeOptionsOf(arguments), job));
        const std::vector<std::string> leftOut = merger.plan ? merger.plan->leftOut : std::vector<std::string>();
        std::optional<BakeReport> baked;
        if (merger.plan && !arguments.dryRun) {
            KILN_TRY(baked, commitBake(*merger.plan, job));
        }
        const Result<> settled = requireSettled(merger.conflicts, preference);
        if (!settled)
            complain(settled.error());
        report(arguments, {.json = [&] { return json::merger(merger, baked ? &*baked : nullptr); },
                           .text =
                               [&] {
                                   return text::summary(merger) + '\n' +
                                          (baked             ? text::bake(*baked)
                                           : leftOut.empty() ? ""
                                                             : "Would leave out " + listed(leftOut) + ".\n");
                               }});
        return !settled || !leftOut.empty() ? foundSomething : fine;
    });
}

ExitCode prune(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_CHECK(requireOutput(arguments));
        KILN_TRY(const Project project, openToBake(arguments, job));
        const std::string keep = (arguments.dropStale ? "stale=false " : "") + arguments.where.value_or("");
        KILN_TRY(const Pruning pruning, planPruning(project, keep, bakeOptionsOf(arguments), job));
        std::optional<BakeReport> baked;
        if (!arguments.dryRun) {
            KILN_TRY(baked, commitBake(pruning.plan, job));
        }
        report(arguments, {.json = [&] { return json::pruning(pruning, baked ? &*baked : nullptr); },
                           .text =
                               [&] {
                                   return text::summary(pruning) + '\n' +
                                          (baked ? text::bake(*baked) : "Nothing was written.\n");
                               }});
        return pruning.plan.leftOut.empty() ? fine : foundSomething;
    });
}

} // namespace psokiln::cli
