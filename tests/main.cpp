#include "support/test_main.h"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

int main(int argc, char** argv)
{
    const Application application(argc, argv);
    Application::setAttribute(Qt::AA_Use96Dpi);
    return psokiln::test::runNamedTest(Application::arguments());
}
