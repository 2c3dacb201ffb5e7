#pragma once

#include "analysis/sharing.h"
#include "bake/presets.h"
#include "bake/project.h"

namespace psokiln::ui {

/// A document at one moment. It never changes, so views and background work can hold on to it.
struct Snapshot {
    explicit Snapshot(Project of)
        : project(std::move(of)), sharing(project.archive()), presets(presetsOf(project.recipe()))
    {
    }

    const Archive& archive() const { return project.archive(); }

    Project project;
    Sharing sharing;
    std::vector<Preset> presets;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace psokiln::ui
