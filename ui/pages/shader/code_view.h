#pragma once

#include <QPlainTextEdit>

#include <span>

namespace psokiln::ui {

/// Read-only text in a fixed font, coloured as shader code, assembly or a diff of either. Source has line numbers.
class CodeView : public QPlainTextEdit {
public:
    enum class Content : std::uint8_t { prose, listing, source };

    explicit CodeView(Content content);

    enum class From : std::uint8_t { selectionStart, selectionEnd };
    /// Selects the next match, wrapping round. False if there is none.
    bool findNext(const QString& text, From from);

    /// Lines count from 1.
    void markErrors(std::span<const int> lines);
    void goToLine(int line);

protected:
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void drawLineNumbers();

    QWidget* m_margin = nullptr;
};

} // namespace psokiln::ui
