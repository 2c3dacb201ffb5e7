#include "compare/driver_caches.h"
#include "support/driver_caches.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace psokiln;
using namespace psokiln::test;

class DriverCacheTest : public QObject {
    Q_OBJECT

    static CacheFacts factsOf(const Blob& file) { return cachesIn(must(readBytes(file))).at(0).facts; }

    static QStringList differencesOf(const Blob& cache, const Blob& other)
    {
        QStringList fields;
        for (const pso::CacheMismatch& each :
             must(compareCaches(must(readBytes(cache)), must(readBytes(other)))).mismatches)
            fields.append(QString::fromUtf8(QByteArrayView(each.field)));
        return fields;
    }

private Q_SLOTS:
    void eachKindIsRead()
    {
        Blob vulkan = madeUpVulkanCache(0x1002, 0x73bf, 1);
        QCOMPARE(factsOf(vulkan).driver->describeGpu(), "AMD, device 0x73bf");
        QVERIFY(factsOf(vulkan).wholeness == CacheFacts::Wholeness::unknown);
        QVERIFY(factsOf(vulkan).payloadBytes == 100);
        vulkan.insert(vulkan.begin(), 24, 9);
        QCOMPARE(must(readBytes(vulkan)).files[0].description,
                 "Probably a Vulkan pipeline cache, behind 24 bytes of an engine's own");

        const CacheFacts proton = factsOf(madeUpProtonCache(0x2206, 0xabc));
        QVERIFY(proton.pipelines == 3);
        QVERIFY(proton.shaders == 4);
        QVERIFY(proton.build == "000000000000abc");
        for (const std::uint32_t version : {10, 18}) {
            const CacheFacts dxvk = factsOf(madeUpDxvkCache(version));
            QVERIFY(dxvk.pipelines == 2);
            QVERIFY(dxvk.shaders == 3);
            QVERIFY(!dxvk.driver);
            QVERIFY(dxvk.wholeness == CacheFacts::Wholeness::proved);
        }
        const auto textFile = [](std::string_view text) { return Blob(text.begin(), text.end()); };
        QCOMPARE(factsOf(textFile({"DXVK\6\0v3.0.2#\0", 14})).build, "v3.0.2"); // What follows is not part of it.
        QCOMPARE(factsOf(textFile({"DXVK\6\0v2.7.1\0\0", 14})).build, "v2.7.1");
        QVERIFY(!readBytes(textFile("DXVK_HUD=fps")));
    }

    void noWrongByteOrCutInAnEntryPasses()
    {
        for (const auto& [sound, header, entry] :
             {std::tuple(madeUpProtonCache(1, 1), 48U, 136U), {madeUpDxvkCache(17), 12U, 77U}}) {
            for (std::size_t at = header; at < sound.size(); ++at) {
                Blob flipped = sound;
                flipped[at] ^= 0x40;
                QVERIFY2(anyDamage(must(readBytes(flipped)).findings), qPrintable(QString::number(at)));
                const Archive cut = must(readBytes({sound.begin(), sound.begin() + at}));
                QCOMPARE(codesOf(cut.findings), (at - header) % entry == 0 ? QStringList() : QStringList{"cut_tail"});
            }
        }
    }

    void aDifferenceIsNamedByItsCause()
    {
        const Blob amd = madeUpVulkanCache(0x1002, 1, 1);
        QCOMPARE(differencesOf(amd, amd), QStringList());
        QCOMPARE(differencesOf(amd, madeUpVulkanCache(0x10de, 2, 2)), QStringList{"vendor"});
        QCOMPARE(differencesOf(amd, madeUpVulkanCache(0x1002, 2, 2)), QStringList{"device"});
        QCOMPARE(differencesOf(amd, madeUpVulkanCache(0x1002, 1, 2)), QStringList{"driver"});
        const Blob proton = madeUpProtonCache(1, 1);
        QCOMPARE(differencesOf(proton, madeUpProtonCache(1, 2, 2)), QStringList{"build"});
        QCOMPARE(differencesOf(proton, madeUpProtonCache(2, 2, 2)), QStringList({"device", "build"}));
        QCOMPARE(differencesOf(proton, madeUpProtonCache(1, 1, 2)), QStringList{"interface"});
        QCOMPARE(differencesOf(proton, amd), QStringList{"kind"});
    }

    void theCommandLineDescribesComparesAndNeverWritesOne()
    {
        const Scratch scratch;
        const Path old = scratch.write("old.bin", madeUpVulkanCache(0x10de, 0x2206, 1));
        const Path updated = scratch.write("new.bin", madeUpVulkanCache(0x10de, 0x2206, 2));
        QVERIFY(cli({"info", old}).output.contains("NVIDIA, device 0x2206"));
        QVERIFY(cli({"verify", old}).output.contains("Not known"));
        const Outcome diff = cli({"diff", old, updated});
        QVERIFY2(diff.exitCode == 1 && diff.output.startsWith("old.bin would be rejected where new.bin was made"),
                 diff.output);
        QCOMPARE(cli({"diff", old, updated, "--json"}).json()["changed"][0]["fields"][0]["path"], "driver");
        QCOMPARE(cli({"diff", old, old}).exitCode, 0);
        QVERIFY(cli({"diff", old, testData("v1/small.psoa")}).errors.contains("holds no driver's cache"));
        for (const char* command : {"bake", "merge", "prune", "repair"}) {
            const Outcome outcome = cli({command, old, "-o", scratch / "out.psoa"});
            QVERIFY2(outcome.exitCode == 2 && outcome.errors.contains("is a driver's cache"), command);
        }
    }

    void realFilesGiveWhatASecondReaderFound()
    {
        REQUIRE_CORPUS();
        const QJsonObject all = jsonOf(corpus("driver-caches/expected.json")).toObject();
        QCOMPARE(all.size(), 10);
        for (const QString& name : all.keys()) {
            const Path path = corpus("driver-caches") / name.toStdString();
            const QJsonValue expected = all[name];
            const QJsonValue found = cli({"info", path, "--json"}).json()["driver_caches"][0];
            for (const auto& [ours, theirs] : {std::pair("vendor_id", "vendor_id"),
                                               {"device_id", "device_id"},
                                               {"uuid", "uuid"},
                                               {"payload_bytes", "payload_bytes"},
                                               {"driver_version", "driver_version_text"},
                                               {"build", "build"},
                                               {"settings", "interface_key"},
                                               {"pipelines", "entries"},
                                               {"pipelines", "distinct_keys"},
                                               {"shaders", "distinct_shaders"},
                                               {"shaders", "distinct_shader_hashes"},
                                               {"whole", "hash_ok"}})
                QVERIFY2(expected[theirs].isUndefined() || found[ours] == expected[theirs],
                         qPrintable(name + ' ' + ours));
            QCOMPARE(cli({"verify", path}).exitCode, 0);

            Blob damaged = contentOf(path);
            damaged[damaged.size() - 9] ^= 1;
            QCOMPARE(anyDamage(must(readBytes(damaged)).findings), expected["format"] != "vulkan");
        }
    }
};

KILN_TEST(DriverCacheTest)
#include "driver_cache_test.moc"
