#include "analysis/materials.h"
#include "support/test_main.h"
#include "support/unreal_files.h"

#include <QJsonArray>
#include <QJsonObject>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

QStringList sorted(QStringList names)
{
    names.sort();
    return names;
}

QStringList namesIn(std::initializer_list<std::string> names)
{
    return sorted(toList({names.begin(), names.end()}));
}

/// What the corpus's own, separate reader counts in a file. It refuses one that it cannot encode again byte for byte.
QJsonValue secondReading(const Path& path)
{
    return run("python3", {"-B", corpus("../tools/unreal.py"), path}).json()[QString::fromStdString(fileName(path))];
}

} // namespace

class UnrealTest : public QObject {
    Q_OBJECT

    UnrealGame m_game;

private Q_SLOTS:
    void eachVersionIsReadAndRebakedByteForByte()
    {
        for (const std::uint32_t version : {25, 28, 31}) {
            UnrealCache cache(version);
            const std::string name = cache.addGraphics(1, 2, [](unreal::Record& it) {
                it.state.blends[0] = {.source = 4, .destination = 5, .writeMask = 7};
                it.state.depthTest = 3;
            });
            cache.addCompute(3);
            const Archive archive = cache.read();
            QCOMPARE(namesOf(archive, "status=good").size(), 2);
            QVERIFY(!anyErrors(archive.findings));
            for (const auto& [path, value] : {std::pair("blend.rt0.enable", "true"),
                                              {"blend.rt0.dst", "inv_src_alpha"},
                                              {"blend.rt0.write_mask", "rgb"},
                                              {"depth.func", "greater_equal"},
                                              {"raster.cull", "back"},
                                              {"targets.rt0", "FloatRGBA"},
                                              {"vertex.attr0.format", "Float3"}})
                QCOMPARE(valueOf(archive, name, path), value);
            QCOMPARE(encoded(archive, ".upipelinecache"), cache.bytes());
        }
    }

    void anotherVersionOpensOnlyIfEveryByteIsAccountedFor()
    {
        UnrealCache cache = m_game.cache;
        cache.header.version = 29;
        QCOMPARE(cache.read().size(), 5U);
        Blob longer = joined(std::array{cache.entries[0].record});
        longer.resize(longer.size() + 4);
        cache.entries[0].record = SharedBytes(longer);
        QVERIFY(errorOf(readBytes(cache.bytes())).contains("version 29"));
    }

    void aWrongKeyIsAWarning()
    {
        UnrealCache cache = m_game.cache;
        cache.entries[0].key += 1;
        const Archive archive = cache.read();
        QVERIFY(codesOf(archive.findings).contains("key_mismatch"));
        QVERIFY(!anyErrors(archive.findings));
        QCOMPARE(encoded(archive, ".upipelinecache"), cache.bytes());
    }

    void aCutFileGivesEveryWholeRecordAndIsRepaired()
    {
        const Blob whole = m_game.cache.bytes();
        for (std::size_t size = unreal::Header::size; size < whole.size(); size += 7) {
            QStringList expected;
            for (std::size_t end = unreal::Header::size; const unreal::NewEntry& entry : m_game.cache.entries) {
                end += entry.record.size();
                if (end <= size)
                    expected.append(QString::number(entry.key));
            }
            const Archive archive = must(readBytes({whole.begin(), whole.begin() + std::ptrdiff_t(size)}));
            QVERIFY(codesOf(archive.findings).contains("cut_tail"));
            QCOMPARE(sorted(namesOf(archive, "status!=damaged")), sorted(expected));
            if (expected.isEmpty() || size % 20 != 0) // Each repair starts a process.
                continue;
            const Scratch scratch;
            const Path cut = scratch.write("cut.upipelinecache", archive.files[0].bytes.view());
            QVERIFY(cli({"repair", cut, "-o", scratch / "out.upipelinecache"}).exitCode < 2);
            QCOMPARE(sorted(namesOf(openFile(scratch / "out.upipelinecache"), "status=good")), sorted(expected));
        }
    }

    void aChangedByteNeverPassesForAnotherPipeline()
    {
        const Blob whole = m_game.cache.bytes();
        const Archive sound = m_game.cache.read();
        std::mt19937 random(1);
        for (int trial = 0; trial < 300; ++trial) {
            Blob changed = whole;
            changed[unreal::Header::size + random() % (whole.size() - unreal::Header::size)] ^= 1 << random() % 8;
            const Archive archive = must(readBytes(changed));
            const QStringList good = namesOf(archive, "status=good");
            QVERIFY2(good.size() >= 4, qPrintable(QString::number(trial)));
            for (const QString& name : good) {
                for (const char* path : {"shader.vs", "shader.ps", "shader.cs", "raster.cull", "blend.rt0.src"})
                    QCOMPARE(valueOf(archive, name.toStdString(), path), valueOf(sound, name.toStdString(), path));
            }
        }
    }

    void recordsThatHaveMovedAreFound()
    {
        const Blob whole = m_game.cache.bytes();
        const auto inFirstRecord = static_cast<std::ptrdiff_t>(unreal::Header::size + 12);
        Blob longer = whole;
        longer.insert(longer.begin() + inFirstRecord, 10, 0x77);
        Blob shorter = whole;
        shorter.erase(shorter.begin() + inFirstRecord, shorter.begin() + inFirstRecord + 10);
        for (const Blob& shifted : {longer, shorter}) {
            const Archive archive = must(readBytes(shifted));
            QCOMPARE(namesOf(archive, "status!=damaged").size(), 4);
            QVERIFY(pipelineOf(archive, m_game.moss).measure(MeasureKind::bindCount) == 3U);
            QVERIFY(!codesOf(archive.findings).contains("zeroed_range"));
        }
    }

    void aRecordWithAWrongKeyIsTakenFromAGoodCopy()
    {
        const Scratch scratch;
        UnrealCache changed = m_game.cache;
        changed.addGraphics(1, 2, [](unreal::Record& it) { it.state.cull = 2; });
        changed.entries[0].record = changed.entries.back().record;
        changed.entries.pop_back();
        const Path damaged = scratch.write("a.upipelinecache", changed.bytes());
        const Path good = scratch.write("good.upipelinecache", m_game.cache.bytes());
        QCOMPARE(cli({"repair", damaged, "--dry-run"}).exitCode, 1);
        QCOMPARE(cli({"repair", damaged, "--from", good, "-o", scratch / "out.upipelinecache"}).exitCode, 0);
        QCOMPARE(contentOf(scratch / "out.upipelinecache"), contentOf(good));
    }

    void aRecipeFindsItsVariantsInTheCacheThatItBakedOver()
    {
        const Scratch scratch;
        const Path cache = scratch.write("a.upipelinecache", m_game.cache.bytes());
        const Path recipe = scratch.write("a.pso.json", formatRecipe({.output = "a.upipelinecache",
                                                                      .imports = {"a.upipelinecache"},
                                                                      .variants = {{"v", m_game.moss, {"additive"}}}}));
        QCOMPARE(cli({"bake", recipe}).exitCode, 0);
        const Blob once = contentOf(cache);
        QCOMPARE(openFile(recipe).size(), 6U);
        QCOMPARE(cli({"bake", recipe}).exitCode, 0);
        QCOMPARE(contentOf(cache), once);
    }

    void damagedRecordingsCostTheOthersNothing()
    {
        const Scratch scratch;
        const Blob whole = m_game.cache.bytes();
        scratch.write("testers/a.upipelinecache", Bytes(whole).first(pso::asText(whole).find("2RATSCOT")));
        scratch.write("testers/b.upipelinecache", Bytes(whole).first(30));
        scratch.write("testers/c.upipelinecache", whole);
        const Path out = scratch / "testers/all.upipelinecache";
        QVERIFY(cli({"merge", scratch / "testers", "--skip-damaged", "-o", out}).exitCode < 2);
        QVERIFY(pipelineOf(openFile(out), m_game.moss).measure(MeasureKind::bindCount) == 3U);
        QVERIFY(cli({"merge", scratch / "testers", "--skip-damaged", "-o", out}).errors.contains("added again"));
    }

    void keysBesideTheCacheNameItsPipelines()
    {
        const Scratch scratch;
        const Path path = m_game.writeInto(scratch);
        const Archive archive = openFile(path);
        QCOMPARE(sorted(namesOf(archive, "material=M_Rock stale=false")), namesIn({m_game.rock, m_game.twoSidedRock}));
        QCOMPARE(namesOf(archive, "material=/Game/Wood stale=false"), namesIn({m_game.moss}));
        QCOMPARE(namesOf(archive, "vertex_factory=FLocalVertexFactory").size(), 4);
        QCOMPARE(namesOf(archive, "shader_type=FBloomCS"), namesIn({m_game.bloom}));
        QCOMPARE(namesOf(archive, "stale=true"), namesIn({m_game.stale}));
        QCOMPARE(toList(countMaterials(archive, Sharing(archive)).unused), QStringList{"/Game/Cave/M_Lava"});
        QVERIFY(cli({"verify", path}).output.contains("4 of 5 shader hashes (80 %)"));

        const Path out = scratch / "out.upipelinecache";
        QCOMPARE(cli({"prune", path, "--drop-stale", "-o", out, "--json"}).json()["kept"], 4);
        QCOMPARE(cli({"prune", path, "--drop-stale", "--keep", "material=/Game/Cave/", "-o", out}).exitCode, 0);
        QCOMPARE(sorted(namesOf(openFile(out))), namesIn({m_game.rock, m_game.twoSidedRock}));
    }

    void keysThatDoNotFitAreNamed()
    {
        const Scratch scratch;
        const Path cache = scratch.write("cache/a.upipelinecache", m_game.cache.bytes());
        const auto verifiedWith = [&](const UnrealKeys& keys) {
            return cli({"verify", cache, scratch.write("given.shk", keys.bytes())}).output;
        };
        QVERIFY(verifiedWith(UnrealKeys("SF_VULKAN_SM5").add(1, "VS")).contains("another platform"));
        QVERIFY(verifiedWith(UnrealKeys().add(4, "CS").add(77, "PS", "/Game/M")).contains("another cook"));
        QCOMPARE(cli({"prune", cache, scratch / "given.shk", "--drop-stale", "--dry-run"}).exitCode, 2);
        // Half of a cook cannot say what is gone.
        QVERIFY(!verifiedWith(m_game.projectKeys).contains("stale_entry"));
        QCOMPARE(cli({"prune", cache, scratch / "given.shk", "--drop-stale", "--dry-run"}).exitCode, 2);
    }

    void keysAloneCountShaders()
    {
        const Scratch scratch;
        const QJsonValue counts =
            cli({"info", scratch.write("a.shk", m_game.projectKeys.bytes()), "--json"}).json()["counts_by"];
        QCOMPARE(counts["material"].toArray().size(), 3);
        QCOMPARE(counts["vertex_factory"][0]["name"], "FLocalVertexFactory");
        QCOMPARE(counts["vertex_factory"][0]["shaders"], 4);
    }

    void measuresAreSortedAndQueried()
    {
        const Scratch scratch;
        const Path path = m_game.writeInto(scratch);
        QCOMPARE(cli({"list", path, "--sort", "bind_count", "--json"}).json()[0]["name"], m_game.stale.c_str());
        const Archive archive = openFile(path);
        QCOMPARE(namesOf(archive, "bind_count<2"), namesIn({m_game.rock}));
        QCOMPARE(namesOf(archive, "last_used=2023-11-14 usage_mask=0xffffffffffffffff").size(), 5);
        QCOMPARE(namesOf(archive, "last_used>2023-11-14").size(), 0);
    }

    void aFolderOfRecordingsMerges()
    {
        const Scratch scratch;
        UnrealCache other;
        other.addGraphics(1, 2);
        other.addCompute(8);
        scratch.write("testers/a.rec.upipelinecache", m_game.cache.bytes());
        scratch.write("testers/b.rec.upipelinecache", other.bytes());
        const Path out = scratch / "all.upipelinecache";
        const Outcome merged = cli({"merge", scratch / "testers", "-o", out, "--json"});
        QCOMPARE(merged.json()["files"][1]["new"], 1);
        QCOMPARE(openFile(out).size(), 6U);
        QVERIFY(pipelineOf(openFile(out), m_game.rock).measure(MeasureKind::bindCount) == 2U);

        other.header.platform = 20;
        for (const auto& [odd, cause] : {std::pair(other, "platform"), {UnrealCache(25), "format version"}}) {
            scratch.write("testers/b.rec.upipelinecache", odd.bytes());
            const Outcome refused = cli({"merge", scratch / "testers", "-o", out});
            QVERIFY2(refused.exitCode == 2 && refused.errors.contains("b.rec") && refused.errors.contains(cause),
                     qPrintable(refused.errors));
        }
    }

    void aVariantGetsItsKeyOrIsRefused()
    {
        const Scratch scratch;
        const Path path = m_game.writeInto(scratch);
        const auto derive = [&](const char* setting) {
            return cli({"derive", path, "--base", m_game.moss, "--name", "it", "--set", setting, "-o",
                        scratch / "out.upipelinecache", "--json"});
        };
        const std::string key = UnrealCache().addGraphics(1, 3, [](unreal::Record& it) { it.state.cull = 2; });
        QCOMPARE(derive("raster.cull=front").json()["names"], QJsonArray{key.c_str()});
        QVERIFY(namesOf(openFile(scratch / "out.upipelinecache"), "status=good material=M_Moss").contains(key.c_str()));
        for (const char* setting : {"raster.depth_bias=2", "blend.alpha_to_coverage=true", "raster.depth_clip=false"}) {
            const Outcome refused = derive(setting);
            QVERIFY2(refused.exitCode == 2 && refused.errors.contains("key"), qPrintable(refused.errors));
        }
    }

    void realFilesGiveWhatIsExpected_data()
    {
        REQUIRE_CORPUS();
        QTest::addColumn<QJsonValue>("counts");
        const QJsonObject files = jsonOf(corpus("unreal/expected.json"))["files"].toObject();
        for (const QString& name : files.keys())
            QTest::newRow(qPrintable(name)) << QJsonValue(files[name])["counts"];
    }

    void realFilesGiveWhatIsExpected()
    {
        QFETCH(const QJsonValue, counts);
        const Scratch scratch;
        const Path path = scratch.copy(corpus("unreal") / QTest::currentDataTag());
        if (counts["format"] == "spc") {
            const QString error = errorOf(tryOpen(path));
            QVERIFY2(error.contains("321") && error.contains("8,056"), qPrintable(error));
            return;
        }
        const Archive archive = openFile(path);
        const auto tagsOfKind = [&](TagKind kind) {
            return int(std::ranges::count(archive.knownTags, kind, [](const KnownTag& it) { return it.tag->kind; }));
        };
        if (counts["format"] == "shk") {
            QCOMPARE(tagsOfKind(TagKind::material), counts["assets"].toInt());
            QCOMPARE(tagsOfKind(TagKind::shaderType), counts["shader_types"].toInt());
            return;
        }
        QCOMPARE(namesOf(archive, "status=good").size(), counts["keys_reproduced"].toInt());
        QCOMPARE(namesOf(archive, "kind=graphics").size(), counts["graphics"].toInt());
        QCOMPARE(int(Sharing(archive).totals(ComponentKind::shader).unique), counts["shaders"].toInt());
        QCOMPARE(int(Sharing(archive).totals(ComponentKind::vertexLayout).unique), counts["vertex_layouts"].toInt());
        QCOMPARE(encoded(archive, ".upipelinecache"), contentOf(path));

        const Path out = scratch / "out.upipelinecache";
        const Outcome derived =
            cli({"derive", path, "--where", "raster.cull=back", "--preset", "two-sided", "-o", out});
        QVERIFY2(derived.exitCode == 0, qPrintable(derived.errors));
        const int written = int(openFile(out).size());
        QVERIFY(written > counts["entries"].toInt());
        REQUIRE_PYTHON();
        QCOMPARE(secondReading(out)["keys_reproduced"], written);
        QCOMPARE(cli({"prune", path, "--keep", "kind=compute", "-o", out}).exitCode, 0);
        QCOMPARE(secondReading(out)["entries"], counts["compute"]);
    }

    void realKeysJoinAndRealBuildsDiffer()
    {
        REQUIRE_CORPUS();
        const QJsonValue expected = jsonOf(corpus("unreal/expected.json"));
        const auto fileOf = [](const QJsonValue& name) { return corpus("unreal") / name.toString().toStdString(); };
        const Archive archive = openFile(fileOf(expected["join"]["cache"]));
        const QJsonObject assets = expected["join"]["result"]["entries_by_asset"].toObject();
        for (const QString& asset : assets.keys()) {
            if (asset.startsWith('/'))
                QCOMPARE(namesOf(archive, "material=" + asset.toStdString()).size(), assets[asset].toInt());
        }
        QCOMPARE(namesOf(archive, "vertex_factory=Nanite::FVertexFactory").size(), 2);

        const QJsonValue diff =
            cli({"diff", fileOf(expected["pair"]["earlier"]), fileOf(expected["pair"]["later"]), "--json"}).json();
        QCOMPARE(diff["added"].toArray().size(), expected["pair"]["keys_added"].toArray().size());
        QVERIFY(diff["removed"].toArray().isEmpty());
        QVERIFY(diff["changed"].toArray().isEmpty());
    }
};

KILN_TEST(UnrealTest)
#include "unreal_test.moc"
