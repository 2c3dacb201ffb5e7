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
    };

    static PipelineListing of(Request request);

    Request request;
    std::string query;     ///< What the search was taken to mean.
    std::string complaint; ///< If that is no query. Everything is listed then.
    std::size_t matches = 0;
    Partition groups;
    PipelineRows rows;
};

} // namespace psokiln::ui
