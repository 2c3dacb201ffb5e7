#include "workspace/recipe_patch.h"

namespace psokiln {
namespace {

/// The lists that can grow long.
void forEachList(const auto& visit)
{
    std::size_t number = 0;
    std::apply([&](auto... lists) { (visit(lists, number++), ...); },
               std::tuple(&Recipe::presets, &Recipe::pipelines, &Recipe::names, &Recipe::edits, &Recipe::remove,
                          &Recipe::variants, &Recipe::matrices, &Recipe::previews));
}

Recipe withoutLists(Recipe recipe)
{
    forEachList([&](auto list, std::size_t) {
        (recipe.*list).clear();
        (recipe.*list).shrink_to_fit();
    });
    return recipe;
}

bool haveOneName(const auto& a, const auto& b)
{
    if constexpr (requires { a.name; })
        return a.name == b.name;
    else
        return a == b;
}

} // namespace

RecipePatch::RecipePatch(const Recipe& before, const Recipe& after)
    : m_before{withoutLists(before)}, m_after{withoutLists(after)}
{
    forEachList([&](auto list, std::size_t) {
        const auto& from = before.*list;
        const auto& to = after.*list;
        auto& removed = m_before.places.emplace_back();
        auto& inserted = m_after.places.emplace_back();
        // Edits change entries in place, erase them or append them, so one pass lines the two lists up.
        for (std::size_t i = 0, j = 0; i < from.size() || j < to.size();) {
            const bool haveBoth = i < from.size() && j < to.size();
            if (haveBoth && from[i] == to[j]) {
                ++i;
                ++j;
                continue;
            }
            const auto surplus = haveBoth && haveOneName(from[i], to[j]) ? std::strong_ordering::equal
                                                                         : from.size() - i <=> to.size() - j;
            if (std::is_gteq(surplus))
                (m_before.own.*list).push_back(from[removed.emplace_back(i++)]);
            if (std::is_lteq(surplus))
                (m_after.own.*list).push_back(to[inserted.emplace_back(j++)]);
        }
    });
}

Recipe RecipePatch::exchange(const Recipe& recipe, const Side& from, const Side& to)
{
    Recipe result = withoutLists(to.own);
    forEachList([&](auto list, std::size_t number) {
        const std::vector<std::size_t>& removed = from.places[number];
        const std::vector<std::size_t>& inserted = to.places[number];
        const auto& old = recipe.*list;
        auto& entries = result.*list;
        const std::size_t size = old.size() - removed.size() + inserted.size();
        entries.reserve(size);
        for (std::size_t skipped = 0, added = 0; entries.size() < size;) {
            const std::size_t next = entries.size() - added + skipped;
            if (added < inserted.size() && inserted[added] == entries.size())
                entries.push_back((to.own.*list)[added++]);
            else if (skipped < removed.size() && removed[skipped] == next)
                ++skipped;
            else
                entries.push_back(old[next]);
        }
    });
    return result;
}

} // namespace psokiln
