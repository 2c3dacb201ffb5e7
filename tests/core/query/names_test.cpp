#include "analysis/sharing_lanes.h"
#include "model/shader_variant.h"
#include "query/names.h"
#include "state/state_summary.h"
#include "support/fixtures.h"
#include "support/generator.h"
#include "support/test_main.h"

#include <set>

using namespace psokiln;
using namespace psokiln::test;

class NamesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noTwoHaveOneNameAndTheLanesAddUp_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("made up") << QString();
        for (const char* file :
             {"foz/qtquick3d.foz", "foz/damaged/qtquick3d-zeroed-page.foz", "unity/urp-metal.graphicsstate",
              "unreal/FactoryGame-3037_PCD3D_SM6.upipelinecache", "unreal/Hospital666-later_PCD3D_SM6.upipelinecache"})
            QTest::newRow(file) << file;
    }

    void noTwoHaveOneNameAndTheLanesAddUp()
    {
        QFETCH(const QString, file);
        if (!file.isEmpty()) {
            REQUIRE_CORPUS();
        }
        const auto archive =
            std::make_shared<const Archive>(file.isEmpty() ? must(readBytes(encoded(generateArchive(600), ".psoa")))
                                                           : openFile(corpus(file.toStdString())));
        const Names names(archive);
        std::set<std::string> taken;
        for (PipelineIndex i = 0; i < archive->size(); ++i) {
            QVERIFY2(taken.insert(names[i]).second, names[i].c_str());
            QVERIFY2(!names[i].starts_with("No shader"), names[i].c_str());
        }

        const Sharing sharing(*archive);
        const std::vector<SharingLane> lanes = lanesOf(*archive, sharing);
        const auto lit = usesBy(*archive, lanes, countUpTo(archive->size()));
        std::uint64_t saved = 0;
        for (std::size_t i = 0; i < lanes.size(); ++i) {
            QVERIFY(lit[i] == lanes[i].usesBefore);
            saved += lanes[i].savedBytes;
            for (const ComponentIndex each : lanes[i].components) {
                const std::string title = std::string(lanes[i].label) + names.components().title(each);
                QVERIFY2(archive->components[each].kind == ComponentKind::shader || taken.insert(title).second,
                         title.c_str());
            }
        }
        QCOMPARE(saved, sharing.totals().unsharedBytes - sharing.totals().bytes);
    }

    void storedSpellingsBecomeWords()
    {
        QCOMPARE(passLabel("0.2"), "pass 2");
        QCOMPARE(passLabel("1.0"), "pass 0 of subshader 1");
        QCOMPARE(titleOfPath("extra.appBackface"), "Mirrored by a negative scale");
        QCOMPARE(titleOfPath("extra.stencil.loadOp"), "Stencil load op");
    }

    void aReportGivesTheStoredNameAndTheShownOne()
    {
        const Project capture = openProject(testData("v1/small.foz"));
        const std::string name = Names(capture.sharedArchive())[0];
        QVERIFY(name != capture.archive()[0].name);
        QVERIFY(cli({"list", testData("v1/small.foz")}).output.contains(name));
        QVERIFY(cli({"show", testData("v1/small.foz"), capture.archive()[0].name}).output.contains(name));
    }
};

KILN_TEST(NamesTest)
#include "names_test.moc"
