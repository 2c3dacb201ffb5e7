#include "pso/text.h"
#include "query/column.h"
#include "support/fixtures.h"
#include "support/generator.h"
#include "support/test_main.h"
#include "ui/document/ordering.h"
#include "ui/pages/list/pipeline_rows.h"

#include <QJsonObject>

#include <numeric>
#include <random>

using namespace psokiln;
using namespace psokiln::test;
using namespace psokiln::ui;

namespace {

/// The numbers below `count`, by a plain stable sort.
std::vector<std::uint32_t> sortedBy(std::size_t count, const auto& keyOf)
{
    std::vector<std::uint32_t> items(count);
    std::iota(items.begin(), items.end(), 0);
    std::ranges::stable_sort(items, {}, keyOf);
    return items;
}

bool ranksAgree(std::span<const std::uint32_t> ranks, const auto& textOf)
{
    return sortedBy(ranks.size(), [&](std::uint32_t each) { return ranks[each]; }) ==
           sortedBy(ranks.size(), [&](std::uint32_t each) { return pso::lowerCase(textOf(each)); });
}

} // namespace

/// The quick sorts give what a plain one gives.
class OrderingTest : public QObject {
    Q_OBJECT

    const Archive m_archive = generateArchive(5000);

private Q_SLOTS:
    void byKeys()
    {
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<std::uint64_t> keys(random() % 300);
            const std::uint64_t varying = random() >> random() % 64 << random() % 64;
            std::ranges::generate(keys, [&] { return ~(random() & varying); });
            std::vector<std::uint32_t> items(keys.size());
            std::iota(items.begin(), items.end(), 0);
            sortByKeys(items, keys);
            QCOMPARE(items, sortedBy(keys.size(), [&](std::uint32_t item) { return keys[item]; }));
        }
    }

    void byNamesThatHaveMuchInCommon()
    {
        constexpr std::array parts{"a", "A", "Z", "_", "é", "level/material/", "LEVEL/material/0"};
        std::mt19937 random(1);
        Archive archive;
        while (archive.size() < 3000) {
            std::string name;
            for (std::size_t left = 1 + random() % 6; left > 0; --left)
                name += parts[random() % parts.size()];
            if (archive.find(name) == noPipeline)
                archive.add({name});
        }
        QCOMPARE(orderByName(archive, Names(std::make_shared<Archive>(archive))),
                 sortedBy(archive.size(), [&](PipelineIndex each) { return pso::lowerCase(archive[each].name); }));
    }

    void byBytesAndDescriptionsOfRealFiles()
    {
        REQUIRE_CORPUS();
        for (const QString& file : jsonOf(corpus("foz/expected.json")).toObject().keys()) {
            const Archive archive = openFile(corpus("foz") / file.toStdString());
            const Sharing sharing(archive);
            QCOMPARE(orderByOwnBytes(archive, sharing), sortedBy(archive.size(), [&](PipelineIndex each) {
                         const PipelineBytes bytes = sharing.bytes(archive, each);
                         return std::pair(~bytes.exclusive, ~bytes.shared);
                     }));
            QVERIFY(ranksAgree(ranksByTitle(archive, ComponentNames(archive)),
                               [titles = std::make_shared<ComponentNames>(archive)](ComponentIndex each) {
                                   return titles->title(each);
                               }));
        }
    }

    void rowsPutVariantsUnderTheirBasesInAnyOrder()
    {
        const Sharing sharing(m_archive);
        std::vector<PipelineIndex> shown = orderByName(m_archive, Names(std::make_shared<Archive>(m_archive)));
        std::ranges::shuffle(shown, std::mt19937(1));
        const PipelineRows rows = PipelineRows::underBases(m_archive, shown, {});
        QCOMPARE(rows.rows().size(), shown.size());
        for (PipelineIndex i = 0; i < m_archive.size(); ++i)
            QVERIFY(!m_archive[i].isVariant() || rows.rowOf(i) == rows.rowOf(m_archive[i].base).value() + 1);
        QCOMPARE(Partition(m_archive, must(findColumn(m_archive, "family")), shown).values.size(),
                 sharing.counts().families);
    }
};

KILN_TEST(OrderingTest)
#include "ordering_test.moc"
