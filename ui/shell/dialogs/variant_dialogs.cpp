#include "ui/shell/dialogs/variant_dialogs.h"

#include "base/wording.h"
#include "ui/support/layouts.h"
#include "ui/widgets/prompts.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace psokiln::ui {

std::vector<Preset> askForPresets(QWidget* parent, const std::vector<Preset>& presets,
                                  const std::function<QString(const Preset&)>& reasonAgainst)
{
    QDialog dialog(parent);
    auto* list = named(tr("Presets"), new QListWidget);
    list->setMinimumHeight(300);
    for (const Preset& preset : presets) {
        const QString reason = reasonAgainst(preset);
        auto* item = new QListWidgetItem(qs(preset.label), list);
        item->setCheckState(Qt::Unchecked);
        item->setToolTip(asToolTip(reason.isEmpty() ? qs(preset.help) : reason));
        item->setFlags(item->flags().setFlag(Qt::ItemIsEnabled, reason.isEmpty()));
    }
    const auto ticked = [&] {
        std::vector<Preset> some;
        for (int i = 0; i < list->count(); ++i) {
            if (list->item(i)->checkState() == Qt::Checked)
                some.push_back(presets[static_cast<std::size_t>(i)]);
        }
        return some;
    };
    QPushButton* accept = finishDialog(
        dialog, tr("New variants"),
        column({plainLabel(tr("Each ticked preset makes one variant of each selected pipeline.")), {list, 1}}),
        tr("Add variants"));
    accept->setEnabled(false);
    QObject::connect(list, &QListWidget::itemChanged, accept, [&] { accept->setEnabled(!ticked().empty()); });
    return dialog.exec() == QDialog::Accepted ? ticked() : std::vector<Preset>();
}

std::optional<NewName> askForName(QWidget* parent, const QString& name, std::size_t variants)
{
    QDialog dialog(parent);
    auto* text = named(tr("Name"), new QLineEdit(name));
    text->setMinimumWidth(380);
    text->selectAll();
    auto* follow = withName(
        "renameVariants", new QCheckBox(tr("Also rename the %1 named after it").arg(qs(counted(variants, "variant")))));
    follow->setChecked(true);
    QPushButton* accept = finishDialog(dialog, tr("Rename"), column({text, follow}), tr("Rename"));
    follow->setVisible(variants > 0);
    QObject::connect(text, &QLineEdit::textChanged, accept,
                     [accept](const QString& typed) { accept->setEnabled(!typed.trimmed().isEmpty()); });
    return dialog.exec() == QDialog::Accepted ? std::optional(NewName{text->text().trimmed(), follow->isChecked()})
                                              : std::nullopt;
}

} // namespace psokiln::ui
