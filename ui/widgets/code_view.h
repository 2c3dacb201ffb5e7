#pragma once

#include <QPlainTextEdit>

namespace psokiln::ui {

/// Read-only text in a fixed font, coloured as shader code, assembly or a diff of either.
class CodeView : public QPlainTextEdit {
public:
    explicit CodeView(bool isHighlighted);

    /// Selects the next match, wrapping round. False if there is none.
    bool findNext(const QString& text, bool fromSelectionStart);
};

} // namespace psokiln::ui
