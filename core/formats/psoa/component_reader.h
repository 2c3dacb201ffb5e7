#pragma once

#include "formats/psoa/checked_file.h"

namespace psokiln::psoa {

/// What became of each row of the component table.
struct ReadComponents {
    struct Entry {
        ComponentIndex index = noComponent; ///< In the archive.
        Causes causes;
        bool isKnown = false; ///< Its row could be read, so a manifest can list it.
    };

    std::vector<Entry> rows;
    std::vector<Kept::DamagedComponent> damaged;
};

/// Adds every component to the archive, the damaged ones too, and a region for each.
Result<ReadComponents> readComponents(CheckedFile& file, DamageLog& log, Archive& archive, std::vector<Region>& regions,
                                      Job& job);

/// Only for a file in which nothing is wrong: it gives up at the first thing that is. Equal components stay apart.
Result<std::optional<ReadComponents>> skimComponents(CheckedFile& file, DamageLog& log, Archive& archive, Job& job);

} // namespace psokiln::psoa
