#include "ui/pages/inspector/field_editor.h"

#include "ui/pages/inspector/field_delegate.h"
#include "ui/support/text.h"

#include <QComboBox>

namespace psokiln::ui {

FieldEditor::FieldEditor(Document& document, std::function<std::vector<PipelineIndex>()> edited,
                         const QStringList& headers, std::initializer_list<int> widths)
    : FieldTreeView(headers, widths), m_document(document), m_edited(std::move(edited))
{
    auto* delegate = new FieldDelegate(this);
    setItemDelegateForColumn(fields().valueColumn(), delegate);
    setEditTriggers(EditKeyPressed | AnyKeyPressed);
    setSelectionBehavior(SelectItems); // This lets the keyboard reach values and reset buttons.
    setAllColumnsShowFocus(false);

    connect(&fields(), &FieldTreeModel::edited, this, &FieldEditor::setField);
    connect(this, &QTreeView::clicked, this, &FieldEditor::handleClick);
    connect(this, &QTreeView::activated, this, &FieldEditor::handleClick);
    connect(delegate, &QAbstractItemDelegate::closeEditor, this, [this] { ++m_gesture; });
}

void FieldEditor::present(const SnapshotPtr& snapshot, std::vector<FieldRow> rows, Api api)
{
    m_shown = snapshot;
    setRows(std::move(rows), api);
}

void FieldEditor::clear()
{
    setRows({});
    ++m_gesture;
}

void FieldEditor::handleClick(const QModelIndex& index)
{
    if (!index.isValid()) // The click ticked a box, and the edit has brought other rows.
        return;
    const FieldRow row = fields().rowAt(index);
    if (index.column() == fields().valueColumn() + 1 && row.canReset) {
        editEach(tr("Reset %1").arg(row.cells[0].text), [own = row.field, slot = row.slot](RecipeEditor& editor,
                                                                                           const std::string& name) {
            return editor.reset(name, [&](const Field& field) { return own ? &field == own : field.slot == slot; });
        });
    } else if (index.column() == fields().valueColumn() && row.component != noComponent &&
               m_shown.lock() == m_document.snapshot()) {
        m_document.selection().selectComponent(row.component);
    } else if (index.flags() & Qt::ItemIsEditable && !indexWidget(index)) {
        edit(index);
        if (auto* choices = qobject_cast<QComboBox*>(indexWidget(index)))
            choices->showPopup();
    }
}

void FieldEditor::editEach(const QString& text, EachEdit edit, std::string mergeKey)
{
    const auto apply = [edit = std::move(edit), shown = m_document.snapshot(),
                        selected = m_edited()](RecipeEditor& editor) -> Result<> {
        for (const PipelineIndex each : selected)
            KILN_CHECK(edit(editor, shown->archive()[each].name));
        return {};
    };
    m_document.edit({.text = text, .apply = apply, .mergeKey = std::move(mergeKey)});
}

void FieldEditor::setField(const Field* field, const QString& value)
{
    const auto setting = Setting::parse(field->path, value.toStdString());
    const bool isDragged = !field->choices && field->type != FieldType::channels;
    if (m_document.check(setting))
        editEach(
            tr("Set %1").arg(qs(field->fullLabel())),
            [setting](RecipeEditor& editor, const std::string& name) { return editor.set(name, {*setting}); },
            isDragged ? objectName().toStdString() + field->path + std::to_string(m_gesture) : "");
}

} // namespace psokiln::ui
