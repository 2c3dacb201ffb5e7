#pragma once

#include "recipe/recipe.h"

namespace psokiln {

/// The difference between two recipes, in either direction. It holds only the entries that differ.
class RecipePatch {
public:
    RecipePatch(const Recipe& before, const Recipe& after);

    bool empty() const { return m_before == m_after; }
    /// Each must be given exactly the recipe of the other side.
    Recipe applied(const Recipe& before) const { return exchange(before, m_before, m_after); }
    Recipe reverted(const Recipe& after) const { return exchange(after, m_after, m_before); }

private:
    struct Side {
        Recipe own;                                   ///< Its lists hold only what the other side lacks.
        std::vector<std::vector<std::size_t>> places; ///< Where those entries stand in the whole lists.

        bool operator==(const Side&) const = default;
    };

    static Recipe exchange(const Recipe& recipe, const Side& from, const Side& to);

    Side m_before;
    Side m_after;
};

} // namespace psokiln
