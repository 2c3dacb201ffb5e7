#include "model/combine.h"
#include "query/query.h"
#include "recipe/derive.h"
#include "state/family.h"
#include "state/field_diff.h"
#include "state/state_cache.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <random>

using namespace psokiln;
using namespace psokiln::test;

class AnalysisTest : public QObject {
    Q_OBJECT

    const Project m_project = openProject(testData("v1/small.psoa"));
    const Archive& m_archive = m_project.archive();

private Q_SLOTS:
    void queriesIgnoreCaseInAnyScript()
    {
        Archive archive;
        archive.add({.name = "Скала/E\u0301te\u0301"});
        archive.add({.name = "ete"});
        for (const char* query : {"СКАЛА", "éTÉ", "name=скала/été"})
            QCOMPARE(namesOf(archive, query).size(), 1);
    }

    void queries_data()
    {
        QTest::addColumn<QString>("matches");
        QTest::newRow("GLOW") << "panel/glow panel/glow/back";
        QTest::newRow("raster.cull=none") << "panel/two-sided";
        QTest::newRow("cull = VK_CULL_MODE_FRONT_BIT") << "panel/glow/back";
        QTest::newRow("raster.cull!=back") << "panel/glow/back panel/two-sided";
        QTest::newRow("raster.depth_bias<0 back") << "panel/glow/back";
        QTest::newRow("limits.cs.max_groups>=1") << "count/slow";
        QTest::newRow("kind=compute base=none") << "count";
        QTest::newRow("uses=count.cs.spv") << "count count/slow";
        QTest::newRow("base=\"panel/glow\"") << "panel/glow/back";
        QTest::newRow("status=damaged") << "";
    }

    void queries() { QTEST(namesOf(m_archive, QTest::currentDataTag()).join(' '), "matches"); }

    void aMistakenQuerySaysWhy()
    {
        QVERIFY(errorOf(Query::parse("raster.kull=none")).contains("raster.cull"));
        QVERIFY(errorOf(Query::parse("raster.cull>none")).contains("not a number"));
        QVERIFY(errorOf(Query::parse("status=broken")).contains("damaged"));
        QVERIFY(errorOf(Query::parse("\"rock")).contains("quote"));
    }

    void anIgnoredFieldDiffersOnlyInAnExactComparison()
    {
        const Derived derived =
            must(deriveVariants(m_project, {.base = "panel", .name = "idle", .assignments = {"blend.rt0.src=zero"}}));
        const PipelineState base = m_archive.state(m_archive[0]);
        const PipelineState idle = derived.project.archive().state(pipelineOf(derived.project.archive(), "idle"));
        QVERIFY(diffFields(base, idle, Comparison::effect).empty());
        StateCache states;
        const Archive& both = derived.project.archive();
        QVERIFY(states.effectOf(EncodedState::of(both, both[0])) ==
                states.effectOf(EncodedState::of(both, pipelineOf(both, "idle"))));
        QCOMPARE(diffFields(base, idle, Comparison::exact).size(), 1U);
    }

    void aGroupAndTheContextDecideWhatIsIgnoredAndWhatHasTheSameEffect()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        std::mt19937 random(1);
        const auto stir = [&](Archive& within, Pipeline pipeline) {
            PipelineState state = within.state(pipeline);
            for (int change = 0; change < 6; ++change) {
                const auto fields = pso::fieldsOf(pso::allSlots[std::size_t(Slot::blend) + random() % 6]);
                if (const Field& field = *fields[random() % fields.size()]; field.choices && field.index < 2) {
                    state.set(field,
                              {.stored = true, .dynamic = random() % 8 == 0, .bits = std::uint32_t(random() % 2)});
                    pipeline.components[field.slot] = within.addState(state.group(field.slot));
                }
            }
            return pipeline;
        };
        StateCache states;
        int twins = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            Archive within = archive;
            const Pipeline a = stir(within, archive[random() % archive.size()]);
            const Pipeline b = stir(within, a);
            const PipelineState whole = within.state(a);
            for (const Slot slot : pso::allSlots) {
                const PipelineState part =
                    states.decode(EncodedState::of(within, a), slotsWhere([slot](Slot each) { return each == slot; }));
                for (const Field* field : pso::fieldsOf(slot))
                    QCOMPARE(part.whyIgnored(*field), whole.whyIgnored(*field));
            }
            const bool areTwins =
                states.effectOf(EncodedState::of(within, a)) == states.effectOf(EncodedState::of(within, b));
            QVERIFY(!areTwins || diffFields(whole, within.state(b), Comparison::effect).empty());
            twins += areTwins && a.components != b.components;
        }
        QVERIFY(twins > 50);
    }

    void tagsAndMeasuresAreQueriedAndOnlyTagsAreInherited()
    {
        Archive archive = m_archive;
        Annotations rock = *Annotations::of({std::make_shared<Tag>(Tag{TagKind::material, "/Game/Rock"}),
                                             std::make_shared<Tag>(Tag{TagKind::material, "/Game/Moss"})});
        rock.measures[MeasureKind::bindCount] = 40;
        archive.edit(0).annotations = std::make_shared<Annotations>(rock);
        archive.edit(2).annotations = inheritedFrom(archive[0].annotations);
        QCOMPARE(namesOf(archive, "material=moss"), (QStringList{"panel", "panel/glow"}));
        QCOMPARE(namesOf(archive, "material!=rock").size(), archive.size() - 2);
        QCOMPARE(namesOf(archive, "application=moss"), QStringList());
        QCOMPARE(namesOf(archive, "bind_count>=40"), QStringList{"panel"});
        QCOMPARE(namesOf(archive, "bind_count<40"), QStringList());
        QVERIFY(errorOf(Query::parse("bind_count>many")).contains("number"));
        QVERIFY(sameComponents(archive, archive[0], m_archive, m_archive[0]));
    }

    void sharingAddsUp()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        const Sharing sharing(archive);
        std::uint64_t perPipeline = 0;
        for (PipelineIndex i = 0; i < archive.size(); ++i)
            perPipeline += sharing.bytes(archive, i).shared + sharing.bytes(archive, i).exclusive;
        QCOMPARE(perPipeline, sharing.totals().unsharedBytes);

        const Sharing small(m_archive);
        QCOMPARE(small.totals(ComponentKind::shader).unique, 3U);
        QCOMPARE(small.totals(ComponentKind::shader).references, 10U);
        QCOMPARE(small.counts().families, 1U);
        QCOMPARE(small.userCount(m_archive[0].components[Slot::ps]), 4U);
    }

    void saysWhatKeepsOnePipelineFromDerivingAnother()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        const Pipeline& rock = pipelineOf(archive, "opaque/rock");
        QVERIFY(slotsNeedingRecompile(rock, pipelineOf(archive, "opaque/roof")).empty());
        QCOMPARE(slotsNeedingRecompile(rock, pipelineOf(archive, "opaque/prop")).front(), Slot::ps);
    }
};

KILN_TEST(AnalysisTest)
#include "analysis_test.moc"
