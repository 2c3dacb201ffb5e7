#include "ui/widgets/pipeline_picker.h"

#include "ui/models/table_model.h"
#include "ui/support/text.h"

#include <QCompleter>
#include <QLineEdit>
#include <QListView>

namespace psokiln::ui {
namespace {

/// A combo box reads its text through the edit role.
class NameModel : public TableModel {
public:
    explicit NameModel(QObject* parent) : TableModel({QString()}, parent) {}

    QVariant data(const QModelIndex& index, int role) const override
    {
        return TableModel::data(index, role == Qt::EditRole ? Qt::DisplayRole : role);
    }
};

} // namespace

PipelinePicker::PipelinePicker() : m_names(new NameModel(this))
{
    setEditable(true);
    setInsertPolicy(NoInsert);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    setModel(m_names);
    static_cast<QListView*>(view())->setUniformItemSizes(true);
    lineEdit()->setPlaceholderText(tr("Choose a pipeline"));
    completer()->setFilterMode(Qt::MatchContains);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
}

void PipelinePicker::setSnapshot(const SnapshotPtr& snapshot)
{
    m_names->setItems(firstItems(snapshot->archive().size()),
                      [snapshot](PipelineIndex index, int) { return Cell{qs(snapshot->archive()[index].name)}; });
}

} // namespace psokiln::ui
