#include "device/vulkan/radv_compiler.h"

#include "device/replay_messages.h"
#include "device/vulkan/device.h"
#include "shader/read/vulkan_layout.h"

namespace psokiln::gpu {
namespace {

constexpr std::pair<const char*, const char*> statisticFields[] = {
    {"VGPRs", "stage.#.vgprs"},
    {"SGPRs", "stage.#.sgprs"},
    {"Spilled VGPRs", "stage.#.spilled_vgprs"},
    {"Spilled SGPRs", "stage.#.spilled_sgprs"},
    {"LDS size", "stage.#.lds_bytes"},
    {"Scratch size", "stage.#.scratch_bytes"},
    {"Subgroups per SIMD", "stage.#.occupancy"},
    {"Code size", "stage.#.code_bytes"},
    {"Instructions", "stage.#.instructions"},
};

/// The cache's layout is private to Mesa. A shader's statistics start with a checksum of its code, which follows them.
/// The sizes of both stand among the words before, in places that differ between versions. Only bytes that match the
/// checksum are believed.
Blob findCode(Bytes cache, std::uint32_t checksum)
{
    std::array<std::uint32_t, 8> sizes{};
    for (std::size_t at = sizeof(sizes); at + 4 <= cache.size(); ++at) {
        if (pso::ByteReader(cache, at).u32() != checksum)
            continue;
        pso::ByteReader before(cache, at - sizeof(sizes));
        std::ranges::generate(sizes, [&] { return before.u32(); });
        for (const std::uint32_t ofStatistics : sizes) {
            for (const std::uint32_t ofCode : sizes) {
                if (const Bytes code = pso::ByteReader(cache, at + ofStatistics).take(ofCode);
                    !code.empty() && ~pso::crc32(code) == checksum)
                    return {code.begin(), code.end()};
            }
        }
    }
    throw std::runtime_error(
        "Its code cannot be found under the driver's checksum: this version of Mesa lays out its cache differently.");
}

std::string listingOf(const Device& device, const vk::PipelineExecutableInfoKHR& executable)
{
    auto forms = device->getPipelineExecutableInternalRepresentationsKHR(executable, device.extensionFunctions());
    std::vector<std::string> texts(forms.size());
    for (std::size_t i = 0; i < forms.size(); ++i) {
        texts[i].resize(forms[i].dataSize);
        forms[i].pData = texts[i].data();
    }
    auto count = static_cast<std::uint32_t>(forms.size());
    static_cast<void>(device->getPipelineExecutableInternalRepresentationsKHR(&executable, &count, forms.data(),
                                                                              device.extensionFunctions()));
    for (std::size_t i = 0; i < forms.size(); ++i) {
        if (std::string_view(forms[i].name) == "Assembly")
            return texts[i].substr(0, texts[i].find('\0'));
    }
    return {};
}

/// `cache` is empty when listings are captured, because that bypasses it.
MachineStage describe(const Device& device, const vk::PipelineExecutableInfoKHR& executable, Bytes cache,
                      bool wantsListing)
{
    std::map<std::string, std::uint32_t, std::less<>> numbers;
    for (const auto& statistic : device->getPipelineExecutableStatisticsKHR(executable, device.extensionFunctions()))
        numbers[statistic.name] = static_cast<std::uint32_t>(statistic.value.u64);
    MachineStage stage;
    for (const auto& [name, pattern] : statisticFields) {
        if (numbers.contains(name))
            stage.statistics[pattern] = numbers[name];
    }
    if (wantsListing)
        stage.listing = listingOf(device, executable);
    else
        stage.code = findCode(cache, numbers["Hash"]);
    return stage;
}

} // namespace

RadvCompiler::RadvCompiler() = default;
RadvCompiler::~RadvCompiler() = default;

const Device& RadvCompiler::deviceFor(const std::string& settings)
{
    std::unique_ptr<Device>& device = m_devices[settings];
    if (!device)
        device = std::make_unique<Device>(settings);
    return *device;
}

Result<std::string> RadvCompiler::probe()
try {
    const Device& device = deviceFor({});
    const auto driver = device.physical()
                            .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>()
                            .get<vk::PhysicalDeviceDriverProperties>();
    if (driver.driverID != vk::DriverId::eMesaRadv || device.name().starts_with("AMD"))
        return fail(Code::unavailable, "The driver offers {} in place of its null device.", device.name());
    return fmt::format("RADV, {}", driver.driverInfo.data());
} catch (const std::exception& error) {
    return fail(Code::unavailable, "It did not start ({}).", error.what());
}

Result<MachineCode> RadvCompiler::compile(const MachineRequest& request)
try {
    using Flag = vk::PipelineCreateFlagBits;
    KILN_CHECK(probe());
    const Device& device =
        deviceFor(settingsForStages(request.state.hasStage(Stage::as), request.state.hasStage(Stage::ms)));
    const vk::UniquePipelineCache cache = device->createPipelineCacheUnique({});
    const vk::PipelineCreateFlags captures =
        Flag::eCaptureStatisticsKHR | (request.wantsListing ? Flag::eCaptureInternalRepresentationsKHR : Flag());
    // A console has no dynamic state to speak of, and what RADV's null device lacks is seldom of note to its compiler.
    const vulkan::Loader loader = device.createLoader(
        {.usesDynamicState = false, .leavesOutUnsupported = true, .flags = VkFlags(captures), .cache = *cache});
    const vulkan::Pipeline loaded = require(loader.load(request));
    const vk::Pipeline pipeline = loaded.handle();
    const Blob cached = device->getPipelineCacheData(*cache);

    MachineCode code;
    const auto executables = device->getPipelineExecutablePropertiesKHR({pipeline}, device.extensionFunctions());
    for (std::uint32_t i = 0; i < executables.size(); ++i) {
        const MachineStage compiled = describe(device, {pipeline, i}, cached, request.wantsListing);
        for (const Stage stage : pso::allStages) {
            MachineStage& into = code[stage];
            if (request.shaders[stage].empty() || !(std::uint32_t(executables[i].stages) & vulkanBitOf(stage)))
                continue;
            if (into.statistics.empty()) {
                into = compiled;
            } else { // Older GPUs run a copy shader after the geometry shader. It follows at the next 256 bytes.
                into.code.resize((into.code.size() + 255) / 256 * 256);
                pso::ByteWriter(into.code).bytes(compiled.code);
                into.listing += "\n; Copy shader\n" + compiled.listing;
            }
        }
    }
    return code;
} catch (const std::exception& error) {
    return fail(Code::cannotCompile, error.what());
}

} // namespace psokiln::gpu
