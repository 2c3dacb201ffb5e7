#include "bake/bake.h"

#include "bake/originals.h"
#include "bake/read_back.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "device/replay.h"
#include "formats/reading.h"
#include "model/combine.h"

#include <QFileInfo>

#include <set>

namespace psokiln {
namespace {

/// Nothing if the old file is no archive.
std::optional<ArchiveChanges> changesSince(const SourceFile& old, const Archive& written, Job& job)
{
    ChangeTally tally(written);
    return scanArchive({{old}, tally.sink(), &written}, job) ? std::optional(tally.changes()) : std::nullopt;
}

Output outputOf(const BakePlan& plan)
{
    return {plan.output, FileKind::archive, plan.keepsBackup};
}

enum class Change : std::uint8_t { none, newBytes };

/// Notes what changes against the file that is about to be replaced.
Result<Change> compareWithOld(const BakePlan& plan, StagedFile& file, Bytes newBytes, BakeResult& report, Job& job)
{
    KILN_TRY(const auto old, file.oldContent(job));
    if (!old)
        return Change::newBytes;
    const bool isSame = pso::sameBytes(old->view(), newBytes);
    if (auto changes = isSame ? ArchiveChanges() : changesSince({plan.output, *old}, *report.written, job)) {
        report.previousSize = old->size();
        report.changes = std::move(*changes);
    }
    return isSame ? Change::none : Change::newBytes;
}

Result<> keepOriginals(const BakePlan& plan, BakeResult& report, Job& job)
{
    const Path backup = backupPathOf(plan.output);
    if (plan.keepsBackup && FileStamp::of(plan.output) && FileStamp::of(backup) && !originOf(backup) &&
        !QFileInfo(backup).isSymbolicLink()) {
        KILN_TRY(report.originals.emplace_back(), keepOriginal(backup, plan.output, job));
    }
    KILN_TRY(const Displacement displaced, displacementBy(plan, job));
    if (displaced.needsCopy) {
        KILN_TRY(report.originals.emplace_back(), keepOriginal(plan.output, plan.output, job));
    }
    if (!displaced.pipelines.empty())
        report.warnings.push_back(fmt::format("This removes or changes {} that something else had put into {}: {}.",
                                              counted(displaced.pipelines.size(), "pipeline"), fileName(plan.output),
                                              listed(displaced.pipelines)));
    return {};
}

Result<> replaceOutput(const BakePlan& plan, StagedFile& file, Change change, BakeResult& report, Job& job)
{
    // Copying a capture does not make it ours.
    const bool staysOriginal =
        change == Change::none && !originOf(plan.output) && (plan.readsOutput() || !plan.format->isNative);
    if (change == Change::newBytes)
        KILN_CHECK(keepOriginals(plan, report, job));
    KILN_TRY(report.backup, file.commit(job));
    report.version = *job.files().find(plan.output);
    if (!staysOriginal)
        noteOrigin(plan.output, plan.origin());
    noteOrigin(report.backup, plan.origin());
    return {};
}

/// Where a format names pipelines by their content, equal ones are stored once.
void listMergedPipelines(const Archive& archive, Encoded& encoded)
{
    std::map<PipelineIndex, std::string_view> inOrder;
    for (const auto& [id, name] : encoded.names)
        inOrder.emplace(archive.find(id), name);
    std::set<std::pair<std::string_view, PipelineKind>> stored;
    std::vector<std::string> merged;
    for (const auto& [index, name] : inOrder) {
        const PipelineIndex namesake = archive.find(name);
        if (!stored.emplace(name, archive[index].kind).second ||
            (namesake != noPipeline && !inOrder.contains(namesake) && archive[namesake].kind == archive[index].kind))
            merged.push_back(archive[index].name);
    }
    if (!merged.empty())
        encoded.losses.push_back(fmt::format("{} equal to another, and merged with it: {}.",
                                             counted(merged.size(), "pipeline is", "pipelines are"), listed(merged)));
}

/// The usual advice is a .psoa, which needs shader code.
Error withAdviceOnFormat(Error error, const Archive& archive)
{
    const auto lacksCode = [](const Pipeline& it) { return !traits(it.api).hasShaderCode(); };
    if (error.code == Code::cannotConvert && error.advice.empty() &&
        std::ranges::any_of(archive.pipelines(), lacksCode))
        error.advice = usualFormatOf(archive).isNative
                           ? "Bake each engine's files on their own, to their own format."
                           : fmt::format("Write it as {}.", usualFormatOf(archive).extension);
    return error;
}

std::vector<std::string> messagesOf(const Archive& archive, std::initializer_list<Code> codes)
{
    std::vector<std::string> messages;
    for (const Finding& finding : archive.findings) {
        if (std::ranges::count(codes, finding.code))
            messages.push_back(finding.message);
    }
    return messages;
}

using Counts = std::pair<PipelineCounts, SharingTotals>;

Counts countsOf(const Archive& archive)
{
    const Sharing sharing(archive, Sharing::Users::counted);
    return {sharing.counts(), sharing.totals(ComponentKind::shader)};
}

/// Bakes this GPU's cache if that is asked for, and warns of those that the pipelines have left behind.
Result<> updateDriverCaches(Archive& archive, const BakeOptions& options, BakePlan& plan, Job& job)
{
    if (!archive.driverCaches.empty() && archive.target != pso::bytecodeTarget)
        plan.notes.emplace_back("The driver's cache is left out: it serves only bytecode.");
    if (options.driverCaches == CacheChoice::drop || archive.target != pso::bytecodeTarget)
        archive.driverCaches.clear();
    if (options.driverCaches == CacheChoice::bake) {
        if (!plan.format->isNative || archive.target != pso::bytecodeTarget)
            return fail(Code::invalidRequest, "A driver's cache goes only into a .psoa for the target bytecode.");
        KILN_TRY(const Replay created, bakeDriverCache(archive, options.engineSettings, job));
        const pso::DriverCache& cache = archive.driverCaches.back();
        plan.notes.push_back(fmt::format("It holds the driver's cache for {}, with {}: {}.", cache.driver.describeGpu(),
                                         cache.driver.version, byteSize(cache.data.size())));
        if (constexpr std::size_t onlyHeader = 64; cache.data.size() < onlyHeader)
            plan.warnings.emplace_back("This driver keeps nothing in its cache, so every pipeline will still compile.");
        for (const Finding& failure : created.findings(archive))
            plan.warnings.push_back(fmt::format("The cache lacks {}. {}", listed(failure.pipelines), failure.message));
    }
    const std::uint64_t sum = archive.driverCaches.empty() ? 0 : pipelineSumOf(archive);
    for (const pso::DriverCache& cache : archive.driverCaches) {
        if (const Finding stale = staleCacheFinding(cache); cache.pipelineSum != sum && plan.format->isNative)
            plan.warnings.push_back(fmt::format("{} {}", stale.message, stale.nextStep()));
    }
    return {};
}

Error damageRefusal(const Archive& archive, std::vector<std::string> unusable)
{
    const auto cause = std::ranges::find(archive.findings, Severity::error, &Finding::severity);
    std::string message = unusable.empty() ? "The input is damaged, and a bake would hide that."
                                           : fmt::format("{} cannot be baked: {}.",
                                                         counted(unusable.size(), "damaged or incomplete pipeline"),
                                                         listed(unusable, 10));
    if (cause != archive.findings.end())
        message += ' ' + cause->message;
    return {.code = Code::damagedInput, .message = std::move(message), .affected = std::move(unusable)};
}

} // namespace

std::string BakePlan::origin() const
{
    return originOf(inputs, output) + (hasOwnEdits ? "\nwith edits" : "");
}

bool BakePlan::readsOutput() const
{
    return std::ranges::any_of(archive->files, [this](const SourceFile& it) { return isSameFile(it.path, output); });
}

Result<> checkBakeOutput(const BakePlan& plan, const Job& job)
{
    if (const Format* named = formatForWriting(plan.output).value_or(plan.format); named != plan.format)
        return fail(Code::invalidRequest,
                    "The result is a {0} file, so it cannot be named {1}. Write it as {0}, and then bake "
                    "that to {2}.",
                    plan.format->extension, fileName(plan.output), named->extension);
    if (plan.format->checkNeighbours)
        KILN_CHECK(plan.format->checkNeighbours(plan.output));
    return checkOutput(outputOf(plan), job);
}

Result<BakePlan> planBake(const Archive& archive, const BakeOptions& options, Job& job)
{
    KILN_CHECK(requireWriter(archive));
    KILN_TRY(const Format* format, options.format ? options.format : formatForWriting(options.output));

    const auto isLeftOut = [&](PipelineIndex i) {
        return archive[i].status == Status::damaged || (archive[i].status == Status::incomplete && !format->spansFiles);
    };
    BakePlan plan{.output = options.output,
                  .format = format,
                  .keepsBackup = options.keepsBackup,
                  .hasOwnEdits = options.hasOwnEdits,
                  .inputs = job.files(),
                  .warnings = messagesOf(archive, {Code::unmatchedEntry, Code::unfitBase}),
                  .notes = messagesOf(archive, {Code::newerShader, Code::skippedFile})};
    if (!plan.output.empty())
        KILN_CHECK(checkBakeOutput(plan, job));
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
    KILN_CHECK(updateDriverCaches(*kept, options, plan, job));
    KILN_TRY(plan.encoded, format->write(*kept, {options.compress, options.prune}, job).map_error([&](Error error) {
        return withAdviceOnFormat(std::move(error), archive);
    }));
    listMergedPipelines(*kept, plan.encoded);
    if (archive.capabilities().hasDefines && !format->isNative)
        plan.encoded.losses.emplace_back("Keywords are left out.");
    if (archive.format() != format->name)
        plan.encoded.losses.insert(plan.encoded.losses.end(), archive.onlyInItsFormat.begin(),
                                   archive.onlyInItsFormat.end());
    plan.archive = kept;
    return plan;
}

Result<BakeResult> commitBake(const BakePlan& plan, Job& job)
{
    job.files().add(plan.inputs);
    KILN_CHECK(checkBakeOutput(plan, job));
    SideTask planned([&] { return countsOf(*plan.archive); }); // Mostly the file holds exactly that.
    KILN_TRY(StagedFile file, StagedFile::write(outputOf(plan), plan.encoded.pieces, job));
    BakeResult report{.output = plan.output,
                      .format = std::string(plan.format->name),
                      .leftOut = plan.leftOut,
                      .losses = plan.encoded.losses,
                      .warnings = plan.warnings,
                      .notes = plan.notes,
                      .target = plan.archive->target,
                      .machineCode = plan.target,
                      .shadersCompiled = plan.shadersCompiled};
    Change change = Change::newBytes;
    { // Lets go of the mapping before the rename.
        KILN_TRY(const SharedBytes bytes, file.readBack());
        KILN_TRY(report.written, readBack(plan, bytes, job));
        std::tie(report.pipelines, report.shaders) =
            report.written == plan.archive ? planned.get() : countsOf(*report.written);
        report.fileSize = bytes.size();
        KILN_TRY(change, compareWithOld(plan, file, bytes.view(), report, job));
    }
    KILN_CHECK(checkBakeOutput(plan, job));
    KILN_CHECK(replaceOutput(plan, file, change, report, job));
    report.names = plan.encoded.names;
    return report;
}

Result<BakeResult> bake(const Archive& archive, const BakeOptions& options, Job& job)
{
    KILN_TRY(const BakePlan plan, planBake(archive, options, job));
    return commitBake(plan, job);
}

} // namespace psokiln
