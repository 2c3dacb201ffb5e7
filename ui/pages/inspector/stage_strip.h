#pragma once

#include "ui/document/document.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

/// The current pipeline's stages in order, with the unused ones dark.
class StageStrip : public Canvas {
public:
    explicit StageStrip(Document& document);

protected:
    void draw(QPainter& painter) override;

private:
    Document& m_document;
};

} // namespace psokiln::ui
