#pragma once

#include "ui/document/snapshot.h"
#include "ui/pages/list/list_layout.h"
#include "ui/pages/list/pipeline_rows.h"

namespace psokiln::ui {

/// All that the list of pipelines shows. It holds no Qt objects, so any thread can work it out.
struct PipelineListing {
    struct Request {
        SnapshotPtr snapshot;
        std::string search;
        ListLayout layout;
        PipelineRows::Collapsed collapsed;
        /// The whole archive by the layout's grouping. It takes the longest, so a search or a sort passes it on.
        std::shared_ptr<const Partition> groups;
    };

    static PipelineListing of(Request request);

    Request request;
    std::string query;     ///< What the search was taken to mean.
    std::string complaint; ///< If that is no query. Everything is listed then.
    std::size_t matches = 0;
    Buckets members; ///< Those of each group that match.
    PipelineRows rows;
};

} // namespace psokiln::ui
