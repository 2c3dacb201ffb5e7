#pragma once

#include <QTest>

/// Many test classes share a program, which runs the one that its first argument names: `core_tests cli_test`.
namespace psokiln::test {

struct Registration {
    Registration(const char* sourceFile, QObject* (*create)()) noexcept;
};

template <typename Test> QObject* newTest()
{
    return new Test();
}

/// The remaining arguments go to QtTest.
int runNamedTest(QStringList arguments);

} // namespace psokiln::test

#define KILN_TEST(Class) const psokiln::test::Registration registered##Class(__FILE__, psokiln::test::newTest<Class>);
