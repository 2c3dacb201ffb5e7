#include "compare/driver_caches.h"
#include "device/vulkan/device.h"
#include "plain_device.h"
#include "shader/compile/machine_code.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

/// The command line bakes, in its worker, and this process plays the engine. Both use RADV's null device.
class BakedCacheTest : public QObject {
    Q_OBJECT

    static pso::SharedArchive opened(Blob file)
    {
        return must(pso::SharedArchive::open(SharedBytes(std::move(file)), pso::bytecodeTarget));
    }

    static pso::Error refusalOf(const Blob& file, const vulkan::Options& options = {})
    {
        const gpu::Device device;
        const auto used = device.createLoader(options).useBakedCache(opened(file));
        return used ? pso::Error{pso::ErrorCode::invalidArgument, "It was accepted."} : used.error();
    }

    const Scratch m_scratch;
    const Path m_baked = m_scratch / "baked.psoa";

private Q_SLOTS:
    void initTestCase()
    {
        if (!MachineCompiler(machineTargets.back(), Job()).probe())
            QSKIP("RADV's null device is not available here.");
        qputenv("VK_LOADER_DRIVERS_SELECT", "*radeon*");
        qputenv("NODEVICE_SELECT", "1");
        qputenv("MESA_SHADER_CACHE_DISABLE", "true");
        init();
        const Outcome baked = cli({"bake", sample("emberfall.psoa"), "-o", m_baked, "--driver-cache"});
        QVERIFY2(baked.exitCode == 0 && baked.output.contains("holds the driver's cache for AMD"),
                 baked.output + baked.errors.toUtf8());
    }

    void init() { qputenv("RADV_FORCE_FAMILY", "polaris10"); }

    void everyPipelineLoadsWithNoCompile()
    {
        const auto features = vk::PhysicalDeviceVulkan13Features()
                                  .setDynamicRendering(true)
                                  .setPipelineCreationCacheControl(true)
                                  .setShaderDemoteToHelperInvocation(true);
        const auto basics = vk::PhysicalDeviceFeatures2().setFeatures(vk::PhysicalDeviceFeatures()
                                                                          .setFillModeNonSolid(true)
                                                                          .setGeometryShader(true)
                                                                          .setTessellationShader(true)
                                                                          .setIndependentBlend(true)
                                                                          .setDepthClamp(true)
                                                                          .setDepthBiasClamp(true)
                                                                          .setDualSrcBlend(true));
        const vk::StructureChain chain(basics, features);
        const PlainDevice device(VK_API_VERSION_1_3, &chain.get());
        const pso::SharedArchive archive = opened(contentOf(m_baked));
        vulkan::Loader loader = device.createLoader({.mayCompile = false});
        QCOMPARE(loader.load(archive, "opaque/rock").error().code, pso::ErrorCode::compileRequired);
        must(loader.useBakedCache(archive));
        // Backwards, so that variants come before their bases.
        for (std::uint32_t i = archive.view().pipelineCount(); i-- > 0;)
            QCOMPARE(errorOf(loader.load(archive, must(archive.view().nameOf(i)))), "");
    }

    void aMissIsNeverSilent()
    {
        const gpu::Device device;
        const pso::SharedArchive archive = opened(contentOf(m_baked));
        vulkan::Loader loader = device.createLoader();
        must(loader.useBakedCache(archive));
        QVERIFY(!must(loader.load(archive, "opaque/rock")).missedBakedCache());
        const Archive other = openFile(testData("cards/cards.pso.json"));
        QVERIFY(must(loader.load(opened(encoded(other, ".psoa")), "cards")).missedBakedCache());
    }

    void whatDiffersIsNamed()
    {
        Blob file = contentOf(m_baked);
        QVERIFY(refusalOf(file, {.usesDynamicState = false}).message.starts_with("The settings differ"));
        QCOMPARE(refusalOf(contentOf(sample("emberfall.psoa"))).code, pso::ErrorCode::notFound);

        Archive older = openFile(m_baked);
        older.driverCaches.at(0).driver.uuid[0] ^= 1;
        older.driverCaches[0].driver.version = "Mesa 9.9";
        const std::string message = refusalOf(encoded(older, ".psoa")).message;
        QVERIFY2(message.starts_with("The driver differs") && message.find("Mesa 9.9") != std::string::npos,
                 message.c_str());

        qputenv("RADV_FORCE_FAMILY", "vega10");
        QCOMPARE(refusalOf(file).code, pso::ErrorCode::foreignCache);
        QVERIFY2(refusalOf(file).message.starts_with("The device differs"), refusalOf(file).message.c_str());

        init();
        file[file.size() - 1000] ^= 4;
        QVERIFY(refusalOf(file).message.starts_with("The baked driver's cache is damaged."));
        const Archive damaged = must(readBytes(file));
        QCOMPARE(codesOf(damaged.findings), QStringList{"damaged_byte"});
        QVERIFY(damaged.findings[0].message.find("the driver's cache") != std::string::npos);
        QVERIFY(patched(file, damaged.findings[0].patches) == contentOf(m_baked));
        file[file.size() - 2000] ^= 4;
        QCOMPARE(codesOf(must(readBytes(file)).findings), QStringList{"damaged_cache"});
    }

    void aCacheIsNamedAfterItsOwnFileInASet()
    {
        const Path plain = sample("emberfall.psoa");
        for (const auto& paths : {std::array{plain, m_baked}, std::array{m_baked, plain}}) {
            Job job;
            QCOMPARE(cachesIn(must(openArchive(paths, Access::map, job))).at(0).name, "baked.psoa");
        }
    }

    void anEngineWithOtherFeaturesIsToldHowToBake()
    {
        const Path own = m_scratch / "own.psoa";
        for (const char* features :
             {"robustBufferAccess", "robustImageAccess", "primitivesGeneratedQuery", "nullDescriptor"}) {
            const gpu::Device device(features);
            vulkan::Loader loader = device.createLoader({.mayCompile = false});
            const QString refusal = errorOf(loader.useBakedCache(opened(contentOf(m_baked))));
            QVERIFY2(refusal.contains(QString("without %1").arg(features)), qPrintable(refusal));
            const std::string settings = refusal.section('"', 1, 1).toStdString();
            QCOMPARE(cli({"bake", m_baked, "-o", own, "--driver-cache", "--engine-settings", settings}).errors, "");
            const pso::SharedArchive archive = opened(contentOf(own));
            must(loader.useBakedCache(archive));
            QCOMPARE(errorOf(loader.load(archive, "opaque/wisp/ghost")), "");
            QCOMPARE(refusalOf(contentOf(own)).message, "It was accepted."); // The first cache is still there.
        }
        QVERIFY(
            cli({"bake", m_baked, "-o", own, "--driver-cache", "--engine-settings", "fast"}).errors.contains("fast"));
    }

    void aRebakeKeepsOneCacheForEachGpuAndWarnsOfAnOldOne()
    {
        const Path next = m_scratch / "next.psoa";
        QCOMPARE(cli({"bake", m_baked, "-o", next}).exitCode, 0);
        QVERIFY(contentOf(next) == contentOf(m_baked));

        const Outcome derived =
            cli({"derive", next, "--base", "opaque/rock", "--name", "new", "--set", "raster.cull=front", "-o", next});
        QVERIFY2(derived.output.contains("changed since the driver's cache was baked"), derived.output);
        QCOMPARE(codesOf(openFile(next).findings), QStringList{"stale_cache"});

        for (const char* family : {"polaris10", "bonaire"})
            QCOMPARE(
                cli({"bake", next, "-o", next, "--driver-cache"}, {QString("RADV_FORCE_FAMILY=") + family}).exitCode,
                0);
        QCOMPARE(cli({"info", next, "--json"}).json()["driver_caches"].toArray().size(), 2);
        QVERIFY(openFile(next).findings.empty());
        QCOMPARE(refusalOf(contentOf(next)).message, "It was accepted.");
        QCOMPARE(cli({"bake", next, "-o", m_scratch / "no.foz", "--driver-cache"}).exitCode, 2);
        QCOMPARE(cli({"bake", m_baked, "-o", next, "--no-driver-cache"}).exitCode, 0);
        QVERIFY(contentOf(next) == contentOf(sample("emberfall.psoa")));
    }
};

KILN_TEST(BakedCacheTest)
#include "baked_cache_test.moc"
