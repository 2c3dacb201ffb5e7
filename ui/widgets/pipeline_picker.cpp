#include "ui/widgets/pipeline_picker.h"

#include "pso/text.h"
#include "query/query.h"
#include "ui/support/text.h"
#include "ui/widgets/table_model.h"

#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>

namespace psokiln::ui {

PipelinePicker::PipelinePicker()
    : m_matches(new TableModel({QString()}, this)), m_completer(new QCompleter(m_matches, this))
{
    setEditable(true);
    setCompleter(nullptr);
    setInsertPolicy(NoInsert);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    lineEdit()->setPlaceholderText(tr("Choose a pipeline"));

    // It never gets a prefix, so it only shows the matches.
    m_completer->setWidget(this);
    m_completer->setCompletionRole(Qt::DisplayRole);
    m_completer->setMaxVisibleItems(maxVisibleItems());
    auto* list = static_cast<QListView*>(m_completer->popup());
    list->setUniformItemSizes(true);
    list->setTextElideMode(Qt::ElideMiddle);
    list->setLayoutMode(QListView::Batched);
    list->setBatchSize(10'000);

    connect(m_completer, qOverload<const QModelIndex&>(&QCompleter::activated), this,
            [this](const QModelIndex& index) { pick(m_matches->itemAt(index)); });
    connect(lineEdit(), &QLineEdit::textEdited, this, [this](const QString& text) {
        if (text.isEmpty())
            pick(noPipeline);
        else
            offerMatches(text);
    });
    connect(lineEdit(), &QLineEdit::editingFinished, this, &PipelinePicker::takeTypedName);
}

void PipelinePicker::setSnapshot(SnapshotPtr snapshot)
{
    m_snapshot = std::move(snapshot);
    setPipeline(noPipeline);
    m_matches->setItems({}, {});
}

void PipelinePicker::setPipeline(PipelineIndex pipeline)
{
    m_search.abandon();
    m_completer->popup()->hide();
    m_pipeline = pipeline;
    setEditText(pipeline == noPipeline ? QString() : m_snapshot->nameOf(pipeline));
    lineEdit()->setCursorPosition(0);
}

void PipelinePicker::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        showPopup();
    else
        QComboBox::keyPressEvent(event);
}

void PipelinePicker::offerMatches(const QString& part)
{
    const auto search = [snapshot = m_snapshot, part = part.trimmed().toStdString()] {
        const Archive& archive = snapshot->archive();
        if (!archive.capabilities().hasHashedNames)
            return Query::ofName(part).run(archive);
        const auto holds = [wanted = qs(part)](std::string_view name) {
            return qs(name).contains(wanted, Qt::CaseInsensitive);
        };
        const Names& names = snapshot->names();
        return indexesWhere(archive.size(), [&](PipelineIndex it) {
            return holds(archive[it].name) || (areMany(archive.size()) ? holds(names.startOf(it)) : holds(names[it]));
        });
    };
    m_search.start(m_snapshot->archive().size(), search, [this, part](std::vector<PipelineIndex> matches) {
        m_matches->setItems(std::move(matches),
                            [snapshot = m_snapshot](PipelineIndex each, int) { return Cell{snapshot->nameOf(each)}; });
        if (!hasFocus())
            return;
        m_completer->complete();
        if (QAbstractItemView& list = *m_completer->popup(); part.isEmpty() && m_pipeline != noPipeline)
            list.setCurrentIndex(list.model()->index(static_cast<int>(m_pipeline), 0));
    });
}

void PipelinePicker::takeTypedName()
{
    const QAbstractItemView& list = *m_completer->popup();
    if (!lineEdit()->isModified() || (list.isVisible() && list.selectionModel()->hasSelection()))
        return;
    const Archive& archive = m_snapshot->archive();
    const std::string typed = currentText().trimmed().toStdString();
    PipelineIndex named = archive.find(typed);
    for (PipelineIndex i = 0; i < archive.size() && named == noPipeline; ++i)
        named = pso::equalIgnoringCase(archive[i].name, typed) ? i : noPipeline;
    if (named != noPipeline)
        pick(named);
}

void PipelinePicker::pick(PipelineIndex pipeline)
{
    setPipeline(pipeline);
    Q_EMIT picked();
}

} // namespace psokiln::ui
