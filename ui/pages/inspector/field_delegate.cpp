#include "ui/pages/inspector/field_delegate.h"

#include "ui/support/text.h"
#include "ui/widgets/field_tree_model.h"
#include "ui/widgets/number_slider.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/pixel_formats.h>

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace psokiln::ui {
namespace {

QComboBox* choiceEditor(const Field& field, Api api, QWidget* parent)
{
    auto* box = new QComboBox(parent);
    box->setMaxVisibleItems(20);
    const auto add = [&](std::uint32_t bits) {
        box->addItem(qs(pso::valueLabel(field, Value::of(bits))), qs(pso::valueText(field, Value::of(bits))));
    };
    if (field.type == FieldType::channels) {
        for (const std::uint32_t bits : {15, 7, 8, 0, 1, 2, 4, 3, 5, 6, 9, 10, 12, 11, 13, 14})
            add(bits);
        return box;
    }
    if (field.type == FieldType::format) {
        const bool isForDepth = field.path == "targets.depth" || field.path == "targets.stencil";
        add(pso::PixelFormat(api, 0).bits());
        for (const std::string& name : pso::PixelFormat::names(api)) {
            const auto format = pso::PixelFormat::named(api, name);
            if (format && !format->isNone() && (format->hasDepth() || format->hasStencil()) == isForDepth)
                add(format->bits());
        }
        box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0));
        return box;
    }
    for (std::uint32_t bits = 0; bits < field.choices->choices.size(); ++bits) {
        if (field.choices->toApi(api, bits))
            add(bits);
    }
    return box;
}

} // namespace

QWidget* FieldDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                                     const QModelIndex& index) const
{
    const auto& model = static_cast<const FieldTreeModel&>(*index.model());
    const Field& field = *model.rowAt(index).field;
    auto* self = const_cast<FieldDelegate*>(this); // Signals are not const.
    const auto committing = [self](auto* editor, auto signal) {
        editor->setProperty("touched", false);
        if (auto* typed = editor->template findChild<QLineEdit*>()) // Over mixed values, the same number is an edit.
            connect(typed, &QLineEdit::textEdited, editor, [editor] { editor->setProperty("touched", true); });
        connect(editor, signal, self, [self, editor] {
            editor->setProperty("touched", true);
            Q_EMIT self->commitData(editor);
        });
        return editor;
    };
    if (field.type == FieldType::text)
        return committing(new QLineEdit(parent), &QLineEdit::returnPressed);
    if (field.choices || field.type == FieldType::channels || field.type == FieldType::format)
        return committing(choiceEditor(field, model.api(), parent), &QComboBox::currentIndexChanged);
    if (field.type == FieldType::real) {
        auto* box = new RealSpinBox(parent);
        box->setSingleStep(field.path == "raster.depth_bias" ? 1 : 0.1);
        return committing(box, &QDoubleSpinBox::valueChanged);
    }
    auto* box = new QSpinBox(parent);
    box->setRange(0, static_cast<int>(std::min<std::uint32_t>(field.maximum, INT_MAX)));
    box->setKeyboardTracking(false);
    if (field.type == FieldType::mask) {
        box->setDisplayIntegerBase(16);
        box->setPrefix("0x");
    }
    return committing(box, &QSpinBox::valueChanged);
}

void FieldDelegate::setEditorData(QWidget* editor, const QModelIndex& index) const
{
    const QSignalBlocker blocker(editor);
    const QString text = index.data(Qt::EditRole).toString();
    if (auto* choice = qobject_cast<QComboBox*>(editor))
        choice->setCurrentIndex(
            static_cast<const FieldTreeModel*>(index.model())->rowAt(index).isMixed ? -1 : choice->findData(text));
    else if (auto* line = qobject_cast<QLineEdit*>(editor))
        line->setText(text);
    else if (auto* real = qobject_cast<QDoubleSpinBox*>(editor))
        real->setValue(text.toDouble());
    else if (auto* whole = qobject_cast<QSpinBox*>(editor))
        whole->setValue(static_cast<int>(std::min<uint>(text.toUInt(nullptr, 0), INT_MAX)));
}

void FieldDelegate::setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const
{
    if (auto* spin = qobject_cast<QAbstractSpinBox*>(editor))
        spin->interpretText();
    // An editor may round or clamp what it shows. Only opening and closing it must change nothing.
    if (!editor->property("touched").toBool() && !editor->property("modified").toBool())
        return;
    editor->setProperty("touched", false);
    if (auto* choice = qobject_cast<QComboBox*>(editor))
        model->setData(index, choice->currentData());
    else if (auto* line = qobject_cast<QLineEdit*>(editor))
        model->setData(index, line->text());
    else
        model->setData(index, QString::number(editor->property("value").toDouble(), 'g', 9));
}

} // namespace psokiln::ui
