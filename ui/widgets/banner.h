#pragma once

#include "model/finding.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QPushButton;

namespace psokiln::ui {

/// A message that leaves the rest of a view usable. News of success goes away by itself.
class Banner : public QFrame {
public:
    Banner();

    void showError(const Error& error);
    void showSuccess(const QString& text);
    void showMessage(Severity severity, const QString& text);

    /// Adds a button to the message that is showing.
    void offer(const QString& caption, std::function<void()> action);

    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void present(const QIcon& icon, const QColor& tint, const QString& text);

    QLabel* m_icon;
    QLabel* m_text;
    QPushButton* m_button;
    std::function<void()> m_action;
    QColor m_tint;
    QTimer m_fading;
};

} // namespace psokiln::ui
