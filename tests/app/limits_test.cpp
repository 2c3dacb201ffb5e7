#include "formats/foz/record.h"
#include "formats/sodb/database.h"
#include "formats/zlib_stream.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_layout.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

/// Input past each limit of docs/limits.md, given to a process that has 200 MB and 5 seconds of processor time.
class LimitsTest : public QObject {
    Q_OBJECT

    Path hollow(std::string_view name, std::string_view start, std::uint64_t size) const
    {
        Path path = m_scratch.write(name, start);
        std::filesystem::resize_file(path, size);
        return path;
    }

    Path recipe(std::string_view name, std::string_view members) const
    {
        return m_scratch.write(fmt::format("{}.pso.json", name),
                               fmt::format(R"({{"version": 1, "import": ["small.psoa"], {}}})", members));
    }

    Path fozWith(std::string_view name, const Blob& record) const
    {
        Blob file = encoded(drawingSample(), ".foz");
        pso::ByteWriter(file).bytes(record);
        return m_scratch.write(name, file);
    }

    static QString complaintAbout(const Path& file)
    {
        const Outcome outcome = run("prlimit", {"--data=200000000", "--cpu=5", program("psokiln-cli"), "verify", file},
                                    {"PSOKILN_THREADS=2"});
        return outcome.exitCode == 0 ? QString() : outcome.errors + outcome.output;
    }

    static Blob recordOf(foz::Tag tag, foz::Key key, std::string_view body)
    {
        const std::string payload =
            fmt::format(R"({{"version":6,"{}":{{"{:016x}":{{{}}}}}}})", foz::collectionOf(tag), key, body);
        return foz::encodeRecord({tag, key}, pso::asBytes(payload));
    }

    /// A JSON array of about this size, which deflates a thousandfold.
    static std::string zeros(std::size_t size)
    {
        std::string text(size, '0');
        for (std::size_t i = 1; i < size; i += 2)
            text[i] = ',';
        return '[' + text + "0]";
    }

    /// A JSON string of this size, which hardly deflates.
    static std::string noise(std::size_t size)
    {
        std::mt19937 random(1);
        std::string text(size, ' ');
        std::ranges::generate(text, [&] { return static_cast<char>('a' + random() % 26); });
        return '"' + text + '"';
    }

    const Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(complaintAbout(m_scratch.copy(testData("v1/small.psoa"))), ""); }

    void fileSizes()
    {
        QVERIFY(complaintAbout(hollow("huge.psoa", pso::layout::magic, 65ULL << 30)).contains("64 GiB"));
        QVERIFY(complaintAbout(hollow("huge.pso.json", "{", 513U << 20)).contains("512 MiB"));
        QVERIFY(
            complaintAbout(hollow("huge.graphicsstate", unityFile().substr(0, 400), 1025U << 20)).contains("1 GiB"));
    }

    void aCountIsCheckedAgainstTheFile()
    {
        using namespace pso::layout;
        const std::uint64_t front = Header::size + Directory::knownSections * Section::size;
        Blob directory;
        std::uint64_t position = front;
        for (const std::string_view tag :
             {tags::pipelines, tags::components, tags::names, tags::details, tags::fill, tags::data}) {
            constexpr std::uint64_t length = 192ULL << 32;
            Section{std::string(tag), 0, position, length}.appendTo(directory);
            position += length;
        }
        Blob file;
        Header{version, Directory::knownSections, position + front, "bytecode", pso::crc32(directory)}.appendTo(file);
        pso::ByteWriter(file).bytes(directory);
        QVERIFY(complaintAbout(m_scratch.write("boastful.psoa", file)).contains("cut short"));
    }

    void inflatedSize()
    {
        constexpr std::uint32_t size = pso::maxComponentSize + 1;
        const Blob bomb = deflateToZlib(Blob(size, ' '), Effort::fast);
        Blob record = foz::Frame{foz::Name{foz::Tag::module, 1}, std::uint32_t(bomb.size()), foz::Frame::deflated,
                                 pso::crc32(bomb), size}
                          .encode();
        pso::ByteWriter(record).bytes(bomb);
        QVERIFY(complaintAbout(fozWith("bomb.foz", record)).contains("256 MiB"));
    }

    void recordsThatInflateTooFarInAll()
    {
        for (const auto& [count, size] : {std::pair(1, 100U << 20), {30, 4U << 20}, {2000, 60U << 10}}) {
            const std::string body = R"("flags":0,"extra":)" + zeros(size);
            Blob records;
            for (int key = 1; key <= count; ++key)
                pso::ByteWriter(records).bytes(recordOf(foz::Tag::graphics, key, body));
            QVERIFY(complaintAbout(fozWith("arrays.foz", records)).contains("16 MiB plus 16 times"));
        }
        const Blob large = recordOf(foz::Tag::graphics, 1, R"("flags":0,"extra":)" + noise(17U << 20));
        QVERIFY(complaintAbout(fozWith("large.foz", large)).contains("16 MiB of JSON"));
    }

    void aLargeRecordThatManyOthersUse()
    {
        const std::string extra = R"(,"extra":)" + noise(200U << 10);
        Blob layouts = recordOf(foz::Tag::setLayout, 1, R"("bindings":[])" + extra);
        Blob links = recordOf(foz::Tag::graphics, 1, R"("flags":2048)" + extra);
        for (int key = 2; key < 10'000; ++key) {
            pso::ByteWriter(layouts).bytes(
                recordOf(foz::Tag::pipelineLayout, key, fmt::format(R"("flags":{},"setLayouts":["{:016x}"])", key, 1)));
            pso::ByteWriter(layouts).bytes(
                recordOf(foz::Tag::graphics, key, fmt::format(R"("layout":"{:016x}")", key)));
            pso::ByteWriter(links).bytes(recordOf(
                foz::Tag::graphics, key,
                fmt::format(R"("flags":{},"pNext":[{{"sType":1000290000,"libraries":["{:016x}"]}}])", key, 1)));
        }
        QVERIFY(complaintAbout(fozWith("layouts.foz", layouts)).contains("16 MiB plus 16 times"));
        QVERIFY(complaintAbout(fozWith("links.foz", links)).contains("16 MiB plus 16 times"));
    }

    void componentsThatInflateTooFarInAll()
    {
        Archive archive = openFile(testData("v1/small.psoa"));
        for (std::uint8_t i = 0; i < 40; ++i)
            archive.components.edit(archive.addComponent(ComponentKind::shader, SharedBytes(Blob(16U << 20, i))))
                .isLoose = true;
        QVERIFY(complaintAbout(m_scratch.write("bomb.psoa", encoded(archive, ".psoa", true))).contains("512 MiB plus"));
    }

    void aLargeRowThatManyPipelinesUse()
    {
        sodb::Database database(madeUpArchive(".sodb"));
        database.run("UPDATE input_element_descs SET SemanticName = hex(zeroblob(500000))");
        database.run(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) INSERT INTO groups "
            "SELECT CAST(i AS BLOB), 1, (SELECT PSOKey FROM groups ORDER BY rowid LIMIT 1), NULL FROM n");
        QVERIFY(complaintAbout(m_scratch.write("shared.sodb", database.image())).contains("32 MiB plus"));

        auto unity = nlohmann::json::parse(unityFile());
        unity["m_RenderPassInfoMap"][0]["second"]["extra"] = std::string(1U << 20, 'x');
        auto& entries = unity["m_VariantInfoMap"][0]["second"]["graphicsStateInfoSet"];
        entries.insert(entries.end(), 10'000, nlohmann::json(entries[0]));
        QVERIFY(complaintAbout(m_scratch.write("shared.graphicsstate", unity.dump())).contains("32 MiB plus"));
    }

    void oneImportListedOverAndOver()
    {
        hollow("padded.psoa", pso::asText(contentOf(testData("v1/small.psoa"))), 4U << 20);
        const std::vector<std::string> imports(20'000, R"("padded.psoa")");
        const Path path = m_scratch.write("again.pso.json",
                                          fmt::format(R"({{"version": 1, "import": [{}]}})", fmt::join(imports, ",")));
        QVERIFY(complaintAbout(path).contains("1 finding"));
    }

    void aContactSheet()
    {
        const Outcome outcome =
            cli({"preview", sample("emberfall.psoa"), "--where", "", "--size", "2048", "-o", m_scratch / "sheet.png"});
        QVERIFY(outcome.errors.contains("8192 by 8192"));
    }

    void manyMatrices()
    {
        std::vector<std::string> values;
        for (int i = 1; i <= 900; ++i)
            values.push_back(fmt::format(R"("raster.depth_bias={}")", i));
        std::vector<std::string> matrices;
        matrices.reserve(20);
        for (int i = 0; i < 20; ++i)
            matrices.push_back(fmt::format(
                R"({{"name": "{{base}}/{0}-{{a}}-{{b}}", "where": "panel", "axes": {{"a": [{1}], "b": [{1}]}}}})", i,
                fmt::join(values, ",")));
        QVERIFY(complaintAbout(recipe("matrices", fmt::format(R"("matrices": [{}])", fmt::join(matrices, ","))))
                    .contains("1,000,000 combinations in all"));
    }

    void manyMatricesBelowTheLimitTakeLittleTime()
    {
        std::vector<std::string> matrices;
        for (int i = 1; i <= 1000; ++i)
            matrices.push_back(fmt::format(
                R"({{"name": "{{base}}/{0}", "where": "panel", "axes": {{"a": ["raster.depth_bias={0}"]}}}})", i));
        const Path path = recipe("small-matrices", fmt::format(R"("matrices": [{}])", fmt::join(matrices, ",")));
        QCOMPARE(complaintAbout(path), "");
        QCOMPARE(openFile(path).size(), 1006U);
    }

    void nesting()
    {
        const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
        QVERIFY(complaintAbout(recipe("deep", R"("note": )" + deep)).contains("16"));
        QVERIFY(
            complaintAbout(m_scratch.write("deep.graphicsstate", R"({"deep": )" + deep + ',' + unityFile().substr(1)))
                .contains("16"));
        const std::string payload = R"({"version":6,"graphicsPipelines":{"0000000000000001":{"pNext":)" + deep + "}}}";
        QVERIFY(complaintAbout(fozWith("deep.foz", foz::encodeRecord({foz::Tag::graphics, 1}, pso::asBytes(payload))))
                    .contains("64 levels"));
    }

    void aChainOfVariants()
    {
        std::string chain = R"({"name": "v0", "base": "panel"})";
        for (int i = 1; i < 20'000; ++i)
            chain += fmt::format(R"(, {{"name": "v{}", "base": "v{}"}})", i, i - 1);
        QVERIFY(complaintAbout(recipe("chain", R"("variants": [)" + chain + ']')).contains("more than 64"));
    }

    void aMatrix()
    {
        std::vector<std::string> axes(40);
        std::string pattern;
        for (std::size_t i = 0; i < axes.size(); ++i) {
            axes[i] = fmt::format(R"("a{}": ["base", "two-sided"])", i);
            pattern += fmt::format("{{a{}}}", i);
        }
        const std::string matrix =
            fmt::format(R"("matrices": [{{"name": "{{base}}/{}", "bases": ["panel"], "axes": {{{}}}}}])", pattern,
                        fmt::join(axes, ","));
        QVERIFY(complaintAbout(recipe("matrix", matrix)).contains("1,000,000"));
    }
};

KILN_TEST(LimitsTest)
#include "limits_test.moc"
