#include "recipe/features.h"

#include "base/wording.h"
#include "shader/compile/source_outline.h"

#include <QRegularExpression>

#include <numeric>

namespace psokiln {
namespace {

constexpr std::size_t firstFeature = 2;

Feature axisOf(std::string_view name, const std::vector<PipelineEntry>& options)
{
    return {std::string(name), options.empty() ? std::vector<std::string>(1) : mapped(options, &PipelineEntry::name)};
}

/// An exclusion by positions: for each axis that it names, which of the values it takes.
struct Rule {
    std::vector<std::pair<std::size_t, std::vector<bool>>> terms;
    std::size_t lastAxis = 0;

    Rule(const Exclusion& exclusion, std::span<const Feature> axes)
    {
        for (const Feature& term : exclusion) {
            const auto axis =
                static_cast<std::size_t>(std::ranges::find(axes, term.name, &Feature::name) - axes.begin());
            const auto isListed = [&](const std::string& it) { return std::ranges::count(term.values, it) > 0; };
            terms.emplace_back(axis, axis < axes.size() ? mapped(axes[axis].values, isListed) : std::vector<bool>());
            lastAxis = std::max(lastAxis, axis);
        }
    }

    bool matches(std::span<const std::uint32_t> choices) const
    {
        return std::ranges::all_of(terms, [&](const auto& term) { return term.second[choices[term.first]]; });
    }
};

/// A first value is left out, so that a new axis renames nothing. `order` has the features by their names.
std::string nameOf(std::string name, std::span<const Feature> axes, std::span<const std::size_t> order,
                   std::span<const std::uint32_t> choices)
{
    for (const std::size_t axis : order) {
        if (choices[axis] == 0)
            continue;
        const std::string& value = axes[axis].values[choices[axis]];
        if (axis < firstFeature)
            name += '/' + value;
        else
            name += '+' + axes[axis].name + (value == featureOn ? "" : '-' + (value == featureOff ? "off" : value));
    }
    return name;
}

void define(std::vector<std::string>& defines, const std::string& added)
{
    std::erase_if(defines, [&](const std::string& it) { return nameOfDefine(it) == nameOfDefine(added); });
    defines.push_back(added);
}

void overlay(PipelineEntry& entry, const PipelineEntry& option)
{
    for (const ShaderSource& shader : option.shaders) {
        std::erase_if(entry.shaders, [&](const ShaderSource& it) { return it.stage == shader.stage; });
        if (!shader.file.empty())
            entry.shaders.push_back(shader);
    }
    for (const Setting& setting : option.state)
        assign(entry.state, setting);
    for (const std::string& added : option.defines)
        define(entry.defines, added);
    const auto take = [&](auto... members) {
        ((option.*members != PipelineEntry().*members ? void(entry.*members = option.*members) : void()), ...);
    };
    take(&PipelineEntry::rootSignature, &PipelineEntry::bindings, &PipelineEntry::vertexLayout,
         &PipelineEntry::arrayCount, &PipelineEntry::pass, &PipelineEntry::dynamic);
}

tl::unexpected<Error> tooManyCombinations()
{
    return fail(Code::overLimit, "A recipe's features and matrices may have at most {} combinations in all.",
                grouped(maxCombinations));
}

} // namespace

std::vector<Feature> axesOf(const PipelineEntry& entry)
{
    std::vector<Feature> axes{axisOf(passAxis, entry.passes), axisOf(layoutAxis, entry.layouts)};
    std::ranges::copy(entry.features, std::back_inserter(axes));
    return axes;
}

Result<> checkFeature(const Feature& feature)
{
    static const QRegularExpression identifier(R"(\A[A-Za-z_]\w*\z)");
    if (!QString::fromStdString(feature.name).contains(identifier))
        return fail(Code::invalidRecipe,
                    "A feature is a define, so \"{}\" needs a name of letters, digits and underscores.", feature.name);
    if (feature.name == passAxis || feature.name == layoutAxis)
        return fail(Code::invalidRecipe,
                    "No feature can be named \"{}\". List \"passes\" or \"layouts\" beside the features.",
                    feature.name);
    std::vector<std::string> distinct = feature.values;
    sortUnique(distinct);
    if (distinct.empty() || distinct.size() < feature.values.size() || distinct.front().empty())
        return fail(Code::invalidRecipe,
                    "The feature {} needs values that all differ, such as off and on, or 1, 2 and 3.", feature.name);
    return {};
}

std::string valueOfDefine(std::string_view define)
{
    const std::size_t equals = define.find('=');
    return std::string(equals == std::string_view::npos ? featureOn : define.substr(equals + 1));
}

Result<std::vector<Combination>> combinationsOf(const PipelineEntry& entry)
{
    if (entry.features.size() > maxAxes)
        return fail(Code::overLimit, "A pipeline may have at most {} features.", maxAxes);
    for (const Feature& feature : entry.features)
        KILN_CHECK(checkFeature(feature));
    const std::vector<Feature> axes = axesOf(entry);
    const auto rules = mapped(entry.exclusions, [&](const Exclusion& it) { return Rule(it, axes); });

    // Exclusions apply as early as they can, so thirty features that rule each other out are no burden.
    std::vector<std::vector<std::uint32_t>> begun(1);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (begun.size() * axes[axis].values.size() > maxCombinations)
            return tooManyCombinations();
        const auto due = filtered(rules, [axis](const Rule& it) { return it.lastAxis == axis; });
        for (std::vector<std::uint32_t>& choices : std::exchange(begun, {})) {
            for (choices.push_back(0); choices.back() < axes[axis].values.size(); ++choices.back()) {
                if (std::ranges::none_of(due, [&](const Rule& it) { return it.matches(choices); }))
                    begun.push_back(choices);
            }
        }
    }
    if (begun.empty())
        return fail(Code::invalidRecipe, "Every one of its combinations is excluded.");

    std::vector<std::size_t> order(axes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order.begin() + firstFeature, order.end(), {},
                      [&](std::size_t it) { return std::string_view(axes[it].name); });
    return mapped(begun, [&](const std::vector<std::uint32_t>& choices) {
        return Combination{nameOf(entry.name, axes, order, choices), entry.name, choices};
    });
}

PipelineEntry entryFor(const PipelineEntry& material, const Combination& combination)
{
    PipelineEntry entry{.name = combination.name, .note = material.note};
    overlay(entry, material);
    if (!material.passes.empty())
        overlay(entry, material.passes[combination.pass()]);
    if (!material.layouts.empty())
        overlay(entry, material.layouts[combination.layout()]);
    for (std::size_t axis = firstFeature; const auto& [name, values] : material.features) {
        const std::string& value = values[combination.choices[axis++]];
        define(entry.defines, value == featureOn ? name : fmt::format("{}={}", name, value));
        if (value == featureOff)
            entry.defines.pop_back();
    }
    return entry;
}

std::vector<std::string> keywordsOf(const PipelineEntry& entry)
{
    std::vector<std::string> keywords = entry.defines;
    for (const ShaderSource& shader : entry.shaders)
        std::ranges::copy(shader.defines, std::back_inserter(keywords));
    sortUnique(keywords);
    return keywords;
}

Result<Combinations> Combinations::of(const Recipe& recipe)
{
    Combinations made;
    const auto variants = namesIn(recipe.variants);
    for (const PipelineEntry& entry : recipe.pipelines) {
        const std::string context = fmt::format("Pipeline \"{}\"", entry.name);
        KILN_TRY(std::vector<Combination> some, inContext(combinationsOf(entry), context));
        if (made.m_multiplied += entry.hasAxes() ? some.size() : 0; made.m_multiplied > maxCombinations)
            return tooManyCombinations();
        made.m_spans[entry.name] = {made.m_all.size(), some.size()};
        for (Combination& each : some) {
            KILN_CHECK(inContext(checkName(each.name), context));
            if (variants.contains(each.name) || !made.m_places.emplace(each.name, made.m_all.size()).second)
                return fail(Code::invalidRecipe, "{} makes \"{}\", but another pipeline has that name.", context,
                            each.name);
            made.m_all.push_back(std::move(each));
        }
    }
    return made;
}

const Combination* Combinations::find(const std::string& name) const
{
    const auto found = m_places.find(name);
    return found == m_places.end() ? nullptr : &m_all[found->second];
}

std::span<const Combination> Combinations::ofMaterial(const std::string& material) const
{
    const auto found = m_spans.find(material);
    return found == m_spans.end() ? std::span<const Combination>()
                                  : std::span(m_all).subspan(found->second.first, found->second.second);
}

std::vector<std::string> namesMadeBy(const PipelineEntry& entry)
{
    return mapped(combinationsOf(entry).value_or(std::vector<Combination>{{entry.name}}), &Combination::name);
}

void setFeatures(PipelineEntry& entry, std::vector<Feature> features)
{
    const std::vector<Feature> old = std::exchange(entry.features, std::move(features));
    std::vector<Exclusion> exclusions;
    for (Exclusion& exclusion : entry.exclusions) {
        bool canMatch = true;
        std::erase_if(exclusion, [&](Feature& term) {
            const Feature* before = findIn(old, term.name, &Feature::name);
            if (!before)
                return false;
            const Feature* now = findIn(entry.features, term.name, &Feature::name);
            const bool wasEverOff = std::ranges::count(before->values, featureOff) > 0;
            const auto left = now ? now->values : std::vector{wasEverOff ? std::string(featureOff) : before->values[0]};
            std::erase_if(term.values, [&](const std::string& it) { return !std::ranges::count(left, it); });
            canMatch = canMatch && !term.values.empty();
            return term.values.size() == left.size();
        });
        if (canMatch && !exclusion.empty())
            exclusions.push_back(std::move(exclusion));
    }
    entry.exclusions = std::move(exclusions);

    const auto isFeature = [&](const std::string& it) {
        return findIn(entry.features, nameOfDefine(it), &Feature::name);
    };
    std::erase_if(entry.defines, isFeature);
    for (ShaderSource& shader : entry.shaders)
        std::erase_if(shader.defines, isFeature);
}

void cutFeature(PipelineEntry& entry, const std::string& name)
{
    std::vector<Feature> features = entry.features;
    const auto feature = std::ranges::find(features, name, &Feature::name);
    const auto combinations = combinationsOf(entry);
    if (feature == features.end() || !combinations)
        return;
    const std::size_t axis = firstFeature + static_cast<std::size_t>(feature - features.begin());
    const auto choiceOf = [axis](const Combination& it) { return it.choices[axis]; };
    feature->values = {feature->values[choiceOf(std::ranges::min(*combinations, {}, choiceOf))]};
    if (feature->values[0] == featureOff)
        features.erase(feature);
    setFeatures(entry, std::move(features));
}

Exclusion exclusionOf(const Feature& one, const Feature& other)
{
    return mapped(std::array{one, other}, [](const Feature& it) {
        Feature term = it;
        const auto off = std::ranges::find(term.values, featureOff);
        if (!term.values.empty())
            term.values.erase(off == term.values.end() ? term.values.begin() : off);
        return term;
    });
}

void exclude(PipelineEntry& entry, const std::function<bool(const Combination&)>& goes)
{
    const std::vector<Feature> axes = axesOf(entry);
    const std::vector<Combination> all = combinationsOf(entry).value_or(std::vector<Combination>());
    const std::vector<Combination> staying = filtered(all, std::not_fn(goes));
    for (std::vector<Combination> going = filtered(all, goes); !going.empty();) {
        Exclusion exclusion;
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            exclusion.push_back({axes[axis].name, {axes[axis].values[going.front().choices[axis]]}});
        for (const Feature& axis : axes) {
            const Exclusion wider = filtered(exclusion, [&](const Feature& it) { return it.name != axis.name; });
            if (std::ranges::none_of(staying, std::bind_front(&Rule::matches, Rule(wider, axes)),
                                     &Combination::choices))
                exclusion = wider;
        }
        std::erase_if(going,
                      [rule = Rule(exclusion, axes)](const Combination& it) { return rule.matches(it.choices); });
        entry.exclusions.push_back(std::move(exclusion));
    }
}

} // namespace psokiln
