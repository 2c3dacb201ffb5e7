#include "ui/shell/main_window.h"
#include "ui/shell/menus.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv)
{
    using namespace psokiln;

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("psokiln");
    QApplication::setApplicationName("psokiln");
    QApplication::setDesktopFileName("psokiln");
    QApplication::setApplicationVersion(KILN_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("An inspector and editor for archives of GPU pipeline state objects.");
    parser.addPositionalArgument("FILE", "Archives or recipes, each opened in a tab.", "[FILE...]");
    parser.addOptions({{"set", "Open the files as one set."}, {"sample", "Open the sample."}});
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(application);

    ui::Menus::applySavedTheme();
    ui::MainWindow window;
    window.show();
    const std::vector<Path> paths = mapped(parser.positionalArguments(), pathOf);
    if (paths.empty())
        window.restoreTabs();
    else if (parser.isSet("set"))
        window.open(paths);
    else
        window.openEach(paths);
    if (parser.isSet("sample"))
        window.openSample(ui::SampleKind::sound);
    return QApplication::exec();
}
