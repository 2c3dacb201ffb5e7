#include "support/test_main.h"

#include <QFileInfo>

namespace psokiln::test {
namespace {

auto& registeredTests()
{
    static QMap<QString, QObject* (*)()> tests;
    return tests;
}

} // namespace

Registration::Registration(const char* sourceFile, QObject* (*create)()) noexcept
{
    registeredTests().insert(QFileInfo(sourceFile).baseName(), create);
}

int runNamedTest(QStringList arguments)
{
    const auto create = registeredTests().value(arguments.value(1));
    if (!create) {
        qCritical() << "Name one of these tests:" << registeredTests().keys();
        return 2;
    }
    arguments.removeAt(1);
    return QTest::qExec(std::unique_ptr<QObject>(create()).get(), arguments);
}

} // namespace psokiln::test
