#include "analysis/contents.h"
#include "bake/merge.h"
#include "compare/archive_diff.h"
#include "formats/sodb/database.h"
#include "recipe/derive.h"
#include "support/containers.h"
#include "support/fixtures.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;
using sodb::Database;

namespace {

Path sdlFile()
{
    return corpus("sodb/sdl-from-schema.sodb");
}

const Blob& smallDatabase()
{
    static const Blob image = madeUpArchive(".sodb");
    return image;
}

Blob changedBy(std::initializer_list<const char*> statements)
{
    Database database(smallDatabase());
    for (const char* statement : statements)
        database.run(statement);
    return database.image();
}

Blob withStateObject()
{
    return changedBy({"INSERT INTO state_objects VALUES (x'01', 3, 0, 0, NULL)",
                      "INSERT INTO exports VALUES (x'02', 'RayGen', NULL, 0)",
                      "INSERT INTO so_to_dxil_lib_associations SELECT x'01', Key, x'02' FROM shader_bytecode LIMIT 1",
                      "INSERT INTO rt_shader_config VALUES (x'03', 16, 8)",
                      "INSERT INTO so_to_rt_shader_config_associations VALUES (x'01', x'03')",
                      "INSERT INTO groups VALUES (x'ff00fe', 7, NULL, x'01')",
                      "CREATE TABLE later AS SELECT 42 AS answer"});
}

std::int64_t numberFrom(const Blob& image, const std::string& query)
{
    return std::get<std::int64_t>(Database(image).run(query).at(0).begin()->second);
}

ArchiveDiff diffOf(const Archive& from, const Archive& to, Comparison comparison = Comparison::exact)
{
    Job job;
    return must(diffArchives(from, to, comparison, job));
}

} // namespace

class SodbTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void optionalTablesMayBeMissing()
    {
        const Project project =
            openBytes(changedBy({"DROP TABLE app_id", "DROP TABLE work_graphs", "DROP TABLE state_objects"}));
        QCOMPARE(namesOf(project.archive(), "status=unchecked").size(), 4);
        Job job;
        QCOMPARE(pruningOf(project, "mips", {}, job).removedPipelines, 3U);
        QVERIFY(!readBytes(changedBy({"DROP TABLE groups"})));
    }

    void textMayBeUtf16()
    {
        Database source(changedBy({"INSERT INTO app_id VALUES (0, 'game.exe', 'Spél', NULL, 281483566645248, 0)"}));
        Database wide;
        for (const char* pragma : {"encoding = 'UTF-16le'", "application_id = 222122203", "user_version = 2"})
            wide.run(std::string("PRAGMA ") + pragma);
        for (const sodb::Row& table : source.run("SELECT name, sql FROM sqlite_master WHERE type = 'table'")) {
            const auto& name = std::get<std::string>(table.at("name"));
            wide.run(std::get<std::string>(table.at("sql")));
            for (const sodb::Row& row : source.run("SELECT * FROM " + name + " ORDER BY rowid"))
                wide.insert(name, row);
        }
        const Archive archive = must(readBytes(wide.image()));
        QCOMPARE(codesOf(archive.findings), QStringList{"no_checksum"});
        QVERIFY(diffOf(must(readBytes(smallDatabase())), archive).empty());
        QCOMPARE(describe(archive.applications.at(0)), "Spél 1.2.0.0");
        QCOMPARE(namesOf(archive, "application=spél").size(), 4);
    }

    void onlyPruningDropsUnusedRows()
    {
        Archive archive = must(readBytes(changedBy({"INSERT INTO root_signatures VALUES (x'77', x'00')"})));
        QCOMPARE(describe(unusedIn(archive)), "1 root signature");
        archive.rename(0, "other");
        const auto* spare = "SELECT count(*) FROM root_signatures WHERE Key = x'77'";
        QCOMPARE(numberFrom(encoded(archive, ".sodb"), spare), 1);
        Job job;
        const Project renamed = openBytes(encoded(archive, ".sodb"));
        QCOMPARE(numberFrom(joined(pruningOf(renamed, "", {}, job).plan.encoded.pieces), spare), 0);
    }

    void pruningKeepsCollectionsAtAnyDepth()
    {
        const Project project = openBytes(
            changedBy({"INSERT INTO state_objects VALUES (x'01', 0, 0, 0, NULL), (x'02', 0, 0, 0, NULL), (x'03', 3, 0, "
                       "0, NULL), (x'04', 3, 0, 0, x'03')",
                       "INSERT INTO so_to_existing_so_associations VALUES (x'02', x'01', NULL), (x'03', x'02', NULL)",
                       "INSERT INTO groups VALUES (x'6100', 1, NULL, x'01'), (x'6300', 1, NULL, x'03'), (x'6400', 1, "
                       "NULL, x'04')"}));
        Job job;
        QCOMPARE(namesOf(*pruningOf(project, "name=d", {}, job).plan.archive), (QStringList{"a", "c", "d"}));
    }

    void equalsTheBakeOfTheSameRecipe()
    {
        REQUIRE_CORPUS();
        const Archive archive = openFile(sdlFile());
        QCOMPARE(codesOf(archive.findings), QStringList{"no_checksum"});
        QCOMPARE(Sharing(archive).totals(ComponentKind::shader).unique, 10U);
        QCOMPARE(namesOf(archive, "kind=compute bindings!=none"), QStringList{"generate-mips"});
        const ArchiveDiff diff =
            diffOf(archive, must(readBytes(encoded(openFile(corpus("d3d/sdl.pso.json")), ".psoa"))));
        QCOMPARE(diff.unchanged, 18U);
        QVERIFY(diff.changed.empty());
        QVERIFY(encoded(archive, ".sodb") == contentOf(sdlFile()));
    }

    void convertsToPsoaAndBackWithEqualFields()
    {
        const Archive archive = must(readBytes(changedBy(
            {"INSERT INTO view_instancing_descs VALUES (x'01', 2, 1, 0, 0, 1, 5, NULL, NULL, NULL, NULL)",
             "INSERT INTO stream_out_descs VALUES (x'02', 16, 8, 0, 0, 2, 4294967295)",
             "INSERT INTO so_declarations VALUES (x'09', 0, 'B', 1, 0, 4, 0), (x'08', 0, 'A', 0, 1, 2, 1)",
             "INSERT INTO stream_output_desc_to_stream_output_decl_associations VALUES (x'02', x'09'), (x'02', x'08')",
             "UPDATE rasterizer_descs SET LineRasterizationMode = 3, DepthBias = -2.5",
             "INSERT INTO app_id (id, exe, app_name, app_version, engine_version) VALUES (1, 'a', 'A', 1, 1)",
             "UPDATE groups SET Version = 4 WHERE rowid = 1",
             "UPDATE pipeline_states SET ViewInstancingDesc = x'01', StreamOutDesc = x'02' WHERE rowid = 1",
             "UPDATE pipeline_states SET SampleMask = -2 WHERE rowid = 1",
             "UPDATE pipeline_states SET ByteCode_MS = ByteCode_VS, ByteCode_AS = ByteCode_VS WHERE rowid = 1",
             "UPDATE pipeline_states SET ByteCode_VS = NULL, BlendDesc = NULL WHERE rowid = 1"})));
        const std::string& name = archive[0].name;
        QCOMPARE(valueOf(archive, name, "views.view1.layer"), "5");
        QCOMPARE(valueOf(archive, name, "samples.mask"), "0xfffffffe");
        QCOMPARE(valueOf(archive, name, "raster.narrow_lines"), "true");
        QVERIFY(valueOf(archive, name, "stream_out.entries").indexOf("\"B\"") <
                valueOf(archive, name, "stream_out.entries").indexOf("\"A\""));
        QVERIFY(archive[0].hasStage(Stage::ms));
        QVERIFY(archive[0].hasStage(Stage::as));

        const Scratch scratch;
        QVERIFY(toList(must(bakeTo(archive, scratch / "it.psoa")).losses).join(' ').contains("application's identity"));
        must(bakeTo(openFile(scratch / "it.psoa"), scratch / "back.sodb"));
        QVERIFY(diffOf(archive, openFile(scratch / "back.sodb")).empty());
    }

    void aNewDatabaseHasThePublishedSchema()
    {
        REQUIRE_CORPUS();
        const auto schemaOf = [](const Blob& image) {
            Database database(image);
            return std::array{database.run("SELECT m.name AS owner, p.name, p.type, p.\"notnull\", p.pk FROM "
                                           "sqlite_master m, pragma_table_info(m.name) p ORDER BY 1, p.cid"),
                              database.run("SELECT m.name, f.\"from\", f.\"table\" FROM sqlite_master m, "
                                           "pragma_foreign_key_list(m.name) f ORDER BY 1, 2"),
                              database.run("SELECT m.name AS owner, i.name FROM sqlite_master m, "
                                           "pragma_index_info(m.name) i ORDER BY 1, i.seqno")};
        };
        QVERIFY(schemaOf(encoded(openFile(corpus("d3d/sdl.pso.json")), ".sodb")) == schemaOf(contentOf(sdlFile())));
    }

    void aRebakeKeepsStateObjectsAndRaisesVersions()
    {
        const Scratch scratch;
        const Project project = openProject(scratch.write("game.sodb", withStateObject()));
        QCOMPARE(pipelineOf(project.archive(), "0xff00fe").attached.size(), 1U);
        QCOMPARE(namesOf(project.archive(), "kind=ray_tracing extra.Type=3"), QStringList{"0xff00fe"});

        Recipe recipe = project.recipe();
        recipe.edits = {{"colors/line", settings("blend.rt0.enable=false")}};
        recipe.variants = {{"wire", "colors/triangle", {"wireframe"}}};
        const Blob baked = encoded(must(project.withRecipe(recipe)).archive(), ".sodb");
        QCOMPARE(numberFrom(baked, "SELECT Version FROM groups WHERE Key = CAST('colors/line' || char(0) AS BLOB)"), 2);
        QCOMPARE(numberFrom(baked, "SELECT sum(Version) FROM groups"), 4 + 1 + 7 + 1);
        QCOMPARE(numberFrom(baked, "SELECT count(*) FROM shader_bytecode"), 4);
        QCOMPARE(numberFrom(baked, "SELECT answer + MaxPayloadSizeInBytes FROM later, rt_shader_config"), 58);
        QCOMPARE(diffOf(project.archive(), must(readBytes(baked))).unchanged, 4U);
    }

    void stateObjectsSurviveAMergeAndAPrune()
    {
        const Scratch scratch;
        Job job;
        const MergePlan merger =
            must(planMerge({scratch.write("game.sodb", smallDatabase()), scratch.write("rays.sodb", withStateObject())},
                           Preference::neither, Access::copy, {}, job));
        const Project merged = openBytes(joined(merger.plan.value().encoded.pieces));
        const Blob pruned = joined(pruningOf(merged, "kind=ray_tracing", {"out.sodb"}, job).plan.encoded.pieces);
        QCOMPARE(numberFrom(pruned, "SELECT count(*) FROM shader_bytecode, exports, rt_shader_config, groups"), 1);
        QCOMPARE(numberFrom(pruned, "SELECT count(*) FROM input_element_descs"), 0);
    }

    void takesInAWriteAheadLogAndLeavesBothAlone()
    {
        REQUIRE_PYTHON();
        const Scratch scratch;
        const Path path = scratch.write("game.sodb", smallDatabase());
        const char* script =
            "import os, sqlite3, sys\n"
            "db = sqlite3.connect(sys.argv[1], isolation_level=None)\n"
            "db.execute('PRAGMA journal_mode = WAL')\n"
            "db.execute('INSERT INTO groups SELECT ?, 1, PSOKey, NULL FROM groups LIMIT 1', [b'late'])\n"
            "os._exit(0)";
        QCOMPARE(run("python3", {"-c", script, path}).exitCode, 0);
        const std::array before{contentOf(path), contentOf(scratch / "game.sodb-wal")};
        const Archive archive = openFile(path);
        QCOMPARE(namesOf(archive, "name=late").size(), 1);
        QVERIFY(errorOf(bakeTo(archive, path)).contains("-wal"));
        QCOMPARE(must(bakeTo(archive, scratch / "whole.sodb")).pipelines.total, 5U);
        QVERIFY((before == std::array{contentOf(path), contentOf(scratch / "game.sodb-wal")}));
    }

    void refusesOtherVersionsAndOtherDatabases()
    {
        QVERIFY(errorOf(readBytes(changedBy({"PRAGMA user_version = 3"}))).contains("schema version 3"));
        QCOMPARE(readBytes(changedBy({"PRAGMA application_id = 1"})).error().code, Code::notPipelines);
        QCOMPARE(bakeTo(openFile(testData("v1/small.psoa")), Scratch() / "out.sodb").error().code, Code::cannotConvert);
    }

    void aMissingRowTakesDownOnlyItsUsers()
    {
        const Archive archive = must(readBytes(changedBy({"DELETE FROM shader_bytecode WHERE rowid = 2"})));
        QCOMPARE(archive.findings.at(0).code, Code::danglingReference);
        QCOMPARE(toList(archive.findings[0].pipelines), namesOf(archive, "colors/"));
    }

    void aShaderIsCheckedByItsDigestInEitherFormat()
    {
        REQUIRE_CORPUS();
        const Blob shader = contentOf(corpus("d3d/sdl-d3d12/PixelShader_Colors.cso"));
        Blob file = contentOf(sdlFile());
        std::ranges::search(file, std::span(shader).first(20)).end()[40] ^= 1;
        Archive archive = must(readBytes(file));
        QCOMPARE(archive.findings.at(0).code, Code::damagedShader);
        QCOMPARE(namesOf(archive, "status=damaged"), namesOf(archive, "sdl/colors/"));

        archive.components.edit(archive.findings[0].component).status =
            Status::good; // As a careless tool would bake it.
        archive.findings.clear();
        for (PipelineIndex i = 0; i < archive.size(); ++i)
            archive.edit(i).status = Status::good;
        QCOMPARE(codesOf(must(readBytes(encoded(archive, ".psoa"))).findings), QStringList{"damaged_shader"});
    }

    void damageToThePagesIsReportedAndNeverFatal()
    {
        const Blob& sound = smallDatabase();
        for (std::size_t size = 16; size < sound.size(); size += 1777) {
            const auto cut = readBytes({sound.begin(), sound.begin() + size});
            QVERIFY(!cut || anyErrors(cut->findings));
            const auto holed = readBytes(patched(sound, {{size / 1024 * 1024, 8, SharedBytes(Blob(8, 0xff))}}));
            QVERIFY(!holed || anyErrors(holed->findings) || holed->size() == 4);
        }
    }
};

KILN_TEST(SodbTest)
#include "sodb_test.moc"
