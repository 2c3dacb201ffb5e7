#pragma once

#include "live/recorder.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QRadioButton;

namespace psokiln::ui {

/// Asks which program to record, and where to. It starts from the last answers.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    /// `edited` is the title of a document with edits that the run could start with. It may be empty.
    RecordDialog(QWidget* parent, const QString& edited);

    live::RecordOptions options() const;
    bool wantsEdits() const;
    void accept() override;

private:
    void suggestOutput();

    QRadioButton* m_startsIt;
    QLineEdit* m_program;
    QLineEdit* m_arguments;
    QLineEdit* m_folder;
    QLineEdit* m_output;
    QCheckBox* m_edits;
};

} // namespace psokiln::ui
