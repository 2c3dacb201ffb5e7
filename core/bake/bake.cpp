#include "bake/bake.h"

#include "model/combine.h"
#include "model/wording.h"

#include <fmt/format.h>

namespace psokiln {
namespace {

/// True if what was read back has the shaders and the derivable state that were meant.
bool cameOutRight(const Archive& meant, const Pipeline& pipeline, const Archive& written, const Pipeline& stored)
{
    if (sameComponents(meant, pipeline, written, stored))
        return true;
    return std::ranges::none_of(diffFields(meant.state(pipeline), written.state(stored), Comparison::effect),
                                [](const FieldPair& pair) {
                                    return pso::kindOf(pair.to.slot) == ComponentKind::shader ||
                                           pso::isDerivable(PipelineKind::graphics, pair.to.slot);
                                });
}

Result<> checkWritten(const BakePlan& plan, const Archive& written)
{
    const auto refuse = [&](std::string_view problem) {
        return fail(Code::cannotWrite,
                    fmt::format("What was written for {} did not read back right, so it was discarded: {}",
                                fileName(plan.output), problem));
    };
    if (const auto damage = std::ranges::find_if(written.findings, isDamage, &Finding::code);
        damage != written.findings.end())
        return refuse(damage->message);
    for (PipelineIndex i = 0; i < plan.archive->size(); ++i) {
        const Pipeline& pipeline = (*plan.archive)[i];
        // A name in a format with keys is unique only within a kind of pipeline.
        PipelineIndex stored = written.find(plan.encoded.storedNames[i]);
        if (stored != noPipeline && written[stored].kind != pipeline.kind)
            stored = written.find(pipeline.name);
        if (stored == noPipeline || !cameOutRight(*plan.archive, pipeline, written, written[stored]))
            return refuse(fmt::format("{} is missing or different.", pipeline.name));
    }
    return {};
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
    BakePlan plan{.output = options.output};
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
                      .leftOut = plan.leftOut,
                      .losses = plan.encoded.losses,
                      .target = plan.archive->target,
                      .machineCode = plan.target,
                      .shadersCompiled = plan.shadersCompiled};
    KILN_CHECK(replaceFile(plan.output, plan.encoded.pieces, job, [&](const SharedBytes& bytes) -> Result<> {
        KILN_TRY(const Archive written, readArchive({{plan.output, bytes}}, job));
        KILN_CHECK(checkWritten(plan, written));
        const Sharing sharing(written);
        report.format = written.format();
        report.fileSize = bytes.size();
        report.pipelines = sharing.counts();
        report.shaders = sharing.totals(ComponentKind::shader);
        const auto previous = openArchive(std::array{plan.output}, Access::copy, job);
        if (previous)
            report.previousSize = previous->files[0].bytes.size();
        report.changes = previous ? changesBetween(*previous, written) : changesBetween(Archive(), written);
        return {};
    }));
    for (PipelineIndex i = 0; i < plan.archive->size(); ++i) {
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
