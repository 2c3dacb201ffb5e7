#include "targets.h"

#include "analysis/machine_stats.h"
#include "bake/repair.h"
#include "base/decoded_text.h"
#include "compare/driver_caches.h"
#include "device/assets/image_file.h"
#include "formats/foz/foz.h"
#include "formats/foz/payload.h"
#include "formats/reading.h"
#include "formats/unity/asset_text.h"
#include "formats/unity/material.h"
#include "integrity/engine_dump.h"
#include "live/layer/look_plan.h"
#include "live/link/channel.h"
#include "operations/hitches.h"
#include "operations/info.h"
#include "operations/list.h"
#include "operations/misses.h"
#include "query/query.h"
#include "report/render.h"
#include "shader/read/d3d_container.h"
#include "shader/read/d3d_declarations.h"
#include "shader/read/root_signature_table.h"
#include "shader/read/vulkan_layout.h"
#include "state/field_diff.h"
#include "support/containers.h"
#include "support/driver_caches.h"
#include "support/fixtures.h"
#include "support/recordings.h"
#include "support/studio.h"
#include "support/unity_files.h"
#include "support/unreal_files.h"

#include <psokiln/pso/archive_view.h>

namespace psokiln::fuzz {
namespace {

bool describesItself(const Archive& archive)
{
    const Project project = Project::ofArchive(archive);
    for (PipelineIndex i = 0; i < std::min(archive.size(), 3U); ++i)
        renderJson(operations::show(project, archive[i].name).value());
    if (Job job; archive.timeline)
        renderText(operations::describeRun(project, {}, job).value());
    const Report report = operations::info(project);
    return !renderText(report).empty() && !renderJson(report).empty();
}

} // namespace
namespace {

using namespace test;

Blob blobOf(std::string_view text)
{
    return {text.begin(), text.end()};
}

const Project& small()
{
    static const Project project = openProject(testData("v1/small.psoa"));
    return project;
}

/// Does what a user would go on to do with a file.
bool useArchive(Bytes file)
{
    Job job;
    const SourceFile source{"input", SharedBytes::copyOf(file)};
    const auto archive = readArchive({source}, job);
    if (!archive)
        return false;
    describesItself(*archive);
    if (anyErrors(archive->findings))
        return planRepair(source, &small().archive(), job).has_value();
    const auto plan = planBake(*archive, {.format = &usualFormatOf(*archive), .prune = file.size() % 2 == 0}, job);
    return plan && readBytes(joined(plan->encoded.pieces)).has_value();
}

bool loadAsAnEngine(Bytes file)
{
    const auto view = pso::ArchiveView::open(file);
    for (std::uint32_t i = 0; view && i < std::min(view->pipelineCount(), 8U); ++i) {
        const auto stored =
            view->find(view->nameOf(i).value_or("")).and_then([&](std::uint32_t found) { return view->locate(found); });
        if (const auto loaded = stored.and_then([&](const auto& it) {
                return pso::BorrowingPipeline::deserialize(it.manifest, it.locations, view->target());
            });
            loaded && !loaded->state())
            return false;
    }
    return view.has_value();
}

/// Makes the CRCs of the tables right again, without which no changed row would ever be parsed.
void reseal(Blob& file)
{
    using namespace pso::layout;
    const auto directory = Directory::read(
        Header::read(file), pso::ByteReader(file, Header::size).take(Directory::knownSections * Section::size));
    if (!directory || directory->header.fileSize > file.size())
        return;
    const auto rewrite = [&]<typename Row>(const Section& table, Row, const auto& mend) {
        for (std::uint64_t at = table.offset; at < table.end(); at += Row::size) {
            Row row = Row::read(Bytes(file).subspan(at));
            mend(row);
            Blob sealed;
            row.appendTo(sealed);
            pso::ByteWriter(std::span(file).subspan(at)).bytes(sealed);
        }
    };
    rewrite(directory->pipelines(), PipelineRow(), [&](PipelineRow& row) {
        row.detailsCrc =
            pso::crc32(pso::ByteReader(file, directory->details().offset + row.detailsOffset).take(row.detailsSize));
    });
    rewrite(directory->components(), ComponentRow(), [](ComponentRow&) {});
}

bool runPsoa(Bytes input)
{
    Blob file(input.begin(), input.end());
    if (pso::contentId(input) < ContentId{1ULL << 63})
        reseal(file);
    const bool loads = loadAsAnEngine(file);
    return useArchive(file) && loads;
}

std::vector<Blob> psoaSeeds()
{
    return {contentOf(testData("v1/small.psoa")), contentOf(testData("v1/small-compressed.psoa")),
            contentOf(testData("v1/recording.psoa"))};
}

const Archive& smallFoz()
{
    static const Archive archive = [] {
        Archive graphics = small().archive();
        graphics.removeIf([&](PipelineIndex i) {
            return graphics[i].name != "panel" && graphics[i].name != "panel/glow" && graphics[i].name != "count";
        });
        return must(readBytes(encoded(graphics, ".foz")));
    }();
    return archive;
}

/// A whole file, or the JSON of one record, which then goes before the records of a sound file with a CRC of its own.
bool runFoz(Bytes input)
{
    foz::PayloadReader payloads;
    const auto payload = payloads.parse(input);
    if (!payload)
        return useArchive(input);
    const SharedBytes record(foz::encodeRecord({payload->tag, payload->key.value_or(1)}, input));
    const SharedBytes& sound = smallFoz().files[0].bytes;
    const Blob file = joined(std::array{sound.slice(0, foz::headerSize), record,
                                        sound.slice(foz::headerSize, sound.size() - foz::headerSize)});
    Job job;
    const auto converted =
        readBytes(file).and_then([&](const Archive& archive) { return planBake(archive, {.output = "a.psoa"}, job); });
    return useArchive(file) && (!converted || useArchive(joined(converted->encoded.pieces))) &&
           (!converted || planBake(must(readBytes(joined(converted->encoded.pieces))), {.output = "a.foz"}, job));
}

std::vector<Blob> fozSeeds()
{
    std::vector<Blob> seeds{joined(std::array{smallFoz().files[0].bytes})};
    foz::PayloadReader payloads;
    for (const foz::Record& record : foz::Kept::of(smallFoz()).records)
        seeds.push_back(
            blobOf(pso::asText(payloads.inflate(record.stored(smallFoz().files).view(), record.frame.decodedSize))));
    return seeds;
}

std::vector<Blob> unitySeeds()
{
    return {blobOf(unityFile())};
}

std::vector<Blob> sodbSeeds()
{
    const Scratch scratch;
    scratch.write("vs.cso", madeUpShader(Stage::vs, "POSITION0>SV_Position0>"));
    scratch.write("ps.cso", madeUpShader(Stage::ps, "SV_Position0>SV_Target0>t0"));
    scratch.write("root.cso", madeUpRootSignature("t0,flags1"));
    constexpr std::string_view recipe = R"({"version": 1, "pipelines": [{"name": "a", "root_signature": "root.cso",
        "shaders": {"vs": "vs.cso", "ps": "ps.cso"}, "state": {"targets.rt0": "R8G8B8A8_UNORM"},
        "vertex_layout": [{"semantic": "POSITION", "format": "R32G32_FLOAT"}]}]})";
    return {encoded(openFile(scratch.write("a.pso.json", recipe)), ".sodb")};
}

std::vector<Blob> unrealSeeds()
{
    UnrealCache newest(31);
    newest.addGraphics(1, 2);
    return {UnrealGame().cache.bytes(), newest.bytes()};
}

/// Keys are read with a cache, so that they are joined to it too.
bool runKeys(Bytes input)
{
    static const SharedBytes cache(UnrealGame().cache.bytes());
    Job job;
    const auto archive = readArchive({{"a.upipelinecache", cache}, {"input.shk", SharedBytes::copyOf(input)}}, job);
    return archive && describesItself(*archive) && !anyErrors(archive->findings);
}

std::vector<Blob> keysSeeds()
{
    return {UnrealGame().projectKeys.add(4, "FBloomCS").bytes()};
}

/// What people type: a recipe, a query, a setting.
bool runText(Bytes input)
{
    if (const std::string_view text = pso::asText(input); text.find('{') == std::string_view::npos) {
        const auto matches = Query::parse(text).map([](const Query& query) { return query.run(small().archive()); });
        return Setting::parse(text) || matches;
    }
    auto recipe = parseRecipe(input, "input.pso.json");
    if (!recipe)
        return false;
    if (const std::string saved = formatRecipe(*recipe);
        formatRecipe(must(parseRecipe(pso::asBytes(saved), "input.pso.json"))) != saved)
        throw std::logic_error("Saving a recipe is not stable");
    recipe->pipelines.clear(); // They would name files anywhere.
    return small().withRecipe(*recipe).has_value();
}

std::vector<Blob> textSeeds()
{
    return {contentOf(testData("v1/small.pso.json")), contentOf(testData("v1/edits.pso.json")),
            blobOf("panel cull != none \"raster.depth_bias\">=-4 uses=1f status=good extra.flags=2"),
            blobOf("blend.rt0.write_mask=rgb")};
}

/// The bytes of one component, or of a manifest.
bool runComponent(Bytes input)
{
    const auto code = pso::inspectBytecode(input);
    if (code && code->kind != pso::BytecodeKind::spirv) { // SPIR-V goes on to libraries that are not ours.
        checkDigest(input);
        reflectContainer(input);
        for (const HlslResource& resource : resourcesInDefinitions(pso::containerPart(input, "RDEF")))
            resource.constants();
    }
    debugName(input);
    embeddedRootSignature(input);
    const bool isRoot = RootSignature::decode(input).map(RootTable::of).map(&RootTable::text).has_value();
    const bool isLayout = VulkanLayout::decode(input).map(&VulkanLayout::text).has_value();
    const auto group = State::decode(input);
    if (group) {
        PipelineState state;
        state.group(group->slot()) = *group;
        listFields(state);
    }
    return code || isRoot || isLayout || group || pso::Manifest::decode(input);
}

std::vector<Blob> componentSeeds()
{
    std::vector<Blob> seeds{small().archive().manifest(small().archive()[0]).encode(),
                            madeUpShader(Stage::ps, "SV_Position0,COLOR0:uint:3>SV_Target0>t0,b1"),
                            madeUpShader(Stage::cs, ">>u0,8x8x1"), madeUpRootSignature("t0,b1,4,flags1")};
    seeds.push_back(contentOf(testData("d3d12/shaded.dxbc")));
    for (const Component& component : small().archive().components) {
        if (component.kind < ComponentKind::overrides)
            seeds.push_back(joined(std::array{component.bytes()}));
    }
    return seeds;
}

bool runCache(Bytes input)
{
    const auto archive = readBytes({input.begin(), input.end()});
    return archive && describesItself(*archive) && compareCaches(*archive, *archive);
}

std::vector<Blob> cacheSeeds()
{
    return {madeUpVulkanCache(0x1002, 1, 1), madeUpProtonCache(1, 1), madeUpDxvkCache(10), madeUpDxvkCache(18)};
}

/// The input is given a true CRC, or nearly none would get past that.
bool runDump(Bytes input)
{
    Blob file(input.begin(), input.end() - std::min<std::ptrdiff_t>(4, std::ssize(input)));
    pso::ByteWriter(file).u32(pso::crc32(file));
    const auto dump = pso::Dump::decode(file);
    return dump && explain(*dump, nullptr) && explain(*dump, &small().archive());
}

std::vector<Blob> dumpSeeds()
{
    return {contentOf(testData("v1/panel.psodump"))};
}

/// Other images go to libraries that are not ours.
bool runDds(Bytes input)
{
    const Result<Texture> texture = decodeDds(input);
    if (texture && texture->texels.size() != texture->layers * texture->bytesOfLayer())
        throw std::logic_error("A texture does not have the texels that its size says");
    return texture && !texture->firstPlane().texels.empty();
}

std::vector<Blob> ddsSeeds()
{
    constexpr std::uint32_t bc1 = 71;
    return {ddsOf(bc1, 4, 3, true, Blob(144)), ddsOf(0, 2, 2, false, Blob(10))};
}

bool runLog(Bytes input)
{
    static const Project trace =
        openBytes(pso::asBytes(unityTrace({{.shader = "Game/Sign", .keywords = "_EMISSION"}})));
    const auto log = parseLog(decodeText(input).text);
    if (!log)
        return false;
    Job job;
    const bool fits = log->engine == engineOf(trace.archive());
    return !renderJson(must(operations::misses({*log, fits ? std::optional(trace) : std::nullopt}, job))).empty();
}

std::vector<Blob> logSeeds()
{
    return {blobOf(unityPlayerLog()), blobOf(unityEditorLog()),
            blobOf(unrealMissBlock("M_Rock", 2) + "Encountered a new graphics PSO: 5 (PSOPrecacheState: Too Late)")};
}

bool runAsset(Bytes input)
{
    for (const unity::AssetMember& member : unity::membersOf(pso::asText(input))) {
        unity::textIn(member.value);
        unity::guidIn(member.value);
    }
    return unity::Material::parse(pso::asText(input)).has_value();
}

std::vector<Blob> assetSeeds()
{
    return {blobOf(UnityMaterial{.keywords = "A B", .parent = "Rock"}.text() + "  name: \"\\xE9\"\n  other: 'a''b'")};
}

/// Hands over the bytes in pieces, as a socket would. True if there was a message, and all were taken.
template <typename Message> bool receive(Bytes input, const auto& take)
{
    constexpr std::size_t pieceSize = 1021;
    live::Inbox inbox;
    bool hasAny = false;
    for (pso::ByteReader in(input); in.remaining() > 0;) {
        inbox.add(in.take(std::min(pieceSize, in.remaining())));
        auto message = inbox.take<Message>();
        for (; message && *message && take(**message); message = inbox.take<Message>())
            hasAny = true;
        if (!message || *message)
            return false;
    }
    return hasAny;
}

Blob asSent(const auto& message)
{
    Blob bytes = live::greeting();
    pso::ByteWriter(bytes).bytes(live::framed(toBytes(message)));
    return bytes;
}

/// Whatever a layer says, the recording stays a sound archive.
bool runNews(Bytes input)
{
    live::Recording recording;
    const bool isTaken =
        receive<live::News>(input, [&](const live::News& news) { return recording.add(news).has_value(); });
    const Archive saved = must(readBytes(encoded(recording.archive(), ".psoa")));
    if (anyErrors(saved.findings) || saved.size() != recording.size() || !saved.timeline)
        throw std::logic_error("The recording is not sound.");
    return describesItself(saved) && isTaken;
}

std::vector<Blob> newsSeeds()
{
    return {asSent(madeUpRun()),
            asSent(live::News{.frames = {1, 2}, .creations = {{}}, .shown = {{}}, .skipped = {{"No reason.", 2}}})};
}

bool runWishes(Bytes input)
{
    static const auto original = [] {
        pso::PipelineDescription panel = must(descriptionOf(small().archive(), pipelineOf(small().archive(), "panel")));
        for (const auto number : {VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT})
            vulkan::findDynamicState(number)->markIn(panel.state);
        return panel;
    }();
    return receive<live::Wishes>(input, [](const live::Wishes& wishes) {
        return std::ranges::all_of(wishes, [](const auto& entry) {
            const auto plan = live::planLook(original, entry.second);
            if (plan && plan->twin &&
                vulkan::dynamicStatesIn(plan->twin->state) != vulkan::dynamicStatesIn(original.state))
                throw std::logic_error("The twin leaves other state to draw time than the game sets.");
            if (vulkan::FixedFunction values(original.state); plan)
                values.read([&](const Field& field) { return plan->overrides.find(field.id); });
            return plan.has_value();
        });
    });
}

std::vector<Blob> wishesSeeds()
{
    const PipelineState glow = small().archive().state(pipelineOf(small().archive(), "panel/glow/back"));
    const auto groups = mapped(std::array{Slot::blend, Slot::rasterizer, Slot::depthStencil},
                               [&](Slot it) { return glow.group(it).encode(); });
    return {asSent(live::Wishes{{live::Key{1}, {live::Wish::Mark::highlighted, groups}},
                                {live::Key{2}, {live::Wish::Mark::hidden}}})};
}

constexpr Target targets[] = {
    {"psoa", runPsoa, psoaSeeds},        {"foz", runFoz, fozSeeds},    {"unity", useArchive, unitySeeds},
    {"sodb", useArchive, sodbSeeds},     {"text", runText, textSeeds}, {"component", runComponent, componentSeeds},
    {"unreal", useArchive, unrealSeeds}, {"shk", runKeys, keysSeeds},  {"cache", runCache, cacheSeeds},
    {"dump", runDump, dumpSeeds},        {"dds", runDds, ddsSeeds},    {"log", runLog, logSeeds},
    {"asset", runAsset, assetSeeds},     {"news", runNews, newsSeeds}, {"wishes", runWishes, wishesSeeds},
};

} // namespace

std::span<const Target> allTargets()
{
    return targets;
}

} // namespace psokiln::fuzz
