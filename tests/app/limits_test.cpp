#include "formats/foz/record.h"
#include "formats/zlib_stream.h"
#include "pso/archive_layout.h"
#include "support/fixtures.h"

#include <QTest>

#include <fmt/format.h>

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

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
