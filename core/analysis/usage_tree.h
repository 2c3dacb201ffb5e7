#pragma once

#include "analysis/sharing.h"

namespace psokiln {

/// What an archive is made of, from its kinds down to its shaders or materials and their components.
struct UsageNode {
    std::string label;               ///< Empty for a component, which is named when it is shown.
    std::uint64_t weight = 0;        ///< Bytes, or pipelines.
    std::vector<UsageNode> children; ///< The heaviest first. Never just one.
    ComponentIndex component = noComponent;
    std::vector<PipelineIndex> pipelines; ///< Set in a leaf that is weighed in pipelines.
};

struct UsageTree {
    UsageTree(const Archive& archive, const Sharing& sharing);

    bool weighsBytes; ///< False without shader code: bytes then say little, so pipelines are counted.
    UsageNode root;
};

} // namespace psokiln
