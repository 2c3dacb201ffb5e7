#include "support/fixtures.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;

/// What `cmake --install` leaves in a folder of its own is enough for an artist and for an engine.
class InstallTest : public QObject {
    Q_OBJECT

    static QString complaintsOf(const std::vector<Argument>& arguments)
    {
        const Outcome outcome = run("cmake", arguments);
        return outcome.exitCode == 0 ? QString() : outcome.output + outcome.errors;
    }

    const Scratch m_scratch;
    const Path m_prefix = m_scratch / "installed";
    const Path m_sample = m_prefix / "share/psokiln/sample";

private Q_SLOTS:
    void initTestCase()
    {
        QCOMPARE(complaintsOf({"--install", program("").parent_path().parent_path(), "--prefix", m_prefix}), "");
    }

    void theCommandLineRebakesAndPreviewsTheSample()
    {
        const Path tool = m_prefix / "bin/psokiln-cli";
        QCOMPARE(run(tool, {"bake", m_sample / "emberfall.pso.json", "-o", m_scratch / "baked.psoa"}).errors, "");
        QVERIFY(contentOf(m_scratch / "baked.psoa") == contentOf(m_sample / "emberfall.psoa"));
        QCOMPARE(run(tool, {"preview", m_scratch / "baked.psoa", "opaque/rock/decal", "-o", m_scratch / "decal.png"})
                     .exitCode,
                 0);
        QVERIFY(pso::asText(contentOf(m_scratch / "decal.png")).starts_with("\x89PNG"));
    }

    void anEngineFindsLinksAndUsesTheLibrary()
    {
        const Path build = m_scratch / "example";
        QCOMPARE(complaintsOf({"-S", sourceFile("examples/engine"), "-B", build, "-G", "Ninja",
                               "-DCMAKE_PREFIX_PATH=" + toUtf8(m_prefix)}),
                 "");
        QCOMPARE(complaintsOf({"--build", build}), "");
        const Outcome outcome = run(build / "engine-example", {testData("v1/small.psoa"), "panel/glow"});
        QVERIFY(outcome.output.contains("Derived raster.cull=none, with the same instructions."));
        QVERIFY(outcome.output.contains("With its shaders swapped: Slot vs"));
        QVERIFY(!run("ldd", {build / "engine-example"}).output.contains("libQt"));

        const Path cards = m_scratch / "cards.psoa";
        const Path picture = m_scratch / "cards.ppm";
        const QStringList lavapipe{"VK_LOADER_DRIVERS_SELECT=*lvp*", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"};
        QCOMPARE(cli({"bake", sourceFile("examples/engine/assets/cards.pso.json"), "-o", cards}).exitCode, 0);
        const Outcome drawn = run(build / "engine-draw", {cards, picture}, lavapipe);
        QVERIFY2(drawn.output.endsWith("Drew 4 pipelines; the driver created 1.\n") && !drawn.output.contains("VUID"),
                 drawn.output);
        QVERIFY(!run("ldd", {build / "engine-draw"}).output.contains("libQt"));
        // Here lies only the card that faces away: culled, solid, added, and in wireframe.
        const Blob ppm = contentOf(picture);
        const auto greenIn = [&](std::size_t panel) {
            return int{ppm.at(ppm.size() - 3 * (1024 * 40 - 256 * panel - 128) + 1)};
        };
        QCOMPARE(QList({greenIn(0), greenIn(1), greenIn(2), greenIn(3)}), QList({0, 204, 122, 0}));
    }
};

KILN_TEST(InstallTest)
#include "install_test.moc"
