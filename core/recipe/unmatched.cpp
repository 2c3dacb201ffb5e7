#include "recipe/unmatched.h"

#include "analysis/keywords.h"
#include "base/wording.h"
#include "pso/text.h"
#include "query/query.h"

namespace psokiln {
namespace {

/// Each suggestion compares a word with every name.
constexpr std::size_t mostSuggestions = 5;

std::vector<std::string> allNamesOf(const Archive& archive)
{
    std::vector<std::string> names(archive.size());
    std::ranges::transform(archive.pipelines(), names.begin(), &Pipeline::name);
    return names;
}

/// For the first word that looks for a name, or a part of one, and finds none.
std::string suggestionForQuery(std::string_view query, const Archive& archive)
{
    constexpr std::string_view wholeName = "name=";
    for (const std::string_view word : pso::split(query, ' ')) {
        const auto alone = Query::parse(word);
        if (!alone || !alone->run(archive).empty())
            continue;
        std::vector<std::string> names = allNamesOf(archive);
        if (word.starts_with(wholeName))
            return didYouMean(word.substr(wholeName.size()), names);
        if (word.find_first_of("=<>") != std::string_view::npos)
            return fmt::format(" No pipeline has {}.", word);
        std::set<std::string> parts(names.begin(), names.end());
        for (const std::string& name : names) {
            for (const std::string_view part : pso::split(name, '/'))
                parts.emplace(part);
        }
        return didYouMean(word, std::vector(parts.begin(), parts.end()));
    }
    return {};
}

std::vector<std::string> idleFeaturesOf(const PipelineEntry& entry, const Combinations& combinations,
                                        const Archive& archive)
{
    if (entry.features.empty())
        return {};
    std::vector<PipelineIndex> pipelines =
        mapped(combinations.ofMaterial(entry.name), [&](const Combination& it) { return archive.find(it.name); });
    if (std::ranges::count(pipelines, noPipeline) > 0) // The one that it would change may be among those that failed.
        return {};
    const auto isIdle = [&](const KeywordUse& it) {
        return findIn(entry.features, it.name, &Feature::name) && !it.changesCode(archive);
    };
    return mapped(filtered(keywordUses(archive, pipelines), isIdle), &KeywordUse::name);
}

} // namespace

std::vector<std::string> unmatchedRemovals(const Recipe& recipe, const Archive& imported, const Resolved& resolved)
{
    const auto newNames = namesIn(recipe.names);
    return filtered(recipe.remove, [&](const std::string& name) {
        return imported.findByNameOrAlias(name) == noPipeline && !newNames.contains(name) &&
               !recipe.storedAs.contains(name) && !resolved.removedFromMatrices.contains(name);
    });
}

std::vector<Finding> unmatchedEntries(const Recipe& recipe, const Combinations& combinations, const Archive& imported,
                                      const Resolved& resolved)
{
    std::vector<Finding> warnings;
    const auto warn = [&](std::string message) { warnings.push_back({Code::unmatchedEntry, std::move(message)}); };

    const std::vector<std::string> removals = unmatchedRemovals(recipe, imported, resolved);
    const std::vector<std::string> names = removals.empty() ? removals : allNamesOf(resolved.archive);
    const std::size_t shown = std::min(removals.size(), mostSuggestions);
    for (const std::string& name : std::span(removals).first(shown)) {
        warn(resolved.archive.find(name) != noPipeline
                 ? fmt::format("\"remove\" lists \"{}\", but the recipe's own entry of that name stays.", name)
                 : fmt::format("\"remove\" lists \"{}\", which no import or matrix has.{}", name,
                               didYouMean(name, names)));
    }
    if (removals.size() > shown)
        warn(fmt::format("\"remove\" also lists {}, which no import or matrix has.",
                         listed(std::span(removals).subspan(shown))));

    for (std::size_t i = 0; const MatrixEntry& matrix : resolved.matricesWithoutBases) {
        warn(fmt::format("Matrix \"{}\" makes nothing: no full pipeline matches \"{}\".{}", matrix.name, *matrix.where,
                         i++ < mostSuggestions ? suggestionForQuery(*matrix.where, resolved.archive) : ""));
    }
    for (std::size_t i = 0; const PreviewEntry& preview : recipe.previews) {
        if (resolved.archive.find(preview.name) == noPipeline && combinations.ofMaterial(preview.name).empty())
            warn(fmt::format("\"previews\" has \"{}\", which is no pipeline.{}", preview.name,
                             i++ < mostSuggestions ? didYouMean(preview.name, allNamesOf(resolved.archive)) : ""));
    }
    for (const PipelineEntry& entry : recipe.pipelines) {
        for (const std::string& feature : idleFeaturesOf(entry, combinations, resolved.archive))
            warn(fmt::format("The feature {} of \"{}\" never changes the code, so it only adds names.", feature,
                             entry.name));
    }
    return warnings;
}

} // namespace psokiln
