#include "bake/matrix_plan.h"
#include "recipe/derive.h"
#include "recipe/presets.h"
#include "recipe/recipe_editor.h"
#include "state/field_diff.h"
#include "state/state_summary.h"
#include "support/fixtures.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;

namespace {

Result<Project> edited(const Project& project, const std::function<Result<>(RecipeEditor&)>& edit)
{
    RecipeEditor editor(project);
    KILN_CHECK(edit(editor));
    return editor.finish();
}

} // namespace

class AuthoringTest : public QObject {
    Q_OBJECT

    const Project m_small = openProject(testData("v1/small.psoa"));

private Q_SLOTS:
    void everyPresetIsRecognisedOnceApplied()
    {
        const Project project = openProject(sample("emberfall.psoa"));
        const auto presets = Presets(project.recipe()).all();
        QCOMPARE(presets.size(), 15U);
        for (const Preset& preset : presets) {
            const Archive archive =
                must(deriveVariants(project, {.base = "opaque/rock", .name = "it", .presets = {preset.label}}))
                    .project.archive();
            QCOMPARE(presetNames(presets, archive.state(pipelineOf(archive, "it")), preset.slot()), preset.label);
        }
    }

    void blendingReadsAsAnEquation()
    {
        const PipelineState glow = m_small.archive().state(pipelineOf(m_small.archive(), "panel/glow"));
        QCOMPARE(blendEquation(glow, 0, BlendPart::color), "src × src.a + dst");
        QCOMPARE(blendEquation(glow, 0, BlendPart::alpha), "dst.a");
    }

    void variantsFollowTheirBaseExceptWhereTheyOverrideIt()
    {
        const Archive archive = must(edited(m_small, [](RecipeEditor& it) {
                                    return it.set("panel", settings("raster.cull=both depth.write=false"));
                                })).archive();
        QCOMPARE(valueOf(archive, "panel/glow", "raster.cull"), "both");
        QCOMPARE(valueOf(archive, "panel/glow/back", "raster.cull"), "front");
        QCOMPARE(valueOf(archive, "panel/glow/back", "depth.write"), "false");
    }

    void rebasingKeepsTheOverridesAndRefusesCycles()
    {
        const Archive archive =
            must(edited(m_small, [](RecipeEditor& it) { return it.rebase("panel/glow/back", "panel"); })).archive();
        QCOMPARE(valueOf(archive, "panel/glow/back", "raster.cull"), "front");
        QCOMPARE(valueOf(archive, "panel/glow/back", "blend.rt0.enable"), "false");
        QVERIFY(errorOf(edited(m_small, [](RecipeEditor& it) {
                    return it.rebase("panel/glow", "panel/glow/back");
                })).contains("itself"));
    }

    void renamingAndRemovingCarryVariantsAlong()
    {
        const Project renamed = must(edited(m_small, [](RecipeEditor& it) { return it.rename("panel/glow", "halo"); }));
        QCOMPARE(namesOf(renamed.archive(), "base=halo"), QStringList{"panel/glow/back"});
        const Project removed =
            must(edited(renamed, [](RecipeEditor& it) { return it.remove(std::array<std::string, 1>{"panel"}); }));
        QCOMPARE(namesOf(removed.archive()), (QStringList{"count", "count/slow"}));
        QVERIFY(
            errorOf(edited(m_small, [](RecipeEditor& it) { return it.rename("panel", "count"); })).contains("already"));
    }

    void aMatrixMakesEveryNameAndStaysARule()
    {
        const MatrixEntry matrix{.name = "{base}/{blend}+{faces}",
                                 .where = "kind=graphics",
                                 .axes = {{"blend", {"opaque", "multiply"}}, {"faces", {"base", "two-sided"}}}};
        const MatrixPlan plan = must(planMatrix(m_small, matrix));
        QCOMPARE(plan.expansion.variants.size(), 4U); // The engine loads by name, so one that equals its base counts.

        Recipe recipe = m_small.recipe();
        recipe.matrices.push_back(matrix);
        const Project extended = must(m_small.withRecipe(recipe));
        QVERIFY(extended.recipe().variants.empty());
        QCOMPARE(valueOf(extended.archive(), "panel/multiply+two-sided", "blend.rt0.src"), "dest_color");
        QCOMPARE(encoded(extended.archive(), ".psoa").size() - encoded(m_small.archive(), ".psoa").size(),
                 plan.addedBytes);
    }

    void presetsTurnWithReversedDepth()
    {
        Recipe recipe = m_small.recipe();
        recipe.variants = {{"far", "panel", {"reversed-z"}}, {"both", "panel", {"reversed-z", "shadow-bias"}}};
        recipe.matrices = {{.name = "{base}/{n}", .bases = {"far"}, .axes = {{"n", {"x-ray", "decal-bias"}}}}};
        const Project project = must(m_small.withRecipe(recipe));
        QCOMPARE(valueOf(project.archive(), "far/x-ray", "depth.func"), "less");
        QCOMPARE(valueOf(project.archive(), "far/decal-bias", "raster.depth_bias"), "16");
        QCOMPARE(valueOf(project.archive(), "both", "raster.slope_bias"), "-1.5");
        for (const auto& [base, test] : {std::pair("far", "less"), {"panel", "greater"}}) {
            const Project derived =
                must(deriveVariants(project, {.base = base, .name = "v", .presets = {"x-ray"}})).project;
            const Recipe saved = must(parseRecipe(pso::asBytes(formatRecipe(derived.recipe())), "it.pso.json"));
            QCOMPARE(findSetting(saved.variants.back().state, "depth.func")->value, test);
        }
    }

    void aNewBaseGetsTheMatrixsVariants()
    {
        const Project project = openProject(testData("v1/small.pso.json"));
        Recipe recipe = project.recipe();
        recipe.matrices = {{.name = "{base}/{look}", .where = "kind=graphics", .axes = {{"look", {"wireframe"}}}}};
        recipe.pipelines.push_back(recipe.pipelines[0]);
        recipe.pipelines.back().name = "strip";
        recipe.pipelines.back().state = settings("topology=triangle_strip");
        QCOMPARE(namesOf(must(project.withRecipe(recipe)).archive(), "raster.fill=wireframe"),
                 (QStringList{"panel/wireframe", "strip/wireframe"}));
    }

    void anOversizedMatrixIsRefused()
    {
        MatrixEntry matrix{.name = "{base}", .bases = {"panel"}};
        for (char axis = 'a'; axis <= 'z'; ++axis) {
            matrix.axes.push_back({{axis}, {"base", "wireframe"}});
            matrix.name += std::string{'{', axis, '}'};
        }
        QCOMPARE(planMatrix(m_small, matrix).error().code, Code::overLimit);
    }

    void foldingLeavesEveryStateAsItWas()
    {
        REQUIRE_CORPUS();
        const Project project = openProject(corpus("foz/qtquick3d.foz"));
        const Project folded =
            must(edited(project, [](RecipeEditor& it) { return it.foldIntoVariants().map([](std::size_t) {}); }));
        const Archive baked = must(readBytes(encoded(folded.archive(), ".psoa")));
        QCOMPARE(namesOf(baked, "base=none").size(), 46);
        QCOMPARE(namesOf(baked, "base!=none").size(), 60);
        QVERIFY(changesBetween(project.archive(), baked).empty());
    }

    void aQueryDerivesFromEveryMatch()
    {
        const Derived derived =
            must(deriveVariants(m_small, {.where = "kind=graphics", .name = "open", .presets = {"two-sided"}}));
        QCOMPARE(toList(derived.names),
                 (QStringList{"panel/open", "panel/glow/open", "panel/glow/back/open", "panel/two-sided/open"}));
    }
};

KILN_TEST(AuthoringTest)
#include "authoring_test.moc"
