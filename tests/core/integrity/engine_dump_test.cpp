#include "integrity/engine_dump.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/shared_archive.h>

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

class EngineDumpTest : public QObject {
    Q_OBJECT

    /// As an engine makes one that loads from this file.
    static pso::Dump dumpOf(const Blob& file, std::string_view pipeline, std::string_view target = pso::bytecodeTarget)
    {
        const auto archive = must(pso::SharedArchive::open(SharedBytes(file), target, "game.psoa"));
        const auto loaded = archive.load(pipeline);
        return archive.dump(pipeline,
                            loaded ? pso::Error{pso::ErrorCode::unsupported, "It needs wideLines."} : loaded.error());
    }

    static QStringList causesOf(const pso::Dump& dump, const Archive* archive)
    {
        return codesOf(must(explain(must(pso::Dump::decode(dump.encode())), archive)).findings);
    }

    Blob withWrongByte() const
    {
        Blob file = m_file;
        file[m_archive.components[pipelineOf(m_archive, "panel").components[Slot::ps]].place->offset + 50] ^= 0x10;
        return file;
    }

    const Blob m_file = contentOf(testData("v1/small.psoa"));
    const Archive m_archive = must(readBytes(m_file));

private Q_SLOTS:
    void theCauseIsFoundWithTheArchiveAndWithout()
    {
        pso::Dump swapped = dumpOf(m_file, "panel/glow");
        std::swap(swapped.components[Slot::vs], swapped.components[Slot::ps]);
        pso::Dump missing = dumpOf(m_file, "panel");
        missing.components[Slot::blend].clear();
        const std::pair<pso::Dump, const char*> cases[] = {{dumpOf(withWrongByte(), "panel"), "damaged_byte"},
                                                           {swapped, "swapped_components"},
                                                           {missing, "missing_component"},
                                                           {dumpOf(m_file, "panel", "amd-gfx8"), "wrong_target"},
                                                           {dumpOf(m_file, "panel"), "engine_error"},
                                                           {dumpOf(m_file, "pannel"), "engine_error"}};
        for (const auto& [dump, cause] : cases) {
            QCOMPARE(causesOf(dump, &m_archive), QStringList{cause});
            QCOMPARE(causesOf(dump, nullptr), QStringList{cause});
        }
        QVERIFY(must(explain(dumpOf(m_file, "pannel"), &m_archive)).findings[0].message.find("panel") !=
                std::string::npos);
    }

    void aDamagedDumpIsRefused()
    {
        const Blob sound = dumpOf(m_file, "count").encode();
        for (std::size_t at = 0; at < sound.size(); ++at) {
            Blob flipped = sound;
            flipped[at] ^= 0x80;
            QVERIFY(!pso::Dump::decode(flipped));
            QVERIFY(!pso::Dump::decode(Bytes(sound).first(at)));
        }
    }

    void theFrozenDumpStillOpens()
    {
        const EngineDump frozen = must(readDump(testData("v1/panel.psodump")));
        QVERIFY(frozen.pipeline == "panel");
        QVERIFY(frozen.archive == "small.psoa");
        QVERIFY(frozen.encode() == contentOf(frozen.path));
        QCOMPARE(causesOf(frozen, &m_archive), QStringList{"damaged_byte"});
    }

    void aWrongByteIsWorkedOutWithoutTheArchive()
    {
        const Explanation alone = must(explain(dumpOf(withWrongByte(), "panel"), nullptr));
        const SlotVerdict* wrong = findIf(alone.verdicts, [](const SlotVerdict& it) { return it.finding.has_value(); });
        QVERIFY(wrong && pso::contentId(wrong->expectedBytes.view()) == wrong->expected.id);
    }

    void explainTakesADumpInEveryPlace()
    {
        const Scratch scratch;
        const Path dump = scratch / "panel.psodump";
        pso::Dump made = dumpOf(withWrongByte(), "panel");
        made.archive = R"(D:\builds\game.psoa)";
        must(made.save(dump));
        QVERIFY(cli({"explain", dump}).output.contains("without its archive"));
        const Path archive = scratch.write("game.psoa", m_file);
        QVERIFY(cli({"explain", dump}).output.contains("against game.psoa"));
        QVERIFY(dumpsBeside(archive) == std::vector{dump});
        for (const Outcome& outcome : {cli({"explain", dump, "--json"}), cli({"explain", archive, dump, "--json"}),
                                       cli({"explain", archive, "panel", dump, "--json"})}) {
            QCOMPARE(outcome.exitCode, 1);
            QCOMPARE(outcome.json()["findings"][0]["code"], "damaged_byte");
        }
        QVERIFY(cli({"verify", dump}).errors.contains("engine's dump"));
        QCOMPARE(cli({"explain", archive, "panel"}).exitCode, 2);
        QVERIFY(!made.save(scratch / "no folder/x.psodump"));
    }
};

KILN_TEST(EngineDumpTest)
#include "engine_dump_test.moc"
