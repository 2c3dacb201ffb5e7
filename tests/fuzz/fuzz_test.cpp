#include "support/fixtures.h"
#include "support/test_main.h"
#include "targets.h"

#include <random>

using namespace psokiln;
using namespace psokiln::test;

class FuzzTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<int>("index");
        for (int i = 0; const fuzz::Target& target : fuzz::allTargets())
            QTest::newRow(std::string(target.name).c_str()) << i++;
    }

    void seedsAreAcceptedAndSomeChangesToThemAreRefused()
    {
        QFETCH_GLOBAL(const int, index);
        const fuzz::Target& target = fuzz::allTargets()[index];
        std::mt19937 random(1);
        int refused = 0;
        for (const Blob& seed : target.seeds()) {
            QVERIFY(target.run(seed));
            for (int trial = 0; trial < 30; ++trial) {
                Blob changed(seed.begin(), seed.end() - (trial % 2 ? 0 : std::ptrdiff_t(random() % seed.size())));
                changed[random() % changed.size()] = std::uint8_t(random());
                refused += !target.run(changed);
            }
        }
        QVERIFY(refused > 0);
    }
};

KILN_TEST(FuzzTest)
#include "fuzz_test.moc"
