#include "bake/repair.h"

#include "base/wording.h"
#include "formats/reading.h"

namespace psokiln {
namespace {

/// True if `copy` equals the damaged file everywhere but in its damage, and that leaves enough to go by.
bool isSameFileUndamaged(const Archive& damaged, const Archive& donor)
{
    if (donor.files.size() != 1 || anyDamage(donor.findings))
        return false;
    const Bytes bytes = damaged.files[0].bytes.view();
    const Bytes copy = donor.files[0].bytes.view();
    std::vector<Place> damage;
    bool isCut = false;
    for (const Finding& finding : damaged.findings) {
        if (isDamage(finding.code) && finding.place)
            damage.push_back(*finding.place);
        // Damage that runs to the end may hide a cut.
        isCut = isCut || (finding.place && finding.place->end() == bytes.size());
    }
    if (copy.size() != bytes.size() && !(isCut && copy.size() > bytes.size()))
        return false;
    std::ranges::sort(damage, {}, &Place::offset);
    damage.push_back({bytes.size(), 0});

    constexpr std::uint64_t leastEvidence = 256;
    std::uint64_t compared = 0;
    std::uint64_t position = 0;
    for (const Place& place : damage) {
        if (place.offset > position) {
            if (!pso::sameBytes(bytes.subspan(position, place.offset - position),
                                copy.subspan(position, place.offset - position)))
                return false;
            compared += place.offset - position;
        }
        position = std::max(position, place.end());
    }
    return compared >= leastEvidence;
}

/// A wrong key is only a warning when a file is read, but a repair cannot call that record sound.
bool needsRepair(const Finding& finding)
{
    return finding.severity() == Severity::error || finding.code == Code::keyMismatch;
}

class Repair {
public:
    Repair(Archive archive, const Archive* donor, Job& job) : m_archive(std::move(archive)), m_donor(donor), m_job(job)
    {
    }

    Result<RepairPlan> run()
    {
        const Archive before = m_archive;
        KILN_CHECK(applyProved());
        if (m_donor && anyDamage(m_archive.findings) && isSameFileUndamaged(m_archive, *m_donor)) {
            m_plan.steps.push_back(
                fmt::format("{} is the same file without the damage, so the damaged bytes are taken from it.",
                            m_donor->files[0].name()));
            KILN_CHECK(reread(m_donor->files[0].bytes));
        }
        const auto cut = std::ranges::find(m_archive.findings, Code::cutTail, &Finding::code);
        const bool hasUnknownEnd = cut != m_archive.findings.end() && format().spansFiles; // It lists no contents.
        if (m_donor)
            KILN_CHECK(borrow());
        if (hasUnknownEnd && !std::ranges::count(m_archive.findings, Code::cutTail, &Finding::code))
            m_plan.unrepaired.push_back(
                {Code::cutTail, "The file was cut short, and nothing says which records followed the cut."});

        m_plan.pieces = {m_archive.files[0].bytes};
        if (anyDamage(m_archive.findings) || (!format().spansFiles && anyErrors(m_archive.findings))) {
            if (m_archive.size() == 0)
                return fail(Code::invalidRequest, "No pipeline can be recovered from {}. {}", m_archive.files[0].name(),
                            m_archive.findings[0].message);
            KILN_TRY(BakePlan rest, planBake(m_archive, {.skipDamaged = true, .format = &format()}, m_job));
            m_plan.pieces = std::move(rest.encoded.pieces);
            m_plan.lost = std::move(rest.leftOut);
        }
        std::ranges::copy_if(m_archive.findings, std::back_inserter(m_plan.unrepaired), needsRepair);
        for (const Pipeline& pipeline : m_archive.pipelines()) { // Damage may have hidden even its name.
            const PipelineIndex earlier = before.find(pipeline.name);
            if (isUsable(pipeline.status) && (earlier == noPipeline || !isUsable(before[earlier].status)))
                m_plan.repaired.push_back(pipeline.name);
        }
        m_plan.damaged = m_archive.files[0].path;
        m_plan.format = &format();
        m_plan.inputs = m_job.files();
        return std::move(m_plan);
    }

private:
    const Format& format() const { return *formatNamed(m_archive.format()); }

    /// Every change is judged by reading the result afresh.
    Result<> reread(SharedBytes bytes)
    {
        KILN_TRY(m_archive, readArchive({{m_archive.files[0].path, std::move(bytes)}}, m_job));
        return {};
    }

    /// One correction can uncover another: a mended row shows where its component is.
    Result<> applyProved()
    {
        constexpr int mostRounds = 4;
        for (int round = 0; round < mostRounds; ++round) {
            std::vector<Patch> patches;
            for (const Finding& finding : m_archive.findings) {
                patches.insert(patches.end(), finding.patches.begin(), finding.patches.end());
                if (finding.isRepairable())
                    m_plan.steps.push_back(finding.message);
            }
            if (patches.empty())
                break;
            KILN_CHECK(reread(SharedBytes(patched(m_archive.files[0].bytes.view(), std::move(patches)))));
        }
        return {};
    }

    Result<> borrow()
    {
        // Records that are restored may name others that were lost with them.
        constexpr int mostRounds = 4;
        for (int round = 0;
             round < mostRounds && format().borrow && std::ranges::any_of(m_archive.findings, needsRepair); ++round) {
            std::vector<Patch> patches = format().borrow(m_archive, *m_donor);
            if (patches.empty())
                break;
            std::uint64_t size = 0;
            for (const Patch& patch : patches)
                size += patch.bytes.size();
            m_plan.steps.push_back(fmt::format(
                "{} of damaged or missing components are taken from the good source, which holds the same ones.",
                byteSize(size)));
            KILN_CHECK(reread(SharedBytes(patched(m_archive.files[0].bytes.view(), std::move(patches)))));
            KILN_CHECK(applyProved());
        }
        return {};
    }

    Archive m_archive;
    const Archive* m_donor;
    Job& m_job;
    RepairPlan m_plan;
};

BakePlan asBake(const RepairPlan& plan, const Output& output)
{
    return {.output = output.path,
            .format = plan.format,
            .keepsBackup = output.keepsBackup,
            .inputs = plan.inputs,
            .encoded = {plan.pieces}};
}

} // namespace

Result<RepairPlan> planRepair(const SourceFile& damaged, const Archive* donor, Job& job)
{
    KILN_TRY(Archive archive, readArchive({damaged}, job));
    KILN_CHECK(requireWriter(archive));
    return Repair(std::move(archive), donor, job).run();
}

Result<> checkRepairOutput(const RepairPlan& plan, const Output& output, const Job& job)
{
    if (isSameFile(plan.damaged, output.path))
        return fail(Code::invalidRequest,
                    "A repair writes a new file, and leaves the damaged one as it is. Choose another name.");
    return checkBakeOutput(asBake(plan, output), job);
}

Result<BakeResult> commitRepair(const RepairPlan& plan, const Output& output, Job& job)
{
    KILN_CHECK(checkRepairOutput(plan, output, job));
    BakePlan bake = asBake(plan, output);
    KILN_TRY(Archive repaired, readArchive({{output.path, concatenated(plan.pieces)}}, job));
    repaired.files[0].path = plan.damaged; // It is not made from the file that it may replace.
    bake.archive = std::make_shared<Archive>(std::move(repaired));
    return commitBake(bake, job);
}

} // namespace psokiln
