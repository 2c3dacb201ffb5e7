#include "pso/text.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QDirIterator>
#include <QRegularExpression>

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

    void theInstalledLayerRecordsAndExportsOneFunction()
    {
        const Outcome recorded =
            run(m_prefix / "bin/psokiln-cli",
                {"record", "-o", m_scratch / "run.psoa", "--json", "--", program("test-game"), "briefly"},
                {"VK_LOADER_DRIVERS_SELECT=*lvp*"});
        QCOMPARE(recorded.json()["pipelines"], 4);
        const Path layer = m_prefix / "lib/psokiln/psokiln-layer.so";
        QCOMPARE(run("nm", {"--dynamic", "--defined-only", "--just-symbols", layer}).output,
                 "vkNegotiateLoaderLayerInterfaceVersion\n");
        QVERIFY(!run("ldd", {layer}).output.contains("libQt"));
    }

    void theInstalledExampleSerializesLoadsAndDrawsTheSame()
    {
        const Path example = m_prefix / "share/psokiln/examples/engine";
        const Path build = m_scratch / "example";
        QCOMPARE(complaintsOf({"-S", example, "-B", build, "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + toUtf8(m_prefix)}),
                 "");
        QCOMPARE(complaintsOf({"--build", build}), "");
        QVERIFY(!run("ldd", {build / "engine-example"}).output.contains("libQt"));

        const Path archive = m_scratch / "cards.psoa";
        const auto draw = [&](const Path& from, const char* picture) {
            const Outcome it =
                run(build / "engine-example", {from, m_scratch / picture},
                    {"VK_LOADER_DRIVERS_SELECT=*lvp*", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"});
            return QString(it.output) + it.errors;
        };
        QCOMPARE(draw(archive, "own.ppm"), "");
        const Blob own = contentOf(m_scratch / "own.ppm");
        // Here lies only the card that faces away, which the first two panels cull.
        const auto greenIn = [&](std::size_t panel) {
            return int{own.at(own.size() - 3 * (768 * 40 - 256 * panel - 128) + 1)};
        };
        QCOMPARE(QList({greenIn(0), greenIn(1), greenIn(2)}), QList({0, 0, 255}));
        for (const Path& from : {archive, build / "baked.psoa"}) {
            QCOMPARE(draw(from, "loaded.ppm"), "Loaded 3 pipelines; the driver created 2.\n");
            QVERIFY(contentOf(m_scratch / "loaded.ppm") == own);
        }
        const Archive written = openFile(archive);
        const Archive baked = openFile(build / "baked.psoa");
        for (const Slot slot : {Slot::bindings, Slot::pass, Slot::psMetadata})
            QVERIFY(baked.idOf(baked[1].components[slot]) == written.idOf(written[1].components[slot]));

        Blob flipped = contentOf(archive);
        flipped[written.components[written[0].components[Slot::ps]].place->offset + 99] ^= 8;
        QVERIFY(draw(m_scratch.write("cards.psoa", flipped), "none.ppm").startsWith("Slot ps has CRC"));
        const Outcome explained = cli({"explain", m_scratch / "cards.psodump"});
        QVERIFY2(explained.exitCode == 1 && explained.output.contains("99"),
                 explained.output + explained.errors.toUtf8());

        // psokiln_bake() follows a shader, and otherwise has nothing to do.
        QVERIFY(run("cmake", {"--build", build}).output.contains("no work to do"));
        m_scratch.write("installed/share/psokiln/examples/engine/assets/cards.frag",
                        pso::replaced(pso::asText(contentOf(example / "assets/cards.frag")), "ceil", "floor"));
        QCOMPARE(complaintsOf({"--build", build, "--target", "cards"}), "");
        QVERIFY(valueOf(openFile(build / "baked.psoa"), "cards/toon", "shader.ps") !=
                valueOf(baked, "cards/toon", "shader.ps"));
    }

    void asAPartOfAGameItLeavesTheGameAlone()
    {
        std::filesystem::create_directories(m_scratch / "game/pso");
        for (const char* header : {"pipeline.h", "text.h"})
            m_scratch.write(std::string("game/pso/") + header,
                            "#ifndef IN_GAME\n#error The game's own header hid one of ours.\n#endif\n");
        m_scratch.write("game/main.cpp", R"(#define IN_GAME
            #include "pso/pipeline.h"
            #include <psokiln/pso/archive_writer.h>
            int main() { psokiln::pso::ArchiveWriter().countUses("dropped"); })");
        m_scratch.write("game/CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.25)
            project(game CXX)
            include_directories(.)
            include(FetchContent)
            FetchContent_Declare(psokiln SOURCE_DIR "{}")
            FetchContent_MakeAvailable(psokiln)
            add_executable(game main.cpp)
            target_link_libraries(game PRIVATE psokiln::pso))",
                                                           toUtf8(sourceFile(""))));
        const Path build = m_scratch / "game/build";
        QCOMPARE(complaintsOf({"-S", m_scratch / "game", "-B", build, "-G", "Ninja", "-DKILN_UNITY=ON"}), "");
        const Outcome built = run("cmake", {"--build", build});
        QVERIFY2(built.exitCode == 0 && built.output.contains("warning: ignoring return value"), built.output);
        QVERIFY2(!built.output.contains("kiln_vulkan") && !built.output.contains("globbed"), built.output);

        const QByteArray cache = toByteArray(contentOf(build / "CMakeCache.txt"));
        for (const char* intruder :
             {"Qt6", "BUILD_TESTING", "WARNING_AS_ERROR", "CMAKE_INSTALL_BINDIR", "PROJECT_VERSION:STATIC=0"})
            QVERIFY2(!cache.contains(intruder), intruder);
        QVERIFY(!run("ninja", {"-C", build, "-t", "targets", "all"}).output.contains("engine-example"));
        QCOMPARE(complaintsOf({"--install", build, "--prefix", m_scratch / "shipped"}), "");
        QVERIFY(!FileStamp::of(m_scratch / "shipped"));
    }

    void everyResultOfThePublicHeadersMustBeUsed()
    {
        const QRegularExpression unmarked(R"(^(?!.*nodiscard\]\] ?$)[^\n]*\n\s*(static |virtual )?(pso::)?Result<)",
                                          QRegularExpression::MultilineOption);
        int marked = 0;
        for (QDirIterator headers(QString::fromStdString(toUtf8(m_prefix / "include")), QDir::Files,
                                  QDirIterator::Subdirectories);
             headers.hasNext();) {
            const QString text = toByteArray(contentOf(toPath(headers.next().toStdString())));
            QCOMPARE(unmarked.match(text).captured(), "");
            marked += text.count("[[nodiscard]]");
        }
        QVERIFY(marked > 40);
    }
};

KILN_TEST(InstallTest)
#include "install_test.moc"
