#include "integrity/explain.h"

#include "base/wording.h"
#include "integrity/damage_log.h"
#include "pso/text.h"
#include "shader/read/d3d_container.h"

#include <psokiln/pso/bytecode.h>
#include <psokiln/pso/pipeline.h>

namespace psokiln {
namespace {

pso::SlotRecord recordOf(Bytes bytes)
{
    return bytes.empty()
               ? pso::SlotRecord()
               : pso::SlotRecord{static_cast<std::uint32_t>(bytes.size()), pso::crc32(bytes), pso::contentId(bytes)};
}

std::string withoutReturns(Bytes bytes)
{
    return pso::replaced(pso::replaced(pso::asText(bytes), "\r\r\n", "\n"), "\r\n", "\n");
}

class Explainer {
public:
    Explainer(const Archive& archive, const Pipeline& pipeline, const SuppliedBlobs& supplied)
        : m_archive(archive), m_pipeline(pipeline), m_supplied(supplied), m_manifest(archive.manifest(pipeline))
    {
    }

    Explanation run()
    {
        m_result.otherFiles = m_supplied.otherFiles;
        pso::ComponentLocations locations{};
        for (const Slot slot : slotsInViewOrder()) {
            locations[slot] = m_supplied.components[slot].view();
            if (!locations[slot].empty() || m_manifest.records[slot].size != 0)
                m_result.verdicts.push_back(verdictFor(slot));
        }
        const auto manifest = m_supplied.manifest ? pso::Manifest::decode(m_supplied.manifest->view()) : m_manifest;
        const auto loaded = manifest.and_then([&](const pso::Manifest& it) {
            return pso::BorrowingPipeline::deserialize(it, locations, m_supplied.target.value_or(m_archive.target));
        });
        if (!loaded)
            m_result.deserializeError = loaded.error().message;
        if (manifest && m_supplied.target && m_supplied.target != manifest->target)
            add({Code::wrongTarget, fmt::format("The engine runs on the target {}, and the pipeline was baked for {}.",
                                                *m_supplied.target, manifest->target)});
        if (!manifest || *manifest != m_manifest)
            judgeManifest(manifest);
        for (SlotVerdict& verdict : m_result.verdicts) {
            if (verdict.supplied != verdict.expected && !verdict.finding)
                verdict.finding = add(judge(verdict));
        }
        return std::move(m_result);
    }

private:
    SlotVerdict verdictFor(Slot slot) const
    {
        SlotVerdict verdict{slot,
                            m_manifest.records[slot],
                            recordOf(m_supplied.components[slot].view()),
                            {},
                            m_supplied.components[slot]};
        if (const ComponentIndex index = m_pipeline.components[slot];
            index != noComponent && isUsable(m_archive.components[index].status))
            verdict.expectedBytes = m_archive.components[index].bytes();
        const auto group = State::decode(verdict.suppliedBytes.view());
        if (verdict.supplied != verdict.expected && !verdict.expectedBytes.empty() && group && group->slot() == slot) {
            const PipelineState expected = m_archive.state(m_pipeline);
            PipelineState got = expected;
            got.group(slot) = *group;
            verdict.fields = diffFields(expected, got, Comparison::exact);
        }
        return verdict;
    }

    std::size_t add(Finding finding)
    {
        finding.pipelines = {m_pipeline.name};
        m_result.findings.push_back(std::move(finding));
        return m_result.findings.size() - 1;
    }

    /// A sound manifest of something else also accounts for the blobs that agree with it.
    void judgeManifest(const pso::Result<pso::Manifest>& manifest)
    {
        if (!manifest) {
            add({Code::damagedManifest, "The manifest fails its own CRC, so no component is even looked at."});
            return;
        }
        const auto owner = std::ranges::find_if(m_archive.pipelines(), [&](const Pipeline& it) {
            return it.isReadable && m_archive.manifest(it) == *manifest;
        });
        Finding finding{Code::olderComponent, "The manifest is sound, but comes from another bake of this pipeline."};
        if (manifest->target != m_archive.target)
            finding = {Code::wrongTarget, fmt::format("The manifest is for the target {}, and the archive for {}.",
                                                      manifest->target, m_archive.target)};
        else if (owner != m_archive.pipelines().end())
            finding = foreign(fmt::format("The manifest is that of {}.", owner->name));
        const std::size_t index = add(std::move(finding));
        for (SlotVerdict& verdict : m_result.verdicts) {
            if (verdict.supplied != verdict.expected && verdict.supplied == manifest->records[verdict.slot])
                verdict.finding = index;
        }
    }

    static Finding foreign(std::string message)
    {
        return {.code = Code::foreignComponent,
                .message = std::move(message),
                .advice = "Check how the engine pairs pipelines with components: an index or a cache key is off."};
    }

    Finding judge(SlotVerdict& verdict)
    {
        const std::string_view slot = name(verdict.slot);
        for (SlotVerdict& other : m_result.verdicts) {
            const bool gotOthers =
                verdict.supplied.size != 0 && verdict.supplied == other.expected && other.supplied != other.expected;
            const bool otherGotThis =
                verdict.expected.size != 0 && other.supplied == verdict.expected && other.supplied != other.expected;
            if (&other == &verdict || other.finding ||
                !((gotOthers && (otherGotThis || other.supplied.size == 0)) ||
                  (otherGotThis && verdict.supplied.size == 0)))
                continue;
            other.finding = m_result.findings.size();
            if (gotOthers && otherGotThis)
                return {Code::swappedComponents,
                        fmt::format("The blobs for {} and {} are sound, but swapped.", slot, name(other.slot))};
            return {Code::swappedComponents,
                    fmt::format("The blob for {} is sound, but was passed as {}.", gotOthers ? name(other.slot) : slot,
                                gotOthers ? slot : name(other.slot))};
        }
        if (verdict.supplied.size == 0)
            return {Code::missingComponent,
                    fmt::format("The {} ({}) was left out.", pso::lowerCase(label(verdict.slot)), slot)};
        if (verdict.expected.size == 0)
            return {Code::extraComponent,
                    fmt::format("A blob was passed for {}, which this pipeline does not use.", slot)};
        if (const ComponentIndex known = m_archive.components.find(verdict.supplied.id); known != noComponent)
            return judgeKnown(verdict, known);
        Finding finding = judgeAltered(verdict);
        finding.advice = isDamage(finding.code) ? "The archive's copy is what the manifest expects. Check how the "
                                                  "engine reads, copies or caches this blob."
                                                : "";
        if (verdict.expectedBytes.empty())
            finding.advice = m_archive.files.empty() ? "To see what was expected, open the archive first, or name it "
                                                       "before the dump on the command line."
                                                     : "The archive's own copy is damaged too. Repair the archive.";
        if (verdict.expectedBytes.empty() && !finding.patches.empty())
            verdict.expectedBytes = SharedBytes(patched(verdict.suppliedBytes.view(), finding.patches));
        finding.patches.clear();
        return finding;
    }

    Finding judgeKnown(const SlotVerdict& verdict, ComponentIndex known) const
    {
        const auto usesIt = [&](PipelineIndex it) { return std::ranges::count(m_archive[it].usedComponents(), known); };
        const std::vector<std::string> users = m_archive.namesOf(indexesWhere(m_archive.size(), usesIt));
        if (users.empty())
            return {Code::olderComponent,
                    fmt::format("The blob for {} is in the archive, but no pipeline uses it any more.",
                                name(verdict.slot))};
        return foreign(fmt::format("The blob for {} is sound, but it is the {} of {}.", name(verdict.slot),
                                   pso::lowerCase(label(m_archive.components[known].kind)), listed(users)));
    }

    /// True if the bytes look like something that a bake wrote, rather than like damage.
    static bool looksSound(const SlotVerdict& verdict)
    {
        const Bytes bytes = verdict.suppliedBytes.view();
        const Bytes expected = verdict.expectedBytes.view();
        const bool sameSize = bytes.size() == expected.size();
        if (pso::holdsState(verdict.slot)) {
            const bool isOneByte = sameSize && differingStretch(bytes, expected).size == 1;
            return !verdict.fields.empty() && std::ranges::all_of(verdict.fields, [&](const FieldPair& pair) {
                const Field* field = pair.to.field;
                const bool isNamedValue =
                    field && (field->choices || field->type == FieldType::channels || field->type == FieldType::format);
                const bool keepsShape =
                    pair.to.value.stored == pair.from.value.stored && pair.to.value.dynamic == pair.from.value.dynamic;
                return (!sameSize || keepsShape) &&
                       (isNamedValue ? !pair.to.text().starts_with("unknown") : !isOneByte);
            });
        }
        if (pso::asText(bytes).starts_with("DXBC"))
            return checkDigest(bytes) <= DigestStatus::debug;
        // SPIR-V has no digest. Damage seldom keeps it well formed while changing its length.
        return pso::kindOf(verdict.slot) == ComponentKind::shader && pso::inspectBytecode(bytes) &&
               (!sameSize || differingStretch(bytes, expected).size > expected.size() / 2);
    }

    static Finding judgeAltered(const SlotVerdict& verdict)
    {
        const Bytes bytes = verdict.suppliedBytes.view();
        const Bytes expected = verdict.expectedBytes.view();
        const std::string what = fmt::format("the blob for {}", name(verdict.slot));
        if (!expected.empty() && bytes.size() < expected.size() && pso::sameBytes(bytes, expected.first(bytes.size())))
            return {Code::cutTail, fmt::format("The start of {} is right, but its last {} are missing.", what,
                                               counted(expected.size() - bytes.size(), "byte"))};
        if (bytes.size() > verdict.expected.size && recordOf(bytes.first(verdict.expected.size)) == verdict.expected)
            return {Code::trailingBytes, fmt::format("The start of {} is right, but {} follow, perhaps padding.", what,
                                                     counted(bytes.size() - verdict.expected.size, "more byte"))};
        if (!expected.empty() && withoutReturns(bytes) == withoutReturns(expected))
            return {Code::lineEndings,
                    fmt::format("The line endings in {} were converted: it was read or written in text mode.", what)};
        // Without the right bytes to compare with, one of the right size is for the CRC to judge.
        if ((!expected.empty() || bytes.size() != verdict.expected.size) && looksSound(verdict))
            return {Code::olderComponent, fmt::format("The content of {} is well formed, but is not in this archive. "
                                                      "It most likely comes from another bake.",
                                                      what)};
        if (bytes.size() != verdict.expected.size)
            return {Code::unknownComponent,
                    fmt::format("The {} of {} resemble nothing in this archive.", counted(bytes.size(), "byte"), what)};

        Archive alone;
        alone.files = {{Path(), verdict.suppliedBytes}};
        DamageLog log(alone.files);
        if (expected.empty())
            log.diagnose({.place = {0, bytes.size()},
                          .expectedCrc = verdict.expected.crc,
                          .what = what,
                          .confirm = [&](Bytes trial) { return pso::contentId(trial) == verdict.expected.id; }});
        else
            log.correct({0, bytes.size()}, expected, what);
        log.finish(alone);
        return std::move(alone.findings.front());
    }

    const Archive& m_archive;
    const Pipeline& m_pipeline;
    const SuppliedBlobs& m_supplied;
    pso::Manifest m_manifest;
    Explanation m_result;
};

} // namespace

Result<Explanation> explain(const Archive& archive, const Pipeline& pipeline, const SuppliedBlobs& supplied)
{
    const bool knowsEveryCrc = std::ranges::all_of(
        pipeline.usedComponents(), [&](ComponentIndex each) { return archive.components[each].size != 0; });
    if (!pipeline.isReadable || !knowsEveryCrc)
        return fail(Code::damagedInput, "{} is {} in the archive itself, so there is nothing to compare with.",
                    pipeline.name, name(pipeline.status));
    return Explainer(archive, pipeline, supplied).run();
}

} // namespace psokiln
