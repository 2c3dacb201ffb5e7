#pragma once

#include "shader/compile/source_compiler.h"

#include <QWidget>

class QComboBox;

namespace psokiln::ui {

class Banner;
class CodeView;

/// A shader's file and its includes as they are on disk, with the compiler's errors at their lines.
class SourceView : public QWidget {
public:
    SourceView();

    /// The first file has the entry point. Where little has changed, the view stays where it is.
    void showFiles(std::vector<Path> files, const std::string& entryPoint, std::vector<SourceMessage> errors);

private:
    void showCurrentFile();

    QComboBox* m_files;
    Banner* m_error;
    CodeView* m_text;
    std::vector<SourceMessage> m_errors;
    std::pair<Path, std::string> m_entryPoint;
};

} // namespace psokiln::ui
