#pragma once

#include "analysis/gallery.h"
#include "ui/document/document.h"

#include <QListView>

namespace psokiln::ui {

class TableModel;

/// A picture of each material. A click selects its pipeline.
class GalleryView : public QListView {
    Q_OBJECT

public:
    explicit GalleryView(Document& document);

    void setItems(std::vector<GalleryItem> items);
    /// Marks the material that the pipeline belongs to.
    void mark(PipelineIndex pipeline);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Delegate;

    void fitTiles();
    void select(const QModelIndex& index);

    Document& m_document;
    TableModel* m_model;
    std::vector<GalleryItem> m_items;
};

} // namespace psokiln::ui
