#pragma once

#include "query/names.h"

namespace psokiln {

/// A look that one or more pipelines draw: a base with its variants, or the pipelines of one shader in a capture.
struct GalleryItem {
    std::string name;
    PipelineIndex pipeline; ///< The one that shows it best.
    std::vector<PipelineIndex> members;
    std::vector<GalleryItem> combinations; ///< For a material with features: each of its bases, the first among them.
};

struct Gallery {
    static constexpr std::size_t mostItems = 2000;

    /// Empty for an archive without shader code, whose pictures would all be alike.
    Gallery(const Archive& archive, const Names& names);

    std::vector<GalleryItem> items;
    std::size_t total = 0; ///< With those that there is no room for.
};

} // namespace psokiln
