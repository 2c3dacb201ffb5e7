#include "pso/text.h"
#include "recipe/recipe_editor.h"
#include "state/field_diff.h"
#include "support/faults.h"
#include "support/fixtures.h"
#include "support/test_main.h"
#include "workspace/recipe_patch.h"

#include <random>

using namespace psokiln;
using namespace psokiln::test;

class RecipeTest : public QObject {
    Q_OBJECT

    /// The frozen recipe with one piece of its text replaced.
    Result<Project> openWith(std::string_view from, std::string_view to) const
    {
        return tryOpen(m_scratch.write("changed.pso.json", pso::replaced(m_text, from, to)));
    }

    const Scratch m_scratch;
    const std::string m_text{pso::asText(contentOf(testData("v1/small.pso.json")))};

private Q_SLOTS:
    void initTestCase() { m_scratch.copyFolder(testData("v1")); }

    void savesVersion1AsItWasWritten()
    {
        for (const auto* file : {"v1/small.pso.json", "v1/edits.pso.json"})
            QCOMPARE(formatRecipe(openProject(testData(file)).recipe()), pso::asText(contentOf(testData(file))));
    }

    void namesEditsAndRemovalsApplyToImports()
    {
        const Archive archive = openFile(testData("v1/edits.pso.json"));
        QCOMPARE(namesOf(archive), (QStringList{"panel", "tally", "panel/glow", "panel/glow/back", "count/slow"}));
        QCOMPARE(valueOf(archive, "panel/glow/back", "depth.func"), "greater");
    }

    void aOneFieldEditIsAOneLineDiff()
    {
        const Project project = openProject(testData("v1/small.pso.json"));
        RecipeEditor editor(project);
        must(editor.set("panel/glow/back", settings("raster.cull=none")));
        QCOMPARE(formatRecipe(editor.recipe()), pso::replaced(m_text, "\"front\"", "\"none\""));
    }

    void readsTheSameHoweverItWasSaved()
    {
        const Archive clean = openFile(testData("v1/small.pso.json"));
        const std::u16string wide = u"\ufeff" + QString::fromStdString(m_text).toStdU16String();
        const QByteArray utf16(reinterpret_cast<const char*>(wide.data()), 2 * std::ssize(wide));
        for (const std::string& saved :
             {"\xef\xbb\xbf" + m_text, pso::replaced(m_text, "\n", "\r\n"), utf16.toStdString(),
              pso::replaced(m_text, "\"sprite", "\".\\\\sub\\\\..\\\\sprite"),
              pso::replaced(m_text, "\"front\"", "\"D3D12_CULL_MODE_FRONT\"")})
            QVERIFY(changesBetween(clean, openFile(m_scratch.write("saved.pso.json", saved))).empty());
    }

    void aMistakeIsPlaced_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        QTest::newRow("field") << "raster.cull" << "raster.cul"
                               << "changed.pso.json:20: variants[1].state.raster.cul: ";
        QTest::newRow("value") << "\"front\"" << "\"frnt\"" << "\"front\"";
        QTest::newRow("member") << "\"variants\"" << "\"varients\"" << "Did you mean \"variants\"?";
        QTest::newRow("twice") << "\"base\": \"count\"" << "\"base\": \"count\", \"base\": \"panel\"" << "given twice";
        QTest::newRow("comma") << "2}}" << "2},}" << "trailing commas";
        QTest::newRow("version") << "\"version\": 1" << "\"version\": 2" << "version 2";
        QTest::newRow("base") << "\"base\": \"count\"" << "\"base\": \"cont\"" << "Did you mean \"count\"?";
        QTest::newRow("cycle") << "\"base\": \"panel\"" << "\"base\": \"panel/glow/back\"" << "a variant of itself";
        QTest::newRow("recompile") << "\"raster.cull\": \"front\"" << "\"topology\": \"line\"" << "recompile";
        QTest::newRow("file") << "count.cs.spv" << "gone.spv" << "gone.spv";
        QTest::newRow("stage") << "\"cs\"" << "\"vs\"" << "limits.cs.max_waves";
        QTest::newRow("preset") << "\"additive\"" << "\"aditive\"" << "Did you mean \"additive\"?";
        QTest::newRow("nesting") << "\"small.psoa\"" << QString(100'000, '[') << "nested";
    }

    void aMistakeIsPlaced()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, message);
        const QString error = errorOf(openWith(from.toStdString(), to.toStdString()));
        QVERIFY2(error.contains(message) && error.contains("changed.pso.json"), qPrintable(error));
    }

    void bakingOverTheImportAgainChangesNothing()
    {
        for (const auto* file : {"game.psoa", "game.foz"}) {
            Archive start = openFile(sample("emberfall.psoa"));
            start.removeIf([&](PipelineIndex i) { return start[i].isVariant(); });
            const Path archive = m_scratch / file;
            must(bakeTo(start, archive));
            const std::string base = openFile(archive)[0].name;
            const Path recipe = m_scratch.write(
                "over.pso.json",
                pso::asBytes(formatRecipe({.imports = {file}, .variants = {{"mine", base, {"x-ray"}}}})));
            must(bakeTo(openFile(recipe), archive));
            const Blob once = contentOf(archive);
            must(bakeTo(openFile(recipe), archive));
            QVERIFY2(contentOf(archive) == once, file);
            QCOMPARE(openFile(archive).size(), start.size() + 1);
        }
    }

    void aPatchLeadsFromEitherRecipeToTheOther()
    {
        std::mt19937 random(1);
        const auto anyRecipe = [&] {
            Recipe recipe{.note = std::to_string(random() % 2)};
            for (auto count = random() % 8; count > 0; --count) {
                recipe.variants.push_back({std::to_string(random() % 4), std::to_string(random() % 2)});
                recipe.remove.resize(random() % 5, std::to_string(random() % 3));
            }
            return recipe;
        };
        for (int trial = 0; trial < 2000; ++trial) {
            const Recipe before = anyRecipe();
            const Recipe after = anyRecipe();
            const RecipePatch patch(before, after);
            QVERIFY(patch.applied(before) == after);
            QVERIFY(patch.reverted(after) == before);
            QCOMPARE(patch.empty(), before == after);
        }
    }
};

KILN_TEST(RecipeTest)
#include "recipe_test.moc"
