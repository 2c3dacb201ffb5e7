#include "compare/staleness.h"

#include "analysis/machine_stats.h"
#include "base/wording.h"
#include "model/combine.h"
#include "state/field_diff.h"

namespace psokiln {

std::optional<Finding> checkTarget(const Archive& archive, std::string_view wanted)
{
    if (archive.target == wanted)
        return std::nullopt;
    Finding finding{.code = Code::wrongTarget,
                    .message = fmt::format("The archive was baked for {}, not for {}.", archive.target, wanted),
                    .expected = std::string(wanted),
                    .actual = archive.target};
    for (const Pipeline& pipeline : archive.pipelines())
        finding.pipelines.push_back(pipeline.name);
    return finding;
}

std::vector<Finding> checkFreshness(const Archive& baked, const Archive& fromRecipe)
{
    std::map<std::string, Finding> bySource;
    std::vector<std::string> others;
    for (const Pipeline& now : fromRecipe.pipelines()) {
        const auto stored = baked.keysByAlias.find(now.name);
        PipelineIndex index = baked.find(stored == baked.keysByAlias.end() ? now.name : stored->second);
        if (index == noPipeline && now.place && fromRecipe.format() == baked.format() && !baked.keysByAlias.empty())
            continue; // Named only in the recipe.
        if (index == noPipeline) {
            others.push_back(now.name);
            continue;
        }
        const Pipeline& then = baked[index];
        if (!then.isReadable || !now.isReadable || then.status == Status::damaged ||
            sameComponents(baked, then, fromRecipe, now))
            continue;
        bool differsOtherwise = false;
        for (const FieldPair& pair :
             diffFields(stateAsBytecode(baked, then), stateAsBytecode(fromRecipe, now), Comparison::effect)) {
            const std::string source = fromRecipe.sourceOf(now, pair.to.slot);
            if (!source.empty()) {
                const Finding changed{.code = Code::staleSource,
                                      .message = fmt::format("{} has changed since the archive was baked.", source),
                                      .expected = pair.to.text(),
                                      .actual = pair.from.text()};
                bySource.try_emplace(source, changed).first->second.pipelines.push_back(now.name);
            }
            differsOtherwise =
                differsOtherwise || (source.empty() && (pair.to.slot != Slot::limits || baked.keysByAlias.empty()));
        }
        if (differsOtherwise)
            others.push_back(now.name);
    }

    auto findings = mapped(bySource, [](const auto& entry) { return entry.second; });
    if (!others.empty())
        findings.push_back({.code = Code::staleSource,
                            .message = fmt::format("The recipe has added or changed {} since the archive was baked.",
                                                   counted(others.size(), "pipeline")),
                            .pipelines = std::move(others)});
    return findings;
}

} // namespace psokiln
