#include "live/wishes.h"

#include "lint/lint.h"
#include "state/family.h"

#include <set>

namespace psokiln::live {
namespace {

bool isEditedSinceRecording(const Archive& archive, const Pipeline& pipeline)
{
    return pipeline.recordedKey() != Key() && isUsable(pipeline.status) &&
           keyOf(archive.manifest(pipeline), archive.group(Slot::hints, pipeline.components[Slot::hints])) !=
               pipeline.recordedKey();
}

/// A driver may crash on invalid state, and take the game with it. What the game itself does wrong is its own affair.
std::string newErrorIn(const Project& project, PipelineIndex index, Linter& linter)
{
    const PipelineIndex imported = project.imported().find(project.archive()[index].id());
    const SharedFindings before =
        imported == noPipeline ? SharedFindings() : linter.check(project.imported(), imported);
    for (const auto& finding : linter.check(project.archive(), index)) {
        const auto isSame = [&](const auto& other) { return other->rule->name == finding->rule->name; };
        if (finding->severity() == Severity::error && finding->rule->name != partlyDynamicRule &&
            std::ranges::none_of(before, isSame))
            return finding->message;
    }
    return {};
}

/// The others that draw to the same targets. Where the selection tests depth, full-screen passes, which do not, stay.
std::vector<PipelineIndex> rivalsOf(const Archive& archive, std::span<const PipelineIndex> selected)
{
    const auto testsDepth = [&](const Pipeline& it) {
        const Value test =
            archive.group(Slot::depthStencil, it.components[Slot::depthStencil]).get(pso::field("depth.test"));
        return test.dynamic || test.bits != 0;
    };
    std::set<std::pair<ComponentIndex, bool>> kinds;
    std::vector<bool> isSelected(archive.size());
    for (const PipelineIndex each : selected) {
        isSelected[archive.rootOf(each)] = isSelected[each] = true;
        for (const bool rivalTests : {true, testsDepth(archive[each])})
            kinds.emplace(archive[each].components[Slot::targets], rivalTests);
    }
    return indexesWhere(archive.size(), [&](PipelineIndex each) {
        const Pipeline& it = archive[each];
        return !isSelected[each] && it.kind == PipelineKind::graphics && it.measure(MeasureKind::bindCount) &&
               kinds.contains({it.components[Slot::targets], testsDepth(it)});
    });
}

} // namespace

Result<Request> editsOf(const Project& project, Job& job)
{
    const Archive& archive = project.archive();
    Request request;
    Linter linter(project.shaders());
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        KILN_CHECK(job.advance("Finding edits", i, archive.size()));
        const Pipeline& pipeline = archive[i];
        if (!isEditedSinceRecording(archive, pipeline))
            continue;
        const Key key = pipeline.recordedKey();
        if (const std::string error = newErrorIn(project, i, linter); !error.empty()) {
            request.refusals[key] = "A driver would refuse this edit. " + error;
            continue;
        }
        if (const PipelineIndex imported = project.imported().find(pipeline.id());
            imported != noPipeline && !slotsNeedingRecompile(project.imported()[imported], pipeline).empty())
            request.refusals[key] =
                "Only edits of blend, rasterizer and depth-stencil state reach the game, and no shaders.";
        for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil}) {
            if (pipeline.components[slot] != noComponent)
                request.wishes[key].groups.push_back(archive.group(slot, pipeline.components[slot]).encode());
        }
        if (pipeline.kind != PipelineKind::graphics)
            request.refusals[key] = "Vulkan has no limits on a compute pipeline's waves or groups.";
    }
    return request;
}

std::map<Key, Settings> asEdits(const Wishes& wishes, const Archive& recorded)
{
    std::map<Key, Settings> edits;
    for (const auto& [key, wish] : wishes) {
        const PipelineIndex index = recorded.find(toString(key));
        if (index == noPipeline)
            continue;
        const PipelineState asMade = recorded.state(recorded[index]);
        PipelineState edited = asMade;
        for (const Blob& encoded : wish.groups) {
            const State group = State::decode(encoded).value();
            edited.group(group.slot()) = group;
        }
        if (auto settings = settingsBetween(asMade, edited))
            edits.emplace(key, std::move(*settings));
    }
    return edits;
}

void addSpotlight(Wishes& wishes, const Archive& archive, std::span<const PipelineIndex> selected, Spotlight spotlight)
{
    const auto mark = [&](std::span<const PipelineIndex> pipelines, Wish::Mark how) {
        for (const PipelineIndex each : pipelines) {
            if (const Key key = archive[each].recordedKey(); key != Key())
                wishes[key].mark = how;
        }
    };
    if (spotlight == Spotlight::solo)
        mark(rivalsOf(archive, selected), Wish::Mark::hidden);
    else if (spotlight != Spotlight::off)
        mark(selected, spotlight == Spotlight::hide ? Wish::Mark::hidden : Wish::Mark::highlighted);
}

} // namespace psokiln::live
