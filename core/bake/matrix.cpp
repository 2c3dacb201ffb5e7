#include "bake/matrix.h"

#include "analysis/diff.h"
#include "analysis/query.h"
#include "bake/bake.h"
#include "bake/presets.h"
#include "model/wording.h"
#include "pso/text.h"

#include <fmt/format.h>
#include <numeric>
#include <set>
#include <unordered_set>

namespace psokiln {
namespace {

struct Combination {
    std::string pattern; // With only {base} left to fill in.
    Settings state;
};

Result<Combination> withValue(const Recipe& recipe, Combination combination, const std::string& axis,
                              const std::string& value)
{
    std::string label = value;
    if (value.find('=') != std::string::npos) {
        KILN_TRY(const Setting setting, Setting::parse(value));
        assign(combination.state, setting);
        label = setting.value;
    } else if (value != unchangedAxisValue) {
        KILN_TRY(const Preset preset, findPreset(recipe, value));
        for (const Setting& setting : preset.state)
            assign(combination.state, setting);
        label = preset.name;
    }
    combination.pattern = pso::replaced(combination.pattern, '{' + axis + '}', label);
    return combination;
}

Result<std::vector<Combination>> combine(const Recipe& recipe, const MatrixEntry& matrix, std::uint64_t bases)
{
    if (matrix.axes.empty())
        return fail(Code::invalidRequest, "A matrix needs at least one axis.");
    if (matrix.name.find("{base}") == std::string::npos)
        return fail(Code::invalidRequest,
                    "The name pattern needs {base}, or every base's variants would have the same names.");
    std::uint64_t size = std::max<std::uint64_t>(bases, 1);
    for (const MatrixEntry::Axis& axis : matrix.axes) {
        if (axis.values.empty() || axis.name == "base")
            return fail(
                Code::invalidRequest,
                fmt::format("The axis \"{}\" needs at least one value, and a name other than \"base\".", axis.name));
        if (axis.values.size() > 1 && matrix.name.find('{' + axis.name + '}') == std::string::npos)
            return fail(Code::invalidRequest,
                        fmt::format("The name pattern needs {{{}}}, or that axis's variants would have the same names.",
                                    axis.name));
        size *= axis.values.size();
        if (size > maxMatrixSize)
            return fail(Code::overLimit, fmt::format("A matrix may have at most {} combinations, counting its bases.",
                                                     grouped(maxMatrixSize)));
    }
    std::vector<Combination> combinations{{matrix.name, {}}};
    for (const MatrixEntry::Axis& axis : matrix.axes) {
        std::vector<Combination> next;
        for (const Combination& combination : combinations) {
            for (const std::string& value : axis.values) {
                KILN_TRY(next.emplace_back(), withValue(recipe, combination, axis.name, value));
            }
        }
        combinations = std::move(next);
    }
    if (pso::replaced(combinations[0].pattern, "{base}", "").find('{') != std::string::npos)
        return fail(Code::invalidRequest, "The name pattern has a {placeholder} that is neither {base} nor an axis.");
    return combinations;
}

/// A query picks only full pipelines, so that variants baked into an import never breed.
Result<std::vector<PipelineIndex>> basesOf(const MatrixEntry& matrix, const Archive& archive)
{
    std::vector<PipelineIndex> bases;
    for (const std::string& name : matrix.bases) {
        KILN_TRY(bases.emplace_back(), archive.require(name));
    }
    if (!matrix.where)
        return bases;
    KILN_TRY(const Query query, Query::parse(*matrix.where));
    std::unordered_set<std::string_view> bakedVariants;
    for (const auto& [name, stored] : archive.storedNames)
        bakedVariants.insert(stored);
    bases = query.run(archive);
    std::erase_if(bases,
                  [&](PipelineIndex i) { return archive[i].isVariant() || bakedVariants.contains(archive[i].name); });
    return bases;
}

} // namespace

Result<MatrixExpansion> expandMatrix(const Recipe& recipe, const MatrixEntry& matrix, const Archive& archive)
{
    KILN_TRY(const auto bases, basesOf(matrix, archive));
    KILN_TRY(const auto combinations, combine(recipe, matrix, bases.size()));
    const auto nameOf = [&](PipelineIndex base, const Combination& combination) {
        return pso::replaced(combination.pattern, "{base}", archive[base].name);
    };

    std::unordered_set<std::string> decided(recipe.remove.begin(), recipe.remove.end());
    for (const VariantEntry& variant : recipe.variants)
        decided.insert(variant.name);
    std::set<SlotComponents> families;
    std::unordered_set<std::string> earlierBakes;
    for (const PipelineIndex base : bases) {
        families.insert(familyComponents(archive[base]));
        for (const Combination& combination : combinations) {
            const std::string name = nameOf(base, combination);
            const auto stored = archive.storedNames.find(name);
            if (const PipelineIndex found = archive.find(name);
                found != noPipeline && archive[found].base != base && !decided.contains(name))
                return fail(Code::invalidRequest,
                            fmt::format("It would name a variant \"{}\", but another pipeline has that name.", name));
            if (!decided.contains(name))
                earlierBakes.insert(stored == archive.storedNames.end() ? name : stored->second);
        }
    }
    std::unordered_set<ContentId> effects;
    for (const Pipeline& pipeline : archive.pipelines()) {
        if (families.contains(familyComponents(pipeline)) && !earlierBakes.contains(pipeline.name))
            effects.insert(effectId(archive.state(pipeline)));
    }

    MatrixExpansion expansion{.bases = bases.size()};
    for (const PipelineIndex base : bases) {
        const PipelineState baseState = archive.state(archive[base]);
        for (const Combination& combination : combinations) {
            const auto overrides = overridesFor(baseState, combination.state);
            if (!overrides) {
                if (expansion.refused++ == 0)
                    expansion.firstRefusal = fmt::format("{}: {}", archive[base].name, overrides.error().message);
                continue;
            }
            PipelineState state = baseState;
            applyOverrides(state, *overrides);
            std::string name = nameOf(base, combination);
            KILN_CHECK(checkName(name));
            if (!effects.insert(effectId(state)).second)
                ++expansion.sameEffect;
            else if (decided.insert(name).second)
                expansion.variants.push_back(
                    {.name = std::move(name), .base = archive[base].name, .state = combination.state});
        }
    }
    return expansion;
}

Result<MatrixPlan> planMatrix(const Project& project, const MatrixEntry& matrix)
{
    const auto bakedSize = [](const Project& of) {
        Job job;
        return planBake(of.archive(), {.compress = false, .skipDamaged = true, .format = &usualFormatOf(of.archive())},
                        job)
            .map([](const BakePlan& plan) { return plan.encoded.size(); });
    };
    KILN_TRY(MatrixExpansion expansion, expandMatrix(project.recipe(), matrix, project.archive()));
    Recipe recipe = project.recipe();
    recipe.matrices.push_back(matrix);
    KILN_TRY(const Project extended, project.withRecipe(std::move(recipe)));
    const std::uint64_t before = bakedSize(project).value_or(0);
    const std::uint64_t after = bakedSize(extended).value_or(0);
    MatrixPlan plan{std::move(expansion), after - std::min(before, after), extended};
    for (const VariantEntry& variant : plan.expansion.variants) {
        if (variant.base == plan.expansion.variants.front().base)
            plan.ofFirstBase.push_back(extended.archive().find(variant.name));
    }
    return plan;
}

} // namespace psokiln
