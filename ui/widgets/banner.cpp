#include "ui/widgets/banner.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace psokiln::ui {

Banner::Banner() : m_icon(new QLabel), m_text(plainLabel()), m_button(new QPushButton)
{
    m_button->setAutoDefault(false); // In a dialog it would otherwise take Enter.
    m_button->setObjectName("offer");
    auto* close = named(tr("Dismiss"), new QToolButton);
    close->setText("✕");
    close->setAutoRaise(true);
    setLayout(row({m_icon, {m_text, 1}, m_button, close}, 5));
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto action = m_action;
        action();
    }); // It may replace itself.
    hide();
}

void Banner::showError(const Error& error)
{
    showMessage(error.code == Code::cancelled ? Severity::note : Severity::error,
                (qs(error.message) + ' ' + qs(error.nextStep())).trimmed());
}

void Banner::showSuccess(const QString& text)
{
    present(icon("good"), colors::good, text);
}

void Banner::showMessage(Severity severity, const QString& text)
{
    constexpr pso::EnumArray<Severity, QColor, 3> tints{{colors::accent, colors::warm, colors::bad}};
    present(iconOf(severity), tints[severity], text);
}

void Banner::present(const QIcon& icon, const QColor& tint, const QString& text)
{
    constexpr int longest = 900;
    m_icon->setPixmap(icon.pixmap(18));
    m_text->setText(text.size() > longest ? text.left(longest) + "…" : text);
    m_tint = tint;
    m_button->hide();
    show();
    update();
}

void Banner::offer(const QString& caption, std::function<void()> action)
{
    m_action = std::move(action);
    m_button->setText(caption);
    m_button->show();
}

QString Banner::text() const
{
    return m_text->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(rect(), mixed(palette().color(QPalette::Window), m_tint, 0.2));
}

} // namespace psokiln::ui
