#include "ui/shell/start_page.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QAction>
#include <QCommandLinkButton>
#include <QDir>
#include <QLabel>
#include <QListWidget>

namespace psokiln::ui {

StartPage::StartPage(QAction* create, QAction* open, QAction* record, QAction* sample, QAction* damagedSample)
    : m_recent(named(tr("Recent files"), new QListWidget))
{
    auto* logo = new QLabel;
    logo->setPixmap(icon("psokiln").pixmap(64));
    QLabel* title = headingLabel("PSO Kiln");
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 2.2);
    title->setFont(large);
    const auto offer = [](QAction* action, const char* iconName, const QString& description) {
        auto* button = withName(action->objectName(), new QCommandLinkButton(action->iconText(), description));
        button->setIcon(icon(iconName));
        connect(button, &QAbstractButton::clicked, action, &QAction::trigger);
        return button;
    };
    m_recent->setTextElideMode(Qt::ElideMiddle);
    m_recent->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_recent->setMaximumHeight(160);
    m_recentBox = widgetWith(column({headingLabel(tr("Recent files")), m_recent}));

    QWidget* middle = widgetWith(column({
        {},
        row({logo, {column({title, plainLabel(tr("Browse, check and edit archives of GPU pipeline state."))}), 1}}),
        offer(open, "open",
              tr("A pipeline cache from Unreal, Unity, Fossilize or Direct3D, or a PSO Kiln archive. You can also drop "
                 "files here.")),
        offer(record, "record", tr("Run a Vulkan game, find its hitches, and edit its pipelines on screen.")),
        offer(create, "new", tr("Start a project from your own HLSL or GLSL shaders, and see them drawn.")),
        offer(sample, "rebake", tr("Emberfall, a small game with materials, variants and compute passes.")),
        offer(damagedSample, "damaged", tr("The same archive with two faults, to try diagnosis and repair.")),
        m_recentBox,
        {},
    }));
    middle->setFixedWidth(fontMetrics().horizontalAdvance('0') * 78);
    setLayout(row({{}, middle, {}}));
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(m_recent, signal, this, [this](const QListWidgetItem* item) {
            Q_EMIT recentFileChosen(QDir::fromNativeSeparators(item->text()));
        });
}

void StartPage::setRecentFiles(const QStringList& paths)
{
    m_recent->clear();
    for (const QString& path : paths)
        m_recent->addItem(QDir::toNativeSeparators(path));
    m_recentBox->setVisible(!paths.isEmpty());
}

} // namespace psokiln::ui
