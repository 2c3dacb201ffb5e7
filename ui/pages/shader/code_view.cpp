#include "ui/pages/shader/code_view.h"

#include "ui/support/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>

namespace psokiln::ui {
namespace {

struct HighlightRule {
    QRegularExpression pattern;
    QColor color;
    bool isOnlyForListings = false;
};

/// One set of rules serves HLSL, GLSL, SPIR-V, LLVM and AMD's assembly, whose words do not collide.
class Highlighter : public QSyntaxHighlighter {
public:
    Highlighter(QTextDocument* document, bool isSource) : QSyntaxHighlighter(document), m_isSource(isSource) {}

protected:
    void highlightBlock(const QString& text) override
    {
        constexpr QColor blue(0x4c, 0x8b, 0xd9);
        constexpr QColor purple(0x9d, 0x7f, 0xd1);
        static const HighlightRule rules[] = {
            {QRegularExpression(R"(\b(0x[0-9a-fA-F]+|\d+(\.\d+)?(e[-+]?\d+)?[fu]?)\b)"), colors::amount},
            {QRegularExpression(
                 R"(\b(void|bool|(float|half|u?int|[iub]?vec|mat)\d?(x\d)?|i\d+|struct|static|const|in|out|)"
                 R"(inout|uniform|layout|cbuffer|register|return|if|else|for|while|switch|case|break|)"
                 R"(discard|define|declare|call|true|false|(RW)?(Texture(\dD|Cube)\w*|\w*Buffer)|)"
                 R"(Sampler\w*State|sampler(\dD|Cube)\w*)\b)"),
             blue},
            {QRegularExpression(R"(\b(SV|gl)_\w+|^\s*#\s*\w+)"), purple},
            {QRegularExpression(R"(\bOp[A-Z]\w*|\b(dcl|[sv]|buffer|image|ds|exp)_\w+)"), blue, true},
            {QRegularExpression(R"([%@][\w.]+)"), purple, true},
            {QRegularExpression(R"(//.*)"), colors::neutral},
            {QRegularExpression(R"((^|\s);.*|^@@.*)"), colors::neutral, true},
            {QRegularExpression(R"(^\+.*)"), colors::good, true},
            {QRegularExpression(R"(^-.*)"), colors::bad, true},
        };
        for (const HighlightRule& rule : rules) {
            if (m_isSource && rule.isOnlyForListings)
                continue;
            for (const QRegularExpressionMatch& match : rule.pattern.globalMatch(text))
                tint(match.capturedStart(), match.capturedLength(), rule.color);
        }
        highlightBlockComments(text);
    }

private:
    void tint(qsizetype start, qsizetype length, const QColor& color)
    {
        setFormat(start, length, mixed(color, QApplication::palette().color(QPalette::Text), 0.25));
    }

    void highlightBlockComments(const QString& text)
    {
        constexpr int inComment = 1;
        setCurrentBlockState(0);
        for (qsizetype start = previousBlockState() == inComment ? 0 : text.indexOf("/*"); start >= 0;) {
            const qsizetype close = text.indexOf("*/", start);
            tint(start, (close < 0 ? text.size() : close + 2) - start, colors::neutral);
            setCurrentBlockState(close < 0 ? inComment : 0);
            start = close < 0 ? -1 : text.indexOf("/*", close);
        }
    }

    bool m_isSource;
};

} // namespace

CodeView::CodeView(Content content)
{
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setLineWrapMode(NoWrap);
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    if (content != Content::prose)
        new Highlighter(document(), content == Content::source);
    if (content != Content::source)
        return;
    m_margin = new QWidget(this);
    m_margin->installEventFilter(this);
    m_margin->resize(fontMetrics().horizontalAdvance("00000"), height());
    setTabStopDistance(fontMetrics().horizontalAdvance("0000"));
    setViewportMargins(m_margin->width(), 0, 0, 0);
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
}

void CodeView::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    if (m_margin)
        m_margin->setGeometry(contentsRect().left(), viewport()->y(), m_margin->width(), viewport()->height());
}

bool CodeView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_margin || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    drawLineNumbers();
    return true;
}

void CodeView::drawLineNumbers()
{
    QPainter painter(m_margin);
    painter.setFont(font());
    painter.setPen(dimText(palette()));
    for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
        const QRectF place = blockBoundingGeometry(line).translated(contentOffset());
        if (place.top() > m_margin->height())
            break;
        painter.drawText(QRectF(0, place.top(), m_margin->width() - 4, place.height()), Qt::AlignRight,
                         QString::number(line.blockNumber() + 1));
    }
}

void CodeView::markErrors(std::span<const int> lines)
{
    QList<QTextEdit::ExtraSelection> marks;
    for (const int line : lines) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(document()->findBlockByNumber(std::clamp(line - 1, 0, blockCount() - 1)));
        mark.format.setBackground(mixed(palette().color(QPalette::Base), colors::bad, 0.25));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    setExtraSelections(marks);
}

void CodeView::goToLine(int line)
{
    setTextCursor(QTextCursor(document()->findBlockByNumber(std::clamp(line - 1, 0, blockCount() - 1))));
    centerCursor();
}

bool CodeView::findNext(const QString& text, From from)
{
    QTextCursor match = document()->find(text, from == From::selectionStart ? textCursor().selectionStart()
                                                                            : textCursor().selectionEnd());
    if (match.isNull())
        match = document()->find(text);
    if (!match.isNull())
        setTextCursor(match);
    return !match.isNull();
}

} // namespace psokiln::ui
