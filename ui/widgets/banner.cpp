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
    setLayout(row({m_icon, {m_text, 1}, m_button, close}, spacing::usual));
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto action = m_action;
        action();
    }); // It may replace itself.
    m_fading.callOnTimeout(this, &QWidget::hide);
    setAttribute(Qt::WA_NoMousePropagation);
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
    m_fading.start(std::chrono::seconds(15));
}

void Banner::showMessage(Severity severity, const QString& text)
{
    constexpr pso::EnumArray<Severity, QColor, 3> tints{{colors::neutral, colors::warning, colors::bad}};
    present(iconOf(severity), tints[severity], text);
}

void Banner::present(const QIcon& icon, const QColor& tint, const QString& text)
{
    constexpr int longest = 900;
    m_icon->setPixmap(icon.pixmap(18));
    m_text->setText(text.size() > longest ? text.left(longest) + "…" : text);
    m_tint = tint;
    m_button->hide();
    m_fading.stop();
    show();
    raise();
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
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(m_tint);
    painter.setBrush(tinted(palette(), m_tint));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), spacing::tight, spacing::tight);
}

} // namespace psokiln::ui
