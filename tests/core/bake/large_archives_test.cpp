#include "compare/nearest.h"
#include "model/combine.h"
#include "recipe/recipe_editor.h"
#include "recipe/resolve.h"
#include "support/fixtures.h"
#include "support/generator.h"
#include "support/test_main.h"

#include <fmt/format.h>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

bool areAlike(const Archive& archive, const Sharing& a, const Sharing& b)
{
    const auto sameBits = [](const auto& left, const auto& right) {
        return std::memcmp(&left, &right, sizeof(left)) == 0;
    };
    bool alike = sameBits(a.counts(), b.counts()) && sameBits(a.totals(), b.totals()) &&
                 std::ranges::equal(a.components(), b.components());
    for (ComponentIndex i = 0; i < archive.components.size(); ++i)
        alike = alike && a.users(archive, i) == b.users(archive, i) && a.users(archive, i, 3) == b.users(archive, i, 3);
    for (PipelineIndex i = 0; i < archive.size(); ++i)
        alike = alike && a.family(i) == b.family(i) && (i % 50 != 2 || a.variantsOf(i) == b.variantsOf(i));
    return alike;
}

bool areAlike(const Archive& a, const Archive& b)
{
    return std::ranges::equal(a.pipelines(), b.pipelines(), [&](const Pipeline& left, const Pipeline& right) {
        return left.name == right.name && left.base == right.base && sameComponents(a, left, b, right) &&
               a.overrides(left) == b.overrides(right);
    });
}

/// Changes or adds a few pipelines, and now and then removes one.
Archive scrambled(Archive edited, std::mt19937& random)
{
    for (int step = 0; step < 3; ++step) {
        const PipelineIndex index = random() % edited.size();
        Pipeline pipeline = edited[index];
        const Slot slot = std::array{Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::ps}[random() % 4];
        pipeline.components[slot] = random() % 2
                                        ? edited[random() % edited.size()].components[slot]
                                        : edited.addComponent(pso::kindOf(slot), SharedBytes(Blob(4, random() % 2)));
        if (random() % 2) {
            edited.edit(index) = pipeline;
        } else {
            pipeline.name = fmt::format("added{}", step);
            pipeline.base = random() % 4 ? index : noPipeline;
            edited.add(pipeline);
        }
    }
    if (random() % 10 == 0)
        edited.removeIf([](PipelineIndex index) { return index == 4003; });
    return edited;
}

Result<> makeRandomEdit(RecipeEditor& editor, const Archive& archive, std::mt19937& random)
{
    const std::string& name = archive[random() % archive.size()].name;
    switch (random() % 6) {
    case 0: return editor.createVariant(name, editor.unusedName(name + "/new"), settings("raster.cull=none"));
    case 1: return editor.set(name, settings("depth.write=false"));
    case 2: return editor.rename(name, fmt::format("level0/material0/pass{}", random() % 5));
    case 3: return editor.rebase(name, archive[random() % archive.size()].name);
    default: return editor.remove(std::array{name});
    }
}

} // namespace

/// What makes work on a large archive fast gives what the long way round gives.
class LargeArchivesTest : public QObject {
    Q_OBJECT

    const Archive m_archive = generateArchive(5000);

private Q_SLOTS:
    void cleanup() { qunsetenv("PSOKILN_THREADS"); }

    void anyNumberOfThreadsGivesTheSame_data()
    {
        QTest::addColumn<QByteArray>("extension");
        QTest::newRow("psoa") << QByteArray(".psoa");
        QTest::newRow("foz") << QByteArray(".foz");
    }

    void anyNumberOfThreadsGivesTheSame()
    {
        QFETCH(const QByteArray, extension);
        const Scratch scratch;
        const auto resultsWith = [&](const char* threads) {
            qputenv("PSOKILN_THREADS", threads);
            const Path path = scratch / (threads + extension).toStdString();
            const BakeResult report = must(bakeTo(generateArchive(2500), path));
            const Archive archive = openFile(path);
            return std::tuple(contentOf(path), encoded(archive, ".psoa", true), namesOf(archive, "fill=wireframe"),
                              report.pipelines.families);
        };
        const auto alone = resultsWith("1");
        QCOMPARE(std::get<2>(alone).size(), 625);
        QVERIFY(resultsWith("5") == alone);
    }

    void anyNumberOfThreadsFindsTheSameNeighbours()
    {
        const Archive capture = nextBuildOf(m_archive);
        const auto closestWith = [&](const char* threads) {
            qputenv("PSOKILN_THREADS", threads);
            Job job;
            std::vector<std::pair<PipelineIndex, Verdict>> found;
            for (const Neighbour& each : must(coverageOf(m_archive, capture, job)).closest)
                found.emplace_back(each.pipeline, each.verdict);
            return found;
        };
        const auto alone = closestWith("1");
        QVERIFY(closestWith("5") == alone);
        for (PipelineIndex i = 0; i < capture.size(); ++i) {
            const bool isSame = sameComponents(m_archive, m_archive[i], capture, capture[i]);
            QCOMPARE(alone[i].second == Verdict::covered, isSame);
            QVERIFY(isSame || alone[i].second == nearest(m_archive, capture, capture[i], 1).front().verdict);
        }
    }

    void theFirstNamesAreAnnouncedOnce()
    {
        const Scratch scratch;
        Blob longCapture = encoded(generateArchive(2000), ".foz");
        longCapture.resize(20U << 20); // Long enough for its start to be read alone.
        for (const Path& path :
             {scratch.write("game.psoa", encoded(m_archive, ".psoa")), scratch.write("game.foz", longCapture)}) {
            std::vector<QStringList> announced;
            Job job;
            job.observeFirstNames([&](const std::vector<std::string>& names) { announced.push_back(toList(names)); });
            const Archive archive = must(openArchive(std::array{path}, Access::copy, job));
            QCOMPARE(announced, std::vector{namesOf(archive).first(blockSize)});
        }
    }

    void sharingCarriedFromEditToEditIsAsIfWorkedOutAfresh()
    {
        std::mt19937 random(1);
        Archive earlier = m_archive;
        Sharing carried(earlier);
        for (int trial = 0; trial < 120; ++trial) {
            const Archive edited = scrambled(m_archive, random);
            carried = Sharing(edited, earlier, carried);
            QVERIFY(areAlike(edited, carried, Sharing(edited)));
            earlier = edited;
        }
    }

    void removingFirstGivesWhatRemovingLastGives()
    {
        const Scratch scratch;
        const Project opened = openProject(scratch.write("game.psoa", encoded(generateArchive(16), ".psoa")));
        std::mt19937 random(1);
        for (int trial = 0; trial < 300; ++trial) {
            Project project = opened;
            for (int step = 0; step < 7 && project.archive().size() > 0; ++step) {
                RecipeEditor editor(project);
                if (!makeRandomEdit(editor, project.archive(), random))
                    continue;
                PipelineFactory factory;
                Job job;
                const Resolved plain = must(resolve(editor.recipe(), {}, opened.imported(), factory, job));
                const Result<Project> quick = editor.finish();
                QCOMPARE(errorOf(quick).toStdString(), plain.errors.empty() ? "" : plain.errors.front().message);
                QVERIFY(!quick || areAlike(quick->archive(), plain.archive));
                project = quick.value_or(project);
            }
        }
    }

    void aDiffIsThePairsThatDiffer()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        const auto pathsOf = [](const std::vector<FieldPair>& pairs) {
            QStringList paths;
            for (const FieldPair& pair : pairs)
                paths.append(QString::fromStdString(pair.to.path));
            return paths;
        };
        for (const Pipeline& pipeline : archive.pipelines()) {
            const PipelineState from = archive.state(archive[0]);
            const PipelineState to = archive.state(pipeline);
            for (const Comparison comparison : {Comparison::exact, Comparison::effect}) {
                std::vector<FieldPair> differing = pairFields(from, to);
                std::erase_if(differing, [&](const FieldPair& pair) { return !pair.differs(comparison); });
                QCOMPARE(pathsOf(diffFields(from, to, comparison)), pathsOf(differing));
            }
        }
    }

    void aRemovalSparesWhatIsStoredUnderTheSameName()
    {
        const Archive imported = [] {
            Archive archive = generateArchive(8);
            archive.keysByAlias[archive[1].name] = archive[5].name;
            return archive;
        }();
        const Recipe recipe{.remove = {imported[1].name}};
        PipelineFactory factory;
        Job job;
        const Archive trimmed = must(resolve(recipe, {}, imported, factory, job)).archive;
        QVERIFY(trimmed.find(imported[5].name) != noPipeline);
        QVERIFY(!mayRemoveFirst(recipe, {}, imported, trimmed));
    }

    void usersAreRightWhereAPipelineListsAComponentTwice()
    {
        Archive before = generateArchive(8);
        const ComponentIndex twice = before.addComponent(ComponentKind::shader, SharedBytes(Blob(8, 1)));
        before.edit(1).attached = {twice, twice};
        before.edit(5).attached = {twice};
        Archive after = before;
        after.edit(1).attached.clear();
        QCOMPARE(Sharing(after, before, Sharing(before)).users(after, twice), std::vector{5U});
        QCOMPARE(Sharing(before, Sharing::Users::counted).users(before, twice), Sharing(before).users(before, twice));
    }

    void anEditAfterARemovalSharesWhatItLeavesAlone()
    {
        const Scratch scratch;
        const Project opened = openProject(scratch.write("game.psoa", encoded(m_archive, ".psoa")));
        RecipeEditor removing(opened);
        must(removing.remove(std::array{m_archive[0].name}));
        const Project trimmed = must(removing.finish());
        RecipeEditor setting(trimmed);
        must(setting.set(m_archive[1].name, settings("raster.cull=none")));
        QCOMPARE(unsharedPipelines(must(setting.finish()).archive(), trimmed.archive()).size(),
                 ChunkedVector<Pipeline>::chunkSize);
    }

    void anEditLeavesOtherCopiesAloneAndSharesTheRest()
    {
        Archive edited = m_archive;
        edited.rename(4999, "renamed");
        QVERIFY(m_archive.find("renamed") == noPipeline);
        QVERIFY(edited.find("renamed") == 4999);
        QCOMPARE(edited.find(m_archive[4999].name), noPipeline);
        QCOMPARE(&edited[0], &m_archive[0]);

        const SharedBytes bytes(Blob(8, 1));
        const ComponentIndex added = edited.addComponent(ComponentKind::shader, bytes);
        edited.components.edit(0).isLoose = !m_archive.components[0].isLoose;
        QVERIFY(edited.components[0].isLoose != m_archive.components[0].isLoose);
        QCOMPARE(m_archive.components.find(edited.components[added].id), noComponent);
        Archive again = edited;
        QCOMPARE(again.addComponent(ComponentKind::shader, bytes), added);
        QCOMPARE(again.components.add(m_archive.components[1]), 1U);
        QCOMPARE(again.find("renamed"), 4999U);
    }
};

KILN_TEST(LargeArchivesTest)
#include "large_archives_test.moc"
