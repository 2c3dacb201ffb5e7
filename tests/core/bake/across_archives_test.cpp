#include "bake/merge.h"
#include "compare/archive_diff.h"
#include "compare/nearest.h"
#include "model/combine.h"
#include "recipe/derive.h"
#include "report/render.h"
#include "support/capture.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

ArchiveDiff changesFrom(const Archive& from, const Archive& to)
{
    Job job;
    return must(diffArchives(from, to, Comparison::exact, job));
}

void addEachFormat()
{
    QTest::addColumn<QString>("path");
    const auto add = [](const Path& path) { QTest::newRow(fileName(path).c_str()) << pathText(path); };
    add(sample("emberfall.psoa"));
    for (const auto* file : {"foz/qtquick3d.foz", "foz/zink-piglit-libraries.foz", "unity/hdrp-d3d12.graphicsstate",
                             "sodb/sdl-from-schema.sodb"}) {
        if (hasCorpus())
            add(corpus(file));
    }
}

Path currentFile()
{
    QFETCH(QString, path);
    return pathOf(path);
}

Project withSmallRecipe(const std::function<void(Recipe&)>& change)
{
    const Project project = openProject(testData("v1/small.pso.json"));
    Recipe recipe = project.recipe();
    change(recipe);
    return must(project.withRecipe(recipe));
}

} // namespace

class AcrossArchivesTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    Job m_job;

private Q_SLOTS:
    void oneMissAndAWholeCaptureGetTheSameAnswer()
    {
        const auto sampled = [](int count, std::uint32_t mask) {
            return QString(R"({"multisampleState": {"rasterizationSamples": %1, "sampleMask": [%2]}})")
                .arg(count)
                .arg(mask)
                .toStdString();
        };
        Capture many;
        for (std::uint32_t i = 1; i < 1200; ++i)
            many.addGraphics(i, sampled(i == 1100 ? 1 : 4, i));
        const Archive shipped = many.read();
        const Archive capture = Capture().addGraphics(1, sampled(1, 5000)).read();
        Job job;
        const Neighbour closest = must(coverageOf(shipped, capture, job)).closest.at(0);
        QVERIFY(closest.pipeline == 1099);
        QVERIFY(closest.fields.size() == 1);
        QCOMPARE(nearest(shipped, capture, capture[0], 5).at(0).pipeline, closest.pipeline);
    }

    void mergingAFileWithItselfChangesNothing_data() { addEachFormat(); }
    void mergingAFileWithItselfChangesNothing()
    {
        const Path path = currentFile();
        const MergePlan merger = must(planMerge({path, path}, Preference::neither, Access::map, {}, m_job));
        QCOMPARE(merger.duplicates, openFile(path).size());
        QVERIFY(merger.added == 0);
        QVERIFY(merger.conflicts.empty());
        const Blob merged = joined(merger.plan.value().encoded.pieces);
        QVERIFY(path.extension() == ".sodb" ? changesFrom(openFile(path), must(readBytes(merged))).empty()
                                            : merged == contentOf(path));
    }

    void randomPartsVerifyAndMergeBackIntoTheWhole_data() { addEachFormat(); }
    void randomPartsVerifyAndMergeBackIntoTheWhole()
    {
        const Scratch scratch;
        const Archive whole = openFile(currentFile());
        const std::string extension = toUtf8(currentFile().extension());
        std::mt19937 random(3);
        for (int trial = 0; trial < 3; ++trial) {
            const Pipeline& pivot = whole[random() % whole.size()];
            const std::string test = "=" + toString(whole.components[pivot.usedComponents().at(random() % 2)].id);
            std::vector<Path> parts;
            for (const std::string& query : {"uses" + test, "uses!" + test}) {
                parts.push_back(scratch / (std::to_string(parts.size()) + extension));
                const Pruning pruning = pruningOf(openProject(currentFile()), query, {parts.back()}, m_job);
                must(commitBake(pruning.plan, m_job));
                const Archive part = openFile(parts.back());
                QVERIFY(!anyErrors(part.findings));
                QVERIFY(pruning.bytesAfter <= pruning.bytesBefore);
                QVERIFY(std::ranges::none_of(part.components, &Component::isLoose));
                QVERIFY(extension != ".foz" || !hasPython() || passesSecondReader(parts.back()));

                const ArchiveDiff forwards = must(diffArchives(whole, part, Comparison::effect, m_job));
                QVERIFY(forwards.added.empty());
                QVERIFY(forwards.changed.empty());
                QCOMPARE(forwards.removed.size(), pruning.removedPipelines);
                QCOMPARE(must(diffArchives(part, whole, Comparison::effect, m_job)).added, forwards.removed);
            }
            const MergePlan merger = must(planMerge(parts, Preference::neither, Access::copy, {}, m_job));
            QVERIFY(must(diffArchives(whole, must(readBytes(joined(merger.plan.value().encoded.pieces))),
                                      Comparison::effect, m_job))
                        .empty());
        }
    }

    void aConflictIsNeverSettledSilently()
    {
        const Scratch scratch;
        const Path other = scratch.write("other.psoa", encoded(withSmallRecipe([](Recipe& it) {
                                                                   it.variants[1].state = settings("raster.cull=both");
                                                                   it.variants.push_back({"extra", "panel", {"x-ray"}});
                                                               }).archive(),
                                                               ".psoa"));
        const Outcome refused = cli({"merge", m_small, other, "-o", scratch / "out.psoa", "--json"});
        QCOMPARE(refused.exitCode, 1);
        QVERIFY(!std::filesystem::exists(scratch / "out.psoa"));
        for (const auto& [member, count] : {std::pair{"new", 1}, {"duplicate", 5}, {"conflicting", 1}})
            QCOMPARE(refused.json()[member], count);
        QCOMPARE(cli({"merge", m_small, other, "-o", scratch / "out.psoa", "--prefer", "last"}).exitCode, 0);
        QCOMPARE(valueOf(openFile(scratch / "out.psoa"), "panel/glow/back", "raster.cull"), "both");
    }

    void damageIsNeverCopiedOn()
    {
        REQUIRE_CORPUS();
        const Scratch scratch;
        std::vector<Argument> command{"merge", corpus("foz/vkcube.foz"), corpus("foz/damaged/qtquick3d-flipped.foz"),
                                      "-o", scratch / "out.foz"};
        QVERIFY(cli(command).errors.contains("435f6037afe129bd"));
        command.emplace_back("--skip-damaged");
        QCOMPARE(cli(command).exitCode, 1);
        QCOMPARE(namesOf(openFile(scratch / "out.foz"), "status=good").size(), 106);
    }

    void aDryRunOfPruneWritesNothing()
    {
        const QJsonValue json = cli({"prune", m_small, "--keep", "slow", "--dry-run", "--json"}).json();
        QCOMPARE(json["kept"], 2);
        QCOMPARE(json["bytes_before"], int(contentOf(m_small).size()));
        QVERIFY(json["bytes_saved"].toInt() > 2000);
        QVERIFY(json["output"].isNull());
    }

    void whatIsPrunedNeedNotFitTheFormat()
    {
        const Scratch scratch;
        const Path output = scratch / "panel.foz";
        QCOMPARE(cli({"bake", m_small, "-o", output}).exitCode, 2);
        QCOMPARE(cli({"prune", m_small, "--keep", "name=panel", "-o", output}).exitCode, 0);
        QCOMPARE(openFile(output).size(), 1U);
    }

    void aChangedShaderIsListedWithItsUsersAndItsCost()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("v1"));
        Blob shader = contentOf(scratch / "flat.ps.spv");
        shader[8] ^= 1;
        scratch.write("flat.ps.spv", shader);
        const Outcome outcome = cli({"diff", m_small, scratch / "small.pso.json", "--json"});
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.json()["changed"][0]["fields"][0]["path"], "shader.ps");
        QCOMPARE(outcome.json()["shaders"][0]["users"].toArray().size(), 4);
        QCOMPARE(outcome.json()["bytes"]["shader"]["new"], int(shader.size()));
        QCOMPARE(cli({"diff", m_small, testData("v1/small-compressed.psoa"), "--exact"}).exitCode, 0);
    }

    void pipelinesNamedByHashesPairByContent()
    {
        const auto asFoz = [](const Project& project) {
            Archive archive = project.archive();
            archive.removeIf([&](PipelineIndex i) { return archive[i].kind == PipelineKind::compute; });
            return must(readBytes(encoded(archive, ".foz")));
        };
        const ArchiveDiff diff = changesFrom(
            asFoz(withSmallRecipe([](Recipe&) {})),
            asFoz(withSmallRecipe([](Recipe& it) { it.variants[1].state = settings("raster.cull=both"); })));
        QVERIFY(diff.added.empty());
        QVERIFY(diff.removed.empty());
        QCOMPARE(diff.changed.at(0).fields.at(0).to.text(), "both");
    }

    void aMissIsCoveredDerivableOrNeedsACompile()
    {
        const Project shipped = openProject(m_small);
        const Archive capture = withSmallRecipe([](Recipe& it) {
                                    it.variants.push_back({"idle", "panel", {}, settings("blend.rt0.src=zero")});
                                    it.variants.push_back({"wire", "panel/glow", {"wireframe"}});
                                    for (const auto* name : {"lines", "more lines"}) {
                                        it.pipelines.push_back(it.pipelines[0]);
                                        it.pipelines.back().name = name;
                                        it.pipelines.back().state = settings("topology=line");
                                    }
                                }).archive();
        const Coverage coverage = must(coverageOf(shipped.archive(), capture, m_job));
        QCOMPARE(coverage.counts, (decltype(coverage.counts){{7, 1, 2}}));
        QCOMPARE(coverage.causes.at(0).path, "topology");

        const Neighbour closest = nearest(shipped.archive(), capture, pipelineOf(capture, "wire"), 3).at(0);
        QCOMPARE(shipped.archive()[closest.pipeline].name, "panel/glow");
        RecipeEditor editor(shipped);
        QCOMPARE(toList(must(addCoveringVariants(editor, shipped.archive(), coverage.closest))),
                 QStringList{"panel/glow/fill-wireframe"});
        QCOMPARE(must(coverageOf(must(editor.finish()).archive(), capture, m_job)).counts[Verdict::derivable], 0U);

        const QJsonValue json = cli({"nearest", m_small, "panel/glow/back", "--in", m_small, "--json"}).json();
        QCOMPARE(json[1]["name"], "panel/glow");
        QCOMPARE(json[1]["fields"][0]["path"], "raster.cull");
    }

    void csvKeepsTextAsText()
    {
        QCOMPARE(csvText({{"=1+1", "-2.5", "a,\"b\"", "-cmd", "@x"}}),
                 "\xef\xbb\xbf'=1+1,-2.5,\"a,\"\"b\"\"\",'-cmd,'@x\n");
        QVERIFY(cli({"list", m_small, "--csv"}).output.contains("\npanel/glow,graphics,panel,good"));
        for (const auto* command : {"info", "verify", "lint"})
            QCOMPARE(cli({command, m_small, "--csv"}).exitCode, 0);
    }
};

KILN_TEST(AcrossArchivesTest)
#include "across_archives_test.moc"
