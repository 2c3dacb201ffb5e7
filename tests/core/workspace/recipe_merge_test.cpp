#include "recipe/recipe_editor.h"
#include "state/field_diff.h"
#include "state/state_cache.h"
#include "support/fixtures.h"
#include "support/test_main.h"
#include "workspace/working_copy.h"

#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

Recipe recipeOf(const QString& members)
{
    const std::string text = (R"({"version": 1)" + (members.isEmpty() ? "" : ", " + members) + '}').toStdString();
    return must(parseRecipe(pso::asBytes(text), "/game.pso.json"));
}

Result<> editAtRandom(RecipeEditor& editor, const Archive& archive, std::mt19937& random)
{
    const auto any = [&] { return archive[random() % archive.size()].name; };
    const std::string name = any();
    const std::string fresh = "made-" + std::to_string(random() % 1000);
    const Settings state = settings("raster.depth_bias=" + std::to_string(1 + random() % 1000));
    switch (random() % 7) {
    case 0: return editor.rename(name, fresh);
    case 1: return archive.size() > 3 ? editor.remove({&name, 1}) : Result<>();
    case 2: return editor.set(name, state);
    case 3: return editor.reset(name, [](const Field&) { return true; });
    case 4: return editor.rebase(name, any());
    default: return editor.createVariant(name, fresh, state);
    }
}

Project editedAtRandom(Project project, int edits, std::mt19937& random)
{
    for (int i = 0; i < edits && project.archive().size() > 0; ++i) {
        RecipeEditor editor(project);
        if (editAtRandom(editor, project.archive(), random))
            project = editor.finish().value_or(project);
    }
    return project;
}

} // namespace

class RecipeMergeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void merges_data()
    {
        for (const char* column : {"base", "ours", "theirs", "ifOursWin", "ifTheirsWin"})
            QTest::addColumn<QString>(column);
        const auto row = [](const char* name, const QString& base, const QString& ours, const QString& theirs,
                            const QString& ifOursWin, const QString& ifTheirsWin) {
            QTest::newRow(name) << base << ours << theirs << ifOursWin << ifTheirsWin;
        };
        const auto clean = [&](const char* name, const QString& base, const QString& ours, const QString& theirs,
                               const QString& merged) { row(name, base, ours, theirs, merged, merged); };
        const auto whole = [&](const char* name, const QString& base, const QString& ours, const QString& theirs) {
            row(name, base, ours, theirs, ours, theirs);
        };
        const auto variants = [](const QStringList& entries) { return R"("variants": [)" + entries.join(',') + ']'; };
        const auto entry = [](const QString& name, const QString& base, const QString& state = {}) {
            return QString(R"({"name": "%1", "base": "%2", "state": {%3}})").arg(name, base, state);
        };
        const auto edit = [](const QString& state) { return R"("edits": [{"name": "p", "state": {)" + state + "}}]"; };
        const auto matrix = [](const QString& where) {
            return QString(R"({"name": "{base}/x", "axes": {"a": "x-ray"}, "where": "%1"})").arg(where);
        };
        const QString a = entry("a", "p");
        const QString b = entry("b", "p");
        const QString front = R"("raster.cull": "front")";
        const QString none = R"("raster.cull": "none")";
        const QString readOnly = R"("depth.write": false)";

        clean("both add", "", variants({a}), variants({b}), variants({b, a}));
        clean("both add the same", "", variants({a}), variants({a}), variants({a}));
        clean("each deletes one", variants({a, b}), variants({a}), variants({b}), "");
        clean("other fields", variants({a}), variants({entry("a", "p", front)}), variants({entry("a", "q", readOnly)}),
              variants({entry("a", "q", readOnly + ',' + front)}));
        clean("first edits of a pipeline", "", edit(front), edit(readOnly), edit(readOnly + ',' + front));
        clean("a reset beside an edit", edit(front), "", edit(front + ',' + readOnly), edit(readOnly));
        clean("removals", R"("remove": "a")", R"("remove": ["a", "b"])", R"("remove": "c", "note": "n")",
              R"("remove": ["c", "b"], "note": "n")");
        clean("matrices of one pattern", "", R"("matrices": [)" + matrix("rock") + ']',
              R"("matrices": [)" + matrix("glass") + ']',
              R"("matrices": [)" + matrix("glass") + ',' + matrix("rock") + ']');
        const auto only = [&](const QString& where) { return R"("matrices": [)" + matrix(where) + ']'; };
        whole("a matrix changed twice", only("rock"), only("glass"), only("water"));
        whole("a matrix removed and changed", only("rock"), "", only("water"));
        row("one field", edit(""), edit(front + ',' + readOnly), edit(none), edit(front + ',' + readOnly),
            edit(none + ',' + readOnly));
        whole("one new name", "", variants({entry("a", "p", front)}), variants({entry("a", "p", readOnly)}));
        whole("deleted and changed", variants({a}), "", variants({entry("a", "p", front)}));
        whole("deleted and built on", variants({a}), "", variants({entry("c", "a"), a}));
        whole("removed and built on", "", R"("remove": "p")", variants({a, entry("c", "a")}));
        whole("removed and edited", "", R"("remove": "p")", edit(front));
        whole("removed and renamed", "", R"("remove": "p")", R"("names": [{"stored": "p", "name": "q"}])");
        whole("a pipeline and a variant", "", R"("pipelines": [{"name": "a", "shaders": {"cs": "a.hlsl"}}])",
              variants({a}));
    }

    void merges()
    {
        QFETCH(const QString, base);
        QFETCH(const QString, ours);
        QFETCH(const QString, theirs);
        QFETCH(const QString, ifOursWin);
        QFETCH(const QString, ifTheirsWin);
        for (const auto& [winner, expected] : {std::pair(Side::ours, ifOursWin), {Side::theirs, ifTheirsWin}}) {
            const MergedRecipe merged = mergeRecipes(recipeOf(base), recipeOf(ours), recipeOf(theirs), {}, winner);
            QCOMPARE(formatRecipe(merged.recipe).c_str(), formatRecipe(recipeOf(expected)).c_str());
            QCOMPARE(merged.conflicts.empty(), ifOursWin == ifTheirsWin);
        }
    }

    void anyTwoRunsOfEditsMergeIntoARecipeThatOpens()
    {
        const Project opened = openProject(testData("v1/small.psoa"));
        std::mt19937 random(1);
        for (int trial = 0; trial < 1000; ++trial) {
            const Project base = editedAtRandom(opened, 3, random);
            const Recipe ours = editedAtRandom(base, 2, random).recipe();
            const Recipe theirs = editedAtRandom(base, 2, random).recipe();
            for (const Side winner : {Side::ours, Side::theirs}) {
                const Recipe merged = mergeRecipes(base.recipe(), ours, theirs, opened.imported(), winner).recipe;
                const QString error = errorOf(opened.withRecipe(merged));
                // New bases can add up to a cycle, or to a field that does not apply. The window reports those.
                QVERIFY2(error.isEmpty() || error.contains("a variant of itself") || error.contains("cannot be set"),
                         (error.toStdString() + formatRecipe(base.recipe()) + formatRecipe(ours) +
                          formatRecipe(theirs) + formatRecipe(merged))
                             .c_str());
            }
        }
    }

    void aRecipeSavedAfterARebakeGivesWhatWasShown_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {".psoa", ".foz", ".sodb", ".graphicsstate"})
            QTest::newRow(extension) << extension;
    }

    void aRecipeSavedAfterARebakeGivesWhatWasShown()
    {
        const std::string extension = QTest::currentDataTag();
        const Blob original = madeUpArchive(extension);
        const auto effectsIn = [](const Archive& archive) {
            std::set<ContentId> effects;
            for (const Pipeline& pipeline : archive.pipelines())
                effects.insert(StateCache().effectOf(EncodedState::of(archive, pipeline)));
            return effects;
        };
        std::mt19937 random(1);
        int saves = 0;
        for (int trial = 0; trial < 100; ++trial) {
            const Scratch scratch;
            const Path path = scratch.write("game" + extension, original);
            Job job;
            WorkingCopy copy = must(WorkingCopy::open({path}, {}, job));
            const Project earlier = editedAtRandom(copy.project(), 2, random);
            copy.edit(editedAtRandom(earlier, 2, random));
            const auto report = bake(copy.project().archive(), {.output = path, .keepsBackup = false}, job);
            if (!report)
                continue;
            copy.noteBaked(copy, *report);
            copy.edit(editedAtRandom(random() % 2 ? earlier : copy.project(), 1, random));
            if (const QString error = errorOf(copy.saveRecipe(scratch / "game.pso.json", job)); !error.isEmpty()) {
                QVERIFY(error.contains("Rebake first"));
                continue;
            }
            const auto reopened = tryOpen(scratch / "game.pso.json");
            const std::string story = errorOf(reopened).toStdString() + formatRecipe(copy.project().recipe()) +
                                      std::string(pso::asText(contentOf(scratch / "game.pso.json")));
            QVERIFY2(reopened && effectsIn(reopened->archive()) == effectsIn(copy.project().archive()), story.c_str());
            QVERIFY2(extension != ".psoa" || changesBetween(reopened->archive(), copy.project().archive()).empty(),
                     story.c_str());
            ++saves;
        }
        QVERIFY(saves > 30);
    }
};

KILN_TEST(RecipeMergeTest)
#include "recipe_merge_test.moc"
