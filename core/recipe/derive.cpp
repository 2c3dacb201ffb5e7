#include "recipe/derive.h"

#include "pso/text.h"
#include "query/query.h"
#include "recipe/presets.h"
#include "state/family.h"
#include "state/state_cache.h"

#include <set>
#include <unordered_set>

namespace psokiln {
namespace {

Result<std::vector<PipelineIndex>> basesFor(const Archive& archive, const DeriveRequest& request)
{
    if (!request.where)
        return archive.require(request.base).map([](PipelineIndex index) { return std::vector{index}; });
    KILN_TRY(std::vector<PipelineIndex> bases, Query::select(archive, *request.where));
    if (bases.empty())
        return fail(Code::invalidRequest, "No pipeline matches \"{}\".", *request.where);
    return bases;
}

} // namespace

void dropRedundantBases(const Archive& archive, std::vector<PipelineIndex>& bases, const Settings& settings)
{
    std::set<SlotComponents> families;
    for (const PipelineIndex base : bases)
        families.insert(familyComponents(archive[base]));
    StateCache states;
    std::unordered_set<ContentId> effects;
    for (const Pipeline& pipeline : archive.pipelines()) {
        if (isUsable(pipeline.status) && families.contains(familyComponents(pipeline)))
            effects.insert(states.effectOf(EncodedState::of(archive, pipeline)));
    }
    std::erase_if(bases, [&](PipelineIndex index) {
        const auto effect = states.effectWith(EncodedState::of(archive, archive[index]), settings);
        return effect && !effects.insert(*effect).second;
    });
}

Result<Derived> deriveVariants(const Project& project, const DeriveRequest& request)
{
    const Archive& archive = project.archive();
    if (request.base.empty() != request.where.has_value())
        return fail(Code::invalidRequest, "Give either --base NAME or --where QUERY.");
    Settings given;
    std::vector<std::string> labels = request.presets;
    for (const std::string& assignment : request.assignments) {
        KILN_TRY(const Setting setting, Setting::parse(assignment));
        assign(given, setting);
        labels.push_back(setting.asName());
    }
    KILN_TRY(const Settings settings, Presets(project.recipe()).expand(request.presets, given));
    if (settings.empty() && request.name.empty())
        return fail(Code::invalidRequest, "Say what the variant changes, with --set PATH=VALUE or --preset NAME.");
    KILN_TRY(const auto bases, basesFor(archive, request));

    std::string pattern = request.name.empty() ? fmt::format("{{base}}/{}", fmt::join(labels, "-")) : request.name;
    if (request.where && pattern.find("{base}") == std::string::npos)
        pattern.insert(0, "{base}/");
    RecipeEditor editor(project);
    std::vector<std::string> names;
    for (const PipelineIndex base : bases) {
        std::string name = pso::replaced(pattern, "{base}", archive[base].name);
        // Where an earlier variant of this name lives on only under a key, the new one must not replace it.
        if (archive.find(name) == noPipeline)
            name = editor.unusedName(name);
        KILN_CHECK(editor.createVariant(archive[base].name, name, settings));
        names.push_back(std::move(name));
    }
    KILN_TRY(Project derived, editor.finish());
    return Derived{std::move(derived), std::move(names)};
}

Result<std::vector<std::string>> addCoveringVariants(RecipeEditor& editor, const Archive& shipped,
                                                     std::span<const Neighbour> misses)
{
    std::vector<std::string> names;
    std::map<PipelineIndex, std::vector<Settings>> added;
    for (const Neighbour& miss : misses) {
        if (miss.verdict != Verdict::derivable || std::ranges::count(added[miss.pipeline], miss.variant))
            continue;
        added[miss.pipeline].push_back(miss.variant);
        const std::string& base = shipped[miss.pipeline].name;
        KILN_CHECK(editor.createVariant(
            base, names.emplace_back(editor.unusedName(base + '/' + miss.variant.front().asName())), miss.variant));
    }
    return names;
}

} // namespace psokiln
