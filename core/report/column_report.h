#pragma once

#include "query/column.h"

namespace psokiln {

/// Pipelines with chosen columns.
struct ColumnReport {
    const Archive& archive;
    std::span<const PipelineIndex> pipelines;
    std::span<const Column> columns;

    std::string text() const;
    std::string csv() const;
};

} // namespace psokiln
