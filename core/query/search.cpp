#include "query/search.h"

#include "base/caseless_text.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "pso/text.h"
#include "query/query.h"

#include <set>

namespace psokiln {
namespace {

std::string spellWords(std::span<const QueryWord> words)
{
    return joined(mapped(words, &QueryWord::spelled), " ");
}

/// The most used first.
std::vector<std::string> valuesToOffer(const Archive& archive, const std::string& path)
{
    const bool isKeyword = pso::equalIgnoringCase(path, "keyword");
    const auto column = findColumn(archive, isKeyword ? "material.keywords" : path);
    if (!column || column->name == "name")
        return {};
    const Partition partition(archive, *column, countUpTo(archive.size()));
    std::vector<std::string> values;
    std::set<std::string_view> seen;
    for (const std::uint32_t each : partition.members.longestFirst()) {
        const ColumnValue& value = partition.values[each];
        for (const std::string_view text :
             isKeyword ? pso::split(value.text, ' ') : std::vector<std::string_view>{value.text}) {
            if (!text.empty() && !(isKeyword && text == "absent") && value.queryPath.empty() &&
                seen.insert(text).second)
                values.emplace_back(text);
        }
    }
    return values;
}

} // namespace

std::string queryForSearch(const Archive& archive, std::string_view typed)
{
    auto words = splitWords(typed);
    if (!words)
        return std::string(typed);
    for (QueryWord& word : *words) {
        if (word.relation.empty()) {
            const auto isInName = [&, wanted = CaselessText(word.value)](PipelineIndex each) {
                return wanted.isIn(archive[each].name);
            };
            if (!word.value.empty() && !anyInParallel(archive.size(), isInName))
                word = {"text", "=", word.value};
        } else if (!Query::parse(word.spelled())) {
            word.path =
                findColumn(archive, word.path).map([](const Column& it) { return it.name; }).value_or(word.path);
        }
    }
    return std::string(pso::trimmed(spellWords(*words)));
}

std::vector<std::string> completeSearch(const Archive& archive, std::string_view typed, std::size_t most)
{
    auto words = splitWords(typed);
    if (!words || (words->back().relation.empty() && words->back().value.size() < 2))
        return {};
    const QueryWord last = words->back();
    const bool wantsValue = !last.relation.empty();
    std::vector<std::string> offers = wantsValue ? valuesToOffer(archive, last.path) : columnNamesOf(archive);
    if (!wantsValue && std::ranges::count(offers, "material.keywords") > 0)
        offers.insert(offers.begin(), "keyword");

    const CaselessText begun(last.value);
    if (wantsValue && std::ranges::any_of(offers, [&](const std::string& each) { return begun.equals(each); }))
        return {};
    std::vector<std::string> lines;
    for (const std::string& offer : offers) {
        if (!begun.isIn(offer) || lines.size() == most)
            continue;
        words->back() = wantsValue ? QueryWord{last.path, last.relation, offer} : QueryWord{offer, "="};
        lines.push_back(spellWords(*words));
    }
    return lines;
}

std::optional<QueryWord> wordSelecting(const Column& column, const ColumnValue& value)
{
    if (value.text.empty())
        return std::nullopt;
    return QueryWord{value.queryPath.empty() ? column.name : std::string(value.queryPath), "=", value.text};
}

} // namespace psokiln
