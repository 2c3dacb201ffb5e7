#pragma once

#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// The stored and the computed CRC of each component or pipeline, the worst first.
class ChecksumTable : public TableView {
public:
    explicit ChecksumTable(const QString& subject);

    void listComponents(const SnapshotPtr& snapshot);
    void listPipelines(const SnapshotPtr& snapshot);
};

} // namespace psokiln::ui
