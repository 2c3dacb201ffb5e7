#include "recipe/matrix.h"

#include "base/wording.h"
#include "pso/text.h"
#include "query/query.h"

#include <numeric>
#include <set>

namespace psokiln {
namespace {

/// One value of an axis.
struct AxisValue {
    std::string label;
    Settings state;
};

Result<AxisValue> parseValue(const Presets& presets, const std::string& value)
{
    if (value.find('=') != std::string::npos)
        return Setting::parse(value).map([](const Setting& setting) { return AxisValue{setting.value, {setting}}; });
    if (value == unchangedAxisValue)
        return AxisValue{value};
    return presets.find(value).map([](const Preset* preset) { return AxisValue{preset->name, preset->state}; });
}

Result<> checkAxes(const MatrixEntry& matrix)
{
    if (matrix.axes.empty())
        return fail(Code::invalidRequest, "A matrix needs at least one axis.");
    if (matrix.axes.size() > maxAxes)
        return fail(Code::overLimit, "A matrix may have at most {} axes.", maxAxes);
    if (matrix.name.find("{base}") == std::string::npos)
        return fail(Code::invalidRequest,
                    "The name pattern needs {base}, or every base's variants would have the same names.");
    for (const MatrixEntry::Axis& axis : matrix.axes) {
        if (axis.values.empty() || axis.name == "base")
            return fail(Code::invalidRequest,
                        "The axis \"{}\" needs at least one value, and a name other than \"base\".", axis.name);
        if (axis.values.size() > 1 && matrix.name.find('{' + axis.name + '}') == std::string::npos)
            return fail(Code::invalidRequest,
                        "The name pattern needs {{{}}}, or that axis's variants would have the same names.", axis.name);
    }
    return {};
}

/// A query picks only full pipelines, so that variants baked into an import never breed.
Result<std::vector<PipelineIndex>> fullPipelinesMatching(const std::string& text, const Archive& archive)
{
    KILN_TRY(std::vector<PipelineIndex> matches, Query::select(archive, text));
    std::erase_if(matches, [&](PipelineIndex i) { return archive[i].isVariant(); });
    return matches;
}

} // namespace

Result<std::vector<MatrixExpander::Cell>> MatrixExpander::combine(const MatrixEntry& matrix) const
{
    KILN_CHECK(checkAxes(matrix));
    KILN_CHECK(checkName(matrix.name));
    std::vector<Cell> combinations{{matrix.name, {}}};
    for (const MatrixEntry::Axis& axis : matrix.axes) {
        std::vector<AxisValue> values;
        for (const std::string& value : axis.values) {
            KILN_TRY(values.emplace_back(), parseValue(m_presets, value));
        }
        const std::string placeholder = '{' + axis.name + '}';
        std::vector<Cell> next;
        for (const Cell& earlier : combinations) {
            for (const AxisValue& value : values) {
                Cell& made =
                    next.emplace_back(Cell{pso::replaced(earlier.pattern, placeholder, value.label), earlier.state});
                made.isBaseItself = earlier.isBaseItself && value.label == unchangedAxisValue && value.state.empty();
                KILN_CHECK(checkName(made.pattern));
                for (const Setting& setting : value.state)
                    assign(made.state, setting);
            }
        }
        combinations = std::move(next);
    }
    if (pso::replaced(combinations[0].pattern, "{base}", "").find('{') != std::string::npos)
        return fail(Code::invalidRequest, "The name pattern has a {placeholder} that is neither {base} nor an axis.");
    std::erase_if(combinations, std::mem_fn(&Cell::isBaseItself));
    return combinations;
}

MatrixExpander::MatrixExpander(const Recipe& recipe, const Combinations& made, const Archive& archive,
                               std::unordered_set<std::string> missing)
    : m_recipe(recipe),
      m_archive(archive),
      m_missing(std::move(missing)),
      m_removed(recipe.remove.begin(), recipe.remove.end()),
      m_decided(namesIn(recipe.variants)),
      m_ownPipelines(namesIn(made.all()))
{
    m_decided.insert(m_removed.begin(), m_removed.end());
}

Result<MatrixExpander> MatrixExpander::of(const Recipe& recipe, const Combinations& made, const Archive& archive,
                                          std::unordered_set<std::string> missing)
{
    MatrixExpander expander(recipe, made, archive, std::move(missing));
    std::uint64_t total = made.multiplied();
    for (const MatrixEntry& matrix : recipe.matrices) {
        std::vector<PipelineIndex>& matches = expander.m_matches.emplace_back();
        if (matrix.where) {
            KILN_TRY(matches, inContext(fullPipelinesMatching(*matrix.where, archive),
                                        fmt::format("Matrix \"{}\"", matrix.name)));
        }
        std::uint64_t count = std::max<std::uint64_t>(matrix.where ? matches.size() : matrix.bases.size(), 1);
        for (const MatrixEntry::Axis& axis : matrix.axes)
            count = std::min(count * axis.values.size(), maxCombinations + 1);
        if (total += count; total > maxCombinations)
            return fail(
                Code::overLimit,
                "A recipe's features and matrices may have at most {} combinations in all, counting their bases.",
                grouped(maxCombinations));
    }
    for (const MatrixEntry& matrix : recipe.matrices) {
        KILN_TRY(expander.m_combinations.emplace_back(),
                 inContext(expander.combine(matrix), fmt::format("Matrix \"{}\"", matrix.name)));
    }
    if (expander.m_bakesOverImport || !archive.keysByAlias.empty()) {
        // A file may spell a variant's state in its own way, and it also keeps apart those of one effect.
        expander.dropEarlierBakes(Comparison::effect);
        expander.dropEarlierBakes(Comparison::exact);
    }
    return expander;
}

std::string MatrixExpander::nameOf(PipelineIndex base, const Cell& combination) const
{
    return pso::replaced(combination.pattern, "{base}", m_archive[base].name);
}

ContentId MatrixExpander::keyOf(const EncodedState& state, Comparison comparison)
{
    return comparison == Comparison::effect
               ? m_states.effectOf(state)
               : pso::contentIdOf(std::array{m_states.effectOf(state), state.idOf(Slot::blend),
                                             state.idOf(Slot::rasterizer), state.idOf(Slot::depthStencil)});
}

/// A format without bases holds the variants of an earlier bake as full pipelines, which a query would take for bases.
/// They are known by their names or, where the format has none, by being what a base that has all its variants makes.
void MatrixExpander::dropEarlierBakes(Comparison comparison)
{
    const bool hasNames = !m_archive.capabilities().hasEngineState;
    const auto keyAt = [&](PipelineIndex i) { return keyOf(EncodedState::of(m_archive, m_archive[i]), comparison); };
    std::unordered_set<ContentId> present;
    std::unordered_set<ContentId> baked;
    for (PipelineIndex i = 0; i < m_archive.size() && !hasNames; ++i)
        (m_archive[i].isVariant() ? baked : present).insert(keyAt(i));

    std::unordered_set<std::string> names;
    std::set<std::pair<std::size_t, PipelineIndex>> complete;
    for (std::size_t matrix = 0; matrix < m_matches.size(); ++matrix) {
        for (const PipelineIndex base : basesOf(matrix).value_or(m_matches[matrix])) {
            const auto state = EncodedState::of(m_archive, m_archive[base]);
            std::vector<ContentId> keys;
            for (const Cell& combination : m_combinations[matrix]) {
                const std::string& name = *names.insert(nameOf(base, combination)).first;
                if (hasNames || m_decided.contains(name))
                    continue;
                if (const auto overrides = m_states.overridesFor(state, combination.state))
                    keys.push_back(keyOf(m_states.derive(state, *overrides), comparison));
            }
            if (std::ranges::all_of(keys, [&](ContentId it) { return present.contains(it); })) {
                baked.insert(keys.begin(), keys.end());
                complete.emplace(matrix, base);
            }
        }
    }
    for (const auto& [name, stored] : m_archive.keysByAlias) {
        if (names.contains(name) || m_decided.contains(name))
            names.insert(stored);
    }
    for (std::size_t matrix = 0; matrix < m_matches.size(); ++matrix) {
        std::erase_if(m_matches[matrix], [&](PipelineIndex i) {
            return names.contains(m_archive[i].name) || (!complete.contains({matrix, i}) && baked.contains(keyAt(i)));
        });
    }
}

Result<std::vector<PipelineIndex>> MatrixExpander::basesOf(std::size_t matrixIndex) const
{
    // A variant that was waiting for its base looked like a full pipeline when the query ran.
    std::vector<PipelineIndex> bases = m_matches[matrixIndex];
    std::erase_if(bases, [&](PipelineIndex i) { return m_archive[i].isVariant(); });
    for (const std::string& name : m_recipe.matrices[matrixIndex].bases) {
        if (m_missing.contains(name))
            continue;
        KILN_TRY(bases.emplace_back(), m_archive.require(name));
    }
    return bases;
}

/// What an earlier bake made of the same variant gives way, even where the file has not kept its base.
Result<> MatrixExpander::requireUnused(const std::string& name, PipelineIndex base) const
{
    const PipelineIndex found = m_archive.find(name);
    if (found == noPipeline || m_archive[found].base == base ||
        (m_bakesOverImport && !m_archive[found].isVariant() && !m_ownPipelines.contains(name)))
        return {};
    return fail(Code::invalidRequest, "It would name a variant \"{}\", but another pipeline has that name.", name);
}

Result<MatrixExpansion> MatrixExpander::expand(std::size_t matrixIndex)
{
    const MatrixEntry& matrix = m_recipe.matrices[matrixIndex];
    const std::vector<Cell>& combinations = m_combinations[matrixIndex];
    KILN_TRY(const auto bases, basesOf(matrixIndex));

    MatrixExpansion expansion{.bases = bases.size()};
    std::vector<std::size_t> refusals(combinations.size());
    for (const PipelineIndex base : bases) {
        const Pipeline& pipeline = m_archive[base];
        const auto state = EncodedState::of(m_archive, pipeline);
        for (std::size_t i = 0; i < combinations.size(); ++i) {
            std::string name = nameOf(base, combinations[i]);
            KILN_CHECK(checkName(name));
            if (m_removed.contains(name))
                expansion.removed.push_back(name);
            if (m_decided.contains(name))
                continue;

            // A listed base that cannot take a value fails as any variant does. So does a value that no match can take.
            const bool isMatch = matrix.where && pipeline.status != Status::damaged;
            if (const auto fits = isMatch ? m_states.overridesFor(state, combinations[i].state) : pso::FieldValues();
                !fits) {
                if (++refusals[i] == bases.size())
                    return inContext<MatrixExpansion>(tl::unexpected(fits.error()), pipeline.name);
                if (!expansion.unfit)
                    expansion.unfit = {Code::unfitBase, fmt::format("{}: {}", pipeline.name, fits.error().message)};
                if (std::vector<std::string>& unfit = expansion.unfit->pipelines;
                    unfit.empty() || unfit.back() != pipeline.name)
                    unfit.push_back(pipeline.name);
                continue;
            }

            const auto [made, isNew] = m_made.try_emplace(name, &combinations[i].state);
            if (*made->second != combinations[i].state)
                return fail(Code::invalidRequest, "Two different variants would be named \"{}\".", name);
            KILN_CHECK(isNew ? requireUnused(name, base) : Result<>());
            if (isNew)
                expansion.variants.push_back(
                    {.name = std::move(name), .base = pipeline.name, .state = combinations[i].state});
        }
    }
    if (expansion.unfit)
        expansion.unfit->message.insert(0,
                                        fmt::format("Matrix \"{}\" cannot make {} of {}. ", matrix.name,
                                                    counted(std::reduce(refusals.begin(), refusals.end()), "variant"),
                                                    listed(expansion.unfit->pipelines)));
    return expansion;
}

} // namespace psokiln
