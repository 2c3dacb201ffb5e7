#include "compare/changes.h"
#include "formats/regions.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_view.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// As an engine would. Gives the state, or an error.
pso::Result<PipelineState> loadInPlace(Bytes file, std::string_view name)
{
    KILN_TRY(const auto view, pso::ArchiveView::open(file));
    KILN_TRY(const auto index, view.find(name));
    KILN_TRY(const auto stored, view.locate(index));
    KILN_TRY(const auto pipeline,
             pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, view.target()));
    return pipeline.state();
}

void addFrozenFiles()
{
    QTest::addColumn<QString>("file");
    QTest::newRow("plain") << "v1/small.psoa";
    QTest::newRow("compressed") << "v1/small-compressed.psoa";
}

Blob frozenFile()
{
    QFETCH(QString, file);
    return contentOf(testData(file.toStdString()));
}

} // namespace

class PsoaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void opensVersion1Whole_data() { addFrozenFiles(); }
    void opensVersion1Whole()
    {
        const Archive archive = must(readBytes(frozenFile()));
        QCOMPARE(codesOf(archive.findings), QStringList());
        QCOMPARE(namesOf(archive),
                 (QStringList{"panel", "count", "panel/glow", "panel/glow/back", "count/slow", "panel/two-sided"}));
        QCOMPARE(valueOf(archive, "panel/glow/back", "raster.cull"), "front");
        QCOMPARE(valueOf(archive, "panel/glow/back", "raster.depth_bias"), "-4");
        QCOMPARE(valueOf(archive, "count/slow", "limits.cs.max_waves"), "8");
        QCOMPARE(archive.overrides(pipelineOf(archive, "panel/glow/back")).size(), 1U);
        QCOMPARE(archive.provenance(archive[0].components[Slot::ps])->source, "flat.ps.spv");
        QVERIFY(changesBetween(archive, openFile(testData("v1/small.pso.json"))).empty());
    }

    void opensTheOptionalPartsOfVersion1()
    {
        for (const char* file : {"v1/additions.psoa", "v1/additions.pso.json"}) {
            const Archive archive = openFile(testData(file));
            QCOMPARE(namesOf(archive, "base=none"), (QStringList{"panel", "tally", "twin", "rock", "wood"}));
            QCOMPARE(namesOf(archive, "uses=wood.comp").last(), "wood");
            QCOMPARE(archive.sourceOf(pipelineOf(archive, "wood"), Slot::cs), "wood.comp");
        }
        QVERIFY(encoded(openFile(testData("v1/additions.psoa")), ".psoa") == contentOf(testData("v1/additions.psoa")));
    }

    void rebakesToTheSameBytes_data() { addFrozenFiles(); }
    void rebakesToTheSameBytes()
    {
        const Archive archive = must(readBytes(frozenFile()));
        QCOMPARE(encoded(archive, ".psoa", archive.isCompressed), frozenFile());
    }

    void anEngineLoadsEveryPipelineByName()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        for (const bool compress : {false, true}) {
            const Blob file = encoded(archive, ".psoa", compress);
            for (const Pipeline& pipeline : archive.pipelines())
                QCOMPARE(must(loadInPlace(file, pipeline.name)), archive.state(pipeline));
            QCOMPARE(loadInPlace(file, "no such").error().code, pso::ErrorCode::notFound);
        }
    }

    void instructionsAreAlignedAndEveryByteHasARegion()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        for (const Component& component : archive.components)
            QVERIFY(component.kind != ComponentKind::shader || component.place->offset % 256 == 0);
        std::uint64_t position = 0;
        for (const Region& region : regionsOf(archive, 0)) {
            QVERIFY(region.kind != Region::Kind::unreadable);
            QCOMPARE(std::exchange(position, region.place.end()), region.place.offset);
        }
        QCOMPARE(position, archive.files[0].bytes.size());
    }

    void reportsEverySingleByteChange_data() { addFrozenFiles(); }
    void reportsEverySingleByteChange()
    {
        const Blob sound = frozenFile();
        const PipelineState right = must(loadInPlace(sound, "panel/glow"));
        for (std::size_t at = 0; at < sound.size(); ++at) {
            for (const std::uint8_t change : {std::uint8_t(1U << (at % 8)), std::uint8_t(0xff)}) {
                Blob damaged = sound;
                damaged[at] ^= change;
                const Archive archive = must(readBytes(damaged));
                QVERIFY2(archive.findings.size() == 1 && isDamage(archive.findings[0].code),
                         std::to_string(at).c_str());
                QVERIFY2(patched(damaged, archive.findings[0].patches) == sound, std::to_string(at).c_str());
                QVERIFY(loadInPlace(damaged, "panel/glow").value_or(right) == right);
            }
        }
    }

    void reportsEveryTruncation_data() { addFrozenFiles(); }
    void reportsEveryTruncation()
    {
        const Blob sound = frozenFile();
        const PipelineState right = must(loadInPlace(sound, "panel"));
        for (std::size_t size = 1; size < sound.size(); ++size) {
            const Blob cut(sound.begin(), sound.begin() + size);
            const auto archive = readBytes(cut);
            QVERIFY2(archive ? codesOf(archive->findings) == QStringList{"cut_tail"} : size < pso::layout::magic.size(),
                     std::to_string(size).c_str());
            QVERIFY(loadInPlace(cut, "panel").value_or(right) == right);
        }
    }

    void aNewerVersionIsStaleNotCorrupt()
    {
        const Blob sound = contentOf(testData("v1/small.psoa"));
        auto header = pso::layout::Header::read(sound);
        header.formatVersion = 2;
        Blob sealed;
        header.appendTo(sealed);
        const Blob newer = patched(sound, {{0, sealed.size(), SharedBytes(sealed)},
                                           {sound.size() - sealed.size(), sealed.size(), SharedBytes(sealed)}});
        QCOMPARE(readBytes(newer).error().code, Code::newerVersion);
        QCOMPARE(loadInPlace(newer, "panel").error().code, pso::ErrorCode::newerVersion);
    }

    void oneDamagedShaderTakesDownItsUsersAndTheirVariants()
    {
        Blob bytes = contentOf(testData("v1/small.psoa"));
        const Archive sound = must(readBytes(bytes));
        bytes[sound.components[sound[0].components[Slot::ps]].place->offset + 40] ^= 1;
        const Archive archive = must(readBytes(bytes));
        QCOMPARE(toList(archive.findings.at(0).pipelines),
                 (QStringList{"panel", "panel/glow", "panel/glow/back", "panel/two-sided"}));
        QCOMPARE(namesOf(archive, "status=good"), (QStringList{"count", "count/slow"}));
    }

    void namesWhatStandsInPlaceOfAnArchive()
    {
        const auto codeFor = [](std::string_view text) { return readBytes({text.begin(), text.end()}).error().code; };
        QCOMPARE(codeFor(""), Code::emptyFile);
        QCOMPARE(codeFor("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"), Code::lfsPointer);
        QCOMPARE(codeFor("PK\x03\x04 and so on"), Code::zipFile);
        QCOMPARE(codeFor("Some notes about pipelines."), Code::notAnArchive);
    }
};

KILN_TEST(PsoaTest)
#include "psoa_test.moc"
