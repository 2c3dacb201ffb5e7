#include "ui/pages/list/search_box.h"

#include "query/search.h"
#include "ui/support/text.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QStringListModel>

namespace psokiln::ui {

SearchBox::SearchBox(Document& document) : m_document(document), m_offers(new QStringListModel(this))
{
    setPlaceholderText(tr("Search, or try cull=none"));
    setClearButtonEnabled(true);
    setToolTip(asToolTip(tr("A pipeline is listed if it matches every word. For example:") +
                         "\nrock\ncull=none\ndepth.func!=less\nraster.depth_bias>0\n"
                         "status=damaged\nkeyword=_NORMALMAP\nmaterial=/Game/Rocks\nbind_count<2"));
    auto* offers = new QCompleter(m_offers, this);
    offers->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    offers->popup()->setTextElideMode(Qt::ElideLeft);
    offers->setWidget(this);
    connect(this, &QLineEdit::textEdited, this, &SearchBox::offerCompletions);
    connect(offers, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& line) {
        setText(line);
        if (line.endsWith('=')) // Its values come next, once the popup has closed.
            QMetaObject::invokeMethod(this, &SearchBox::offerCompletions, Qt::QueuedConnection);
    });
}

/// The completer passes every key on first. Enter on one of its offers belongs to it.
void SearchBox::keyPressEvent(QKeyEvent* event)
{
    QAbstractItemView* popup = findChild<QCompleter*>()->popup();
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isEnter && popup->isVisible() && popup->currentIndex().isValid()) {
        event->ignore();
        return;
    }
    if (isEnter || (event->key() == Qt::Key_Down && !popup->isVisible())) {
        m_completing.abandon();
        popup->hide();
        Q_EMIT left();
        return;
    }
    QLineEdit::keyPressEvent(event);
}

void SearchBox::offerCompletions()
{
    constexpr std::size_t mostOffers = 50;
    const auto work = [snapshot = m_document.snapshot(), typed = text().toStdString()] {
        return completeSearch(snapshot->archive(), typed, mostOffers);
    };
    m_completing.start(m_document.archive().size(), work, [this](const std::vector<std::string>& offers) {
        const QStringList lines = qsList(offers);
        m_offers->setStringList(lines);
        auto* completer = findChild<QCompleter*>();
        if (lines.isEmpty() || window()->focusWidget() != this) {
            completer->popup()->hide();
            return;
        }
        completer->complete();
        completer->popup()->setCurrentIndex({}); // Enter takes what was typed, unless an offer is picked.
    });
}

} // namespace psokiln::ui
