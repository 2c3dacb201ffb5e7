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

/// False for a role that this version does not know.
inline bool giveRole(Pipeline& pipeline, std::uint8_t role, ComponentIndex component)
{
    if (role < pso::slotCount)
        pipeline.components[static_cast<Slot>(role)] = component;
    else if (role == layout::PipelineDetails::overridesRole)
        pipeline.overrides = component;
    else if (role == layout::PipelineDetails::attachedRole)
        pipeline.attached.push_back(component);
    else
        return false;
    return true;
}

/// Adds every component to the archive, the damaged ones too, and a region for each.
Result<ReadComponents> readComponents(CheckedFile& file, DamageLog& log, Archive& archive, std::vector<Region>& regions,
                                      Job& job);

} // namespace psokiln::psoa
