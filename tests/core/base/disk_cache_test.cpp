#include "base/disk_cache.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QDateTime>
#include <QDir>

using namespace psokiln;
using namespace psokiln::test;

class DiskCacheTest : public QObject {
    Q_OBJECT

    QFileInfoList entriesOf(const char* cache) const { return QDir(m_folder / cache).entryInfoList(QDir::Files); }

    const Scratch m_folder;

private Q_SLOTS:
    void initTestCase() { qputenv("PSOKILN_CACHE", pathText(m_folder.folder()).toUtf8()); }

    void aValueComesBackWholeOrNotAtAll()
    {
        using Entry = std::tuple<std::map<std::string, std::optional<double>>, std::vector<Path>, Blob>;
        const Entry entry{{{"a", 0.5}, {"", std::nullopt}}, {toPath("é/b"), {}}, {0, 1, 255}};
        const DiskCache cache("values");
        cache.store(1, entry);
        QVERIFY(cache.find<Entry>(1) == entry);
        QVERIFY(!cache.find<Entry>(2));
        QVERIFY(!cache.find<int>(1));

        const Blob bytes = toBytes(entry);
        for (std::size_t size = 0; size < bytes.size(); ++size)
            QVERIFY(!fromBytes<Entry>(Bytes(bytes).first(size)));
        const Path file = pathOf(entriesOf("values").at(0).filePath());
        Blob damaged = contentOf(file);
        damaged.back() ^= 1;
        must(replaceOwnFile(file, damaged));
        QVERIFY(!cache.find<Entry>(1));
    }

    void whatWentUnusedForLongestIsEvicted()
    {
        constexpr int mostEntries = 8;
        const DiskCache cache("small", mostEntries * 4096);
        for (int key = 0; key < mostEntries; ++key)
            cache.store(key, key);
        for (const QFileInfo& entry : entriesOf("small")) {
            QFile file(entry.filePath());
            QVERIFY(file.open(QFile::ReadWrite));
            QVERIFY(file.setFileTime(QDateTime::currentDateTime().addDays(-30), QFile::FileModificationTime));
        }
        QCOMPARE(cache.find<int>(0), 0);
        for (int key = mostEntries; key < 2 * mostEntries - 1; ++key)
            cache.store(key, key);
        QCOMPARE(entriesOf("small").size(), mostEntries);
        for (int key = 0; key < 2 * mostEntries - 1; ++key)
            QCOMPARE(cache.find<int>(key).has_value(), key == 0 || key >= mostEntries);
    }
};

KILN_TEST(DiskCacheTest)
#include "disk_cache_test.moc"
