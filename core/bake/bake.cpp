#include "bake/bake.h"

#include "analysis/diff.h"
#include "model/combine.h"
#include "model/parallel.h"
#include "model/wording.h"

#include <fmt/format.h>

namespace psokiln {
namespace {

/// True if what was read back has the shaders and the derivable state that were meant.
bool hasSameEffect(const Archive& meant, const Pipeline& pipeline, const Archive& written, const Pipeline& stored)
{
    return std::ranges::none_of(diffFields(meant.state(pipeline), written.state(stored), Comparison::effect),
                                [](const FieldPair& pair) {
                                    return pso::kindOf(pair.to.slot) == ComponentKind::shader ||
                                           pso::isDerivable(PipelineKind::graphics, pair.to.slot);
                                });
}

tl::unexpected<Finding> misread(const BakePlan& plan, std::string_view problem)
{
    return fail(Code::cannotWrite,
                fmt::format("What was written for {} did not read back right, so it was discarded: {}",
                            fileName(plan.output), problem));
}

/// True if it is the plan's archive in every name, base and component, and not only in effect.
Result<bool> checkWritten(const BakePlan& plan, const Archive& written, Job& job)
{
    if (const auto damage = std::ranges::find_if(written.findings, isDamage, &Finding::code);
        damage != written.findings.end())
        return misread(plan, damage->message);
    const Archive& meant = *plan.archive;
    std::atomic<bool> isExact = written.size() == meant.size();
    std::vector<PipelineIndex> firstWrong(blockCount(meant.size()), noPipeline);
    KILN_CHECK(forEachBlock(meant.size(), "Comparing", job, [&](const Block& block) {
        for (auto i = static_cast<PipelineIndex>(block.first); i < block.end; ++i) {
            const Pipeline& pipeline = meant[i];
            // A name in a format with keys is unique only within a kind of pipeline.
            PipelineIndex stored =
                written.find(plan.encoded.storedNames.empty() ? pipeline.name : plan.encoded.storedNames[i], i);
            if (stored != noPipeline && written[stored].kind != pipeline.kind)
                stored = written.find(pipeline.name);
            const bool isSame = stored != noPipeline && sameComponents(meant, pipeline, written, written[stored]);
            if (!isSame && (stored == noPipeline || !hasSameEffect(meant, pipeline, written, written[stored])))
                firstWrong[block.number] = std::min(firstWrong[block.number], i);
            if (!isSame || written[stored].name != pipeline.name || written[stored].base != pipeline.base)
                isExact = false;
        }
    }));
    if (const auto wrong = std::ranges::min_element(firstWrong); wrong != firstWrong.end() && *wrong != noPipeline)
        return misread(plan, fmt::format("{} is missing or different.", meant[*wrong].name));
    return isExact.load();
}

/// As checkWritten() giving true, but without a second archive in memory.
Result<bool> skimsAsPlanned(const Archive& meant, const SourceFile& file, Job& job)
{
    const auto isAsMeant = [&](const Archive& holder, PipelineIndex index, const Pipeline& stored) {
        return index < meant.size() && stored.name == meant[index].name && stored.base == meant[index].base &&
               sameComponents(meant, meant[index], holder, stored);
    };
    return skimArchive(file, job, isAsMeant).map([&](const Skimmed& count) { return count == meant.size(); });
}

/// What the file holds, once that is shown to be what was planned.
Result<std::shared_ptr<const Archive>> readBack(const BakePlan& plan, const SharedBytes& bytes, Job& job)
{
    if (plan.encoded.isCopy) {
        pso::ByteReader written(bytes.view());
        const auto isNext = [&](const SharedBytes& piece) {
            return pso::sameBytes(written.take(piece.size()), piece.view());
        };
        if (!std::ranges::all_of(plan.encoded.pieces, isNext) || !written.finished())
            return misread(plan, "its bytes differ.");
        return plan.archive;
    }
    KILN_TRY(const bool isAsPlanned, skimsAsPlanned(*plan.archive, {plan.output, bytes}, job));
    if (isAsPlanned)
        return plan.archive;
    KILN_TRY(Archive written, readArchive({{plan.output, bytes}}, job));
    KILN_TRY(const bool isExact, checkWritten(plan, written, job));
    return isExact ? plan.archive : std::make_shared<const Archive>(std::move(written));
}

/// Nothing if the old file is no archive.
std::optional<ArchiveChanges> changesSince(const SourceFile& old, const Archive& written, Job& job)
{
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
    KILN_TRY(const SharedBytes old, readFile(plan.output));
    if (pso::sameBytes(old.view(), newBytes)) { // The backup of the last real change is worth more.
        report.previousSize = old.size();
        return {};
    }
    if (auto changes = changesSince({plan.output, old}, *report.written, job)) {
        report.previousSize = old.size();
        report.changes = std::move(*changes);
    }
    if (!plan.keepsBackup)
        return {};
    report.backup = backupPathOf(plan.output);
    return replaceFile(report.backup, std::array{old}, job);
}

std::pair<PipelineCounts, SharingTotals> countsOf(const Archive& archive)
{
    const Sharing sharing(archive);
    return {sharing.counts(), sharing.totals(ComponentKind::shader)};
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
    std::vector<bool> goes(archive.size());
    for (PipelineIndex i = 0; i < archive.size(); ++i)
        goes[i] = isLeftOut(i);
    includeVariants(archive, goes);
    BakePlan plan{.output = options.output, .format = format, .keepsBackup = options.keepsBackup};
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (goes[i])
            plan.leftOut.push_back(archive[i].name);
    }
    if (!options.skipDamaged &&
        (!plan.leftOut.empty() || std::ranges::any_of(archive.findings, isDamage, &Finding::code)))
        return tl::unexpected(damageRefusal(archive, std::move(plan.leftOut)));

    const auto kept = std::make_shared<Archive>(archive);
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

Result<BakeReport> commitBake(const BakePlan& plan, Job& job)
{
    BakeReport report{.output = plan.output,
                      .format = std::string(plan.format->name),
                      .leftOut = plan.leftOut,
                      .losses = plan.encoded.losses,
                      .target = plan.archive->target,
                      .machineCode = plan.target,
                      .shadersCompiled = plan.shadersCompiled};
    // Mostly the file holds exactly what was planned, and then this is done by the time that it is written.
    auto planned = alongside([&] { return countsOf(*plan.archive); });
    KILN_CHECK(replaceFile(plan.output, plan.encoded.pieces, job, [&](const SharedBytes& bytes) -> Result<> {
        KILN_TRY(report.written, readBack(plan, bytes, job));
        std::tie(report.pipelines, report.shaders) =
            report.written == plan.archive ? planned.get() : countsOf(*report.written);
        report.fileSize = bytes.size();
        return takeLeaveOfOldFile(plan, bytes.view(), report, job);
    }));
    for (PipelineIndex i = 0; i < plan.encoded.storedNames.size(); ++i) {
        if (const std::string& name = (*plan.archive)[i].name; name != plan.encoded.storedNames[i])
            report.storedNames.emplace(name, plan.encoded.storedNames[i]);
    }
    return report;
}

Result<BakeReport> bake(const Archive& archive, const BakeOptions& options, Job& job)
{
    KILN_TRY(const BakePlan plan, planBake(archive, options, job));
    return commitBake(plan, job);
}

} // namespace psokiln
