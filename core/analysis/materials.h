#pragma once

#include "analysis/sharing.h"

namespace psokiln {

/// Where a file has no shader code: its shaders and their keywords, or its materials and vertex factories.
struct MaterialCounts {
    struct Count {
        std::string name;
        std::uint64_t variants = 0; ///< Distinct shader variants.
        std::uint64_t pipelines = 0;
    };
    struct Table {
        std::string_view label;
        std::string_view queryWord; ///< The query word that selects by a row's name.
        std::vector<Count> rows;    ///< Most pipelines first.
    };

    std::array<Table, 2> tables;
    std::string_view variantsLabel;
    std::string_view unusedLabel;
    std::vector<std::string> unused; ///< What the game has, and no pipeline uses.

    bool empty() const { return tables[0].rows.empty() && tables[1].rows.empty(); }
};

/// Empty for an archive that has shader code.
MaterialCounts countMaterials(const Archive& archive, const Sharing& sharing);

} // namespace psokiln
