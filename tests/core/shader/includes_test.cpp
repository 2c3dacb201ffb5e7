#include "support/fixtures.h"
#include "support/test_main.h"

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

/// The baked shader is the one that its sources make now, whatever the cache holds.
class IncludesTest : public QObject {
    Q_OBJECT

    /// A compute shader that is VALUE threads wide.
    void writeShader(const std::string& file, std::string_view start, std::string_view defines = "[]") const
    {
        m_folder->write(file, fmt::format("{}\n[numthreads(VALUE, 1, 1)] void main() {{}}", start));
        m_folder->write("game.pso.json", fmt::format(R"({{"version": 1, "output": "game.psoa", "include": "engine",
            "pipelines": [{{"name": "it", "shaders": {{"cs": {{"file": "{}", "defines": {}}}}}}}]}})",
                                                     file, defines));
    }

    Path recipe() const { return *m_folder / "game.pso.json"; }

    std::uint32_t width() const
    {
        const Project project = openProject(recipe());
        return project.shaders().of(project.archive(), project.archive()[0], Stage::cs)->threadGroup->at(0);
    }

    void expectChangeToBeNoticed(std::uint32_t before, const std::function<void()>& change, std::uint32_t after) const
    {
        QCOMPARE(width(), before);
        QCOMPARE(cli({"bake", recipe()}).exitCode, 0);
        change();
        QCOMPARE(cli({"verify", *m_folder / "game.psoa", "--recipe", recipe()}).exitCode, 1);
        QCOMPARE(width(), after);
    }

    std::optional<Scratch> m_folder;

private Q_SLOTS:
    void init() { m_folder.emplace(); }

    void aNewIncludeHidesAnother()
    {
        m_folder->write("engine/size.hlsli", "#define VALUE 2");
        writeShader("shaders/a.hlsl", "#include \"size.hlsli\"");
        expectChangeToBeNoticed(2, [&] { m_folder->write("shaders/size.hlsli", "#define VALUE 3"); }, 3);
        expectChangeToBeNoticed(3, [&] { std::filesystem::remove(*m_folder / "shaders/size.hlsli"); }, 2);
    }

    void theDepfileHasTheFolderWhereAnIncludeCouldAppear()
    {
        m_folder->write("engine/size.hlsli", "#define VALUE 2");
        writeShader("shaders/a.hlsl", "#include \"size.hlsli\"");
        QCOMPARE(cli({"bake", recipe(), "--depfile", *m_folder / "game.d"}).exitCode, 0);
        const Blob rule = contentOf(*m_folder / "game.d");
        QVERIFY(pso::asText(rule).find("shaders \\\n") != std::string::npos);
    }

    void includesSwapTheirContents()
    {
        const auto write = [&](int low, int high) {
            m_folder->write("low.hlsli", fmt::format("#undef VALUE\n#define VALUE {}\n", low));
            m_folder->write("high.hlsli", fmt::format("#undef VALUE\n#define VALUE {}\n", high));
        };
        write(2, 3);
        writeShader("a.hlsl", "#include \"low.hlsli\"\n#include \"high.hlsli\"");
        expectChangeToBeNoticed(3, [&] { write(3, 2); }, 2);
    }

    void anyPathIsFollowed()
    {
        for (const std::string folder : {"Game Shaders", "$(odd) #1", "größe"}) {
            m_folder->write(folder + "/my size.hlsli", "#define VALUE 2");
            writeShader(folder + "/a.hlsl", "#include \"my size.hlsli\"");
            expectChangeToBeNoticed(2, [&] { m_folder->write(folder + "/my size.hlsli", "#define VALUE 3"); }, 3);
        }
    }

    void theParentOfALinkedFolderIsThatOfItsTarget()
    {
        REQUIRE_LINUX("symbolic links for every user");
        m_folder->write("real/deep/inner.hlsli", "#include \"../size.hlsli\"");
        m_folder->write("real/size.hlsli", "#define VALUE 2");
        m_folder->write("size.hlsli", "#define VALUE 3");
        std::filesystem::create_directory_symlink(*m_folder / "real/deep", *m_folder / "engine");
        writeShader("shaders/a.hlsl", "#include \"inner.hlsli\"");
        QCOMPARE(width(), 2U);
    }

    void pragmaOnceHoldsHoweverTheFileIsSpelled()
    {
        m_folder->write("a.hlsli", "#pragma once\n#include \"lib/b.hlsli\"\nstatic const int a = 2;");
        m_folder->write("lib/b.hlsli",
                        "\xef\xbb\xbf # pragma  once\r\n#include \"../a.hlsli\"\nstatic const int b = 3;");
        writeShader("s.hlsl", "#include \"a.hlsli\"\n#include \"./lib\\b.hlsli\"\n#define VALUE a * b");
        QCOMPARE(width(), 6U);
    }

    void pragmaOnceCountsOnlyWhereItIsCompiled()
    {
        m_folder->write("twice.hlsli", "/*\n#pragma once\n*/\n#if 0\n#pragma once\n#endif\n+ 1\n");
        writeShader("s.hlsl", "static const int VALUE = 0\n#include \"twice.hlsli\"\n#include \"twice.hlsli\"\n;");
        QCOMPARE(width(), 2U);
    }

    void aCycleIsNamed()
    {
        m_folder->write("a.hlsli", "#include \"b.hlsli\"\n#include \"b.hlsli\"\n");
        m_folder->write("b.hlsli", "#include \"a.hlsli\"\n#include \"a.hlsli\"\n");
        writeShader("s.hlsl", "#include \"a.hlsli\"");
        const QString error = errorOf(tryOpen(recipe()));
        QVERIFY2(error.contains("a.hlsli") && error.contains("#pragma once"), qPrintable(error));
    }

    void aBareDefineIsOne()
    {
        writeShader("s.hlsl", "#if WET\n#define VALUE (WET + 1)\n#endif", R"(["WET"])");
        QCOMPARE(width(), 2U);
    }

    void filesWithEqualCodeKeepTheirNames()
    {
        for (const char* file : {"rock.comp", "wood.comp"})
            m_folder->write(file, "#version 450\nvoid main() {}");
        m_folder->write("game.pso.json", R"({"version": 1, "output": "game.psoa", "pipelines": [
            {"name": "a", "shaders": {"cs": "rock.comp"}}, {"name": "b", "shaders": {"cs": "wood.comp"}}]})");
        QCOMPARE(cli({"bake", recipe()}).exitCode, 0);
        for (const Path& opened : {recipe(), *m_folder / "game.psoa"}) {
            const QByteArray shown = cli({"show", opened, "b"}).output;
            QVERIFY2(shown.contains("wood.comp") && !shown.contains("rock.comp"), shown);
        }
    }
};

KILN_TEST(IncludesTest)
#include "includes_test.moc"
