#include "bake/bake.h"

#include "bake/read_back.h"
#include "model/combine.h"
#include "model/parallel.h"
#include "model/wording.h"

#include <fmt/format.h>

namespace psokiln {
namespace {

/// Nothing if the old file is no archive.
std::optional<ArchiveChanges> changesSince(const SourceFile& old, const std::optional<KnownFile>& known,
                                           const Archive& written, Job& job)
{
    if (known && known->id == pso::contentId(old.bytes.view()))
        return changesBetween(*known->archive, written);
    ChangeTally tally(written);
    const auto meet = [&](const Archive& holder, PipelineIndex index, const Pipeline& pipeline) {
        tally.meet(holder, index, pipeline);
        return true;
    };
    if (skimArchive(old, job, meet).value_or(Skimmed()))
        return tally.changes();
    const auto previous = readArchive({old}, job);
    return previous ? std::optional(changesBetween(*previous, written)) : std::nullopt;
}

/// Notes what changes against the file that is about to be replaced, and keeps that file.
Result<> takeLeaveOfOldFile(const BakePlan& plan, Bytes newBytes, BakeReport& report, Job& job)
{
    if (std::error_code ignored; !std::filesystem::exists(plan.output, ignored))
        return {};
    KILN_TRY(const SharedBytes old, readFile(plan.output, Access::copy, job));
    if (pso::sameBytes(old.view(), newBytes)) { // The backup of the last real change is worth more.
        report.previousSize = old.size();
        return {};
    }
    if (auto changes = changesSince({plan.output, old}, plan.previous, *report.written, job)) {
        report.previousSize = old.size();
        report.changes = std::move(*changes);
    }
    if (!plan.keepsBackup)
        return {};
    report.backup = backupPathOf(plan.output);
    return replaceFile(report.backup, std::array{old}, job);
}

using Counts = std::pair<PipelineCounts, SharingTotals>;

Counts countsOf(const Archive& archive)
{
    const Sharing sharing(archive, Sharing::Users::counted);
    return {sharing.counts(), sharing.totals(ComponentKind::shader)};
}

/// `planned`, if it is valid, counts the plan's archive.
Result<BakeReport> checkAndCommit(const BakePlan& plan, StagedFile& file, std::future<Counts> planned, Job& job)
{
    BakeReport report{.output = plan.output,
                      .format = std::string(plan.format->name),
                      .leftOut = plan.leftOut,
                      .losses = plan.encoded.losses,
                      .target = plan.archive->target,
                      .machineCode = plan.target,
                      .shadersCompiled = plan.shadersCompiled};
    { // Lets go of the mapping before the rename.
        KILN_TRY(const SharedBytes bytes, file.readBack());
        KILN_TRY(report.written, readBack(plan, bytes, job));
        std::tie(report.pipelines, report.shaders) =
            planned.valid() && report.written == plan.archive ? planned.get() : countsOf(*report.written);
        report.fileSize = bytes.size();
        if (plan.previous && (plan.encoded.isCopy || plan.encoded.excerpt))
            report.known = {pso::contentId(bytes.view()), report.written};
        KILN_CHECK(takeLeaveOfOldFile(plan, bytes.view(), report, job));
    }
    KILN_CHECK(file.commit(job));
    for (const auto& [index, name] : plan.encoded.storedNames)
        report.storedNames.emplace((*plan.archive)[index].name, name);
    return report;
}

Finding damageRefusal(const Archive& archive, std::vector<std::string> unusable)
{
    const auto cause = std::ranges::find(archive.findings, Severity::error, &Finding::severity);
    std::string message = unusable.empty() ? "The input is damaged, and a bake would hide that."
                                           : fmt::format("{} cannot be baked: {}.",
                                                         counted(unusable.size(), "damaged or incomplete pipeline"),
                                                         listed(unusable, 10));
    if (cause != archive.findings.end())
        message += ' ' + cause->message;
    return {.code = Code::damagedInput, .message = std::move(message), .pipelines = std::move(unusable)};
}

} // namespace

Path backupPathOf(const Path& output)
{
    return Path(output) += ".bak";
}

Result<BakePlan> planBake(const Archive& archive, const BakeOptions& options, Job& job)
{
    KILN_TRY(const Format* format, options.format ? options.format : formatForWriting(options.output));

    const auto isLeftOut = [&](PipelineIndex i) {
        return archive[i].status == Status::damaged || (archive[i].status == Status::incomplete && !format->spansFiles);
    };
    BakePlan plan{
        .output = options.output, .format = format, .keepsBackup = options.keepsBackup, .previous = options.previous};
    std::vector<bool> goes(archive.size());
    if (anyInParallel(archive.size(), isLeftOut)) {
        for (PipelineIndex i = 0; i < archive.size(); ++i)
            goes[i] = isLeftOut(i);
        includeVariants(archive, goes);
        for (PipelineIndex i = 0; i < archive.size(); ++i) {
            if (goes[i])
                plan.leftOut.push_back(archive[i].name);
        }
    }
    if (!options.skipDamaged && (!plan.leftOut.empty() || anyDamage(archive.findings)))
        return tl::unexpected(damageRefusal(archive, std::move(plan.leftOut)));

    const auto kept = std::make_shared<Archive>(archive);
    if (!plan.leftOut.empty())
        kept->removeIf([&](PipelineIndex i) { return goes[i]; });
    KILN_TRY(plan.target, retarget(*kept, options.target, job));
    for (PipelineIndex i = 0; i < archive.size() && !plan.target.failures.empty(); ++i) {
        if (!goes[i] && kept->find(archive[i].name) == noPipeline)
            plan.leftOut.push_back(archive[i].name);
    }
    KILN_TRY(plan.encoded, format->write(*kept, {options.output, options.compress, options.prune}, job));
    if (archive.format() != format->name)
        plan.encoded.losses.insert(plan.encoded.losses.end(), archive.onlyInItsFormat.begin(),
                                   archive.onlyInItsFormat.end());
    plan.archive = kept;
    return plan;
}

Result<StagedFile> stageBake(const Path& output, const Encoded& encoded, Job& job)
{
    KILN_TRY(StagedFile file, StagedFile::write(output, encoded.pieces, job));
    KILN_CHECK(checkCopied(output, encoded, file));
    return file;
}

Result<BakeReport> commitBake(const BakePlan& plan, Job& job)
{
    // Mostly the file holds exactly what was planned, and then this is done by the time that it is written.
    auto planned = plan.encoded.excerpt ? std::future<Counts>() : alongside([&] { return countsOf(*plan.archive); });
    KILN_TRY(StagedFile file, stageBake(plan.output, plan.encoded, job));
    return checkAndCommit(plan, file, std::move(planned), job);
}

Result<BakeReport> commitBake(const BakePlan& plan, StagedFile& file, Job& job)
{
    return checkAndCommit(plan, file, {}, job);
}

Result<BakeReport> bake(const Archive& archive, const BakeOptions& options, Job& job)
{
    KILN_TRY(const BakePlan plan, planBake(archive, options, job));
    return commitBake(plan, job);
}

} // namespace psokiln
