#include <psokiln/pso/pipeline.h>

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <utility>

namespace psokiln::pso {
namespace {

Result<> checkStages(const PipelineDescription& description)
{
    const auto has = [&](Stage stage) { return !description.shaders[stage].empty(); };
    const bool isCompute = description.state.kind == PipelineKind::compute;
    if (description.state.kind == PipelineKind::rayTracing)
        return fail(ErrorCode::invalidArgument, "Only graphics and compute pipelines can be created.");
    for (const Stage stage : allStages) {
        if (has(stage) && (stage == Stage::cs) != isCompute)
            return fail(ErrorCode::invalidArgument, "A compute shader cannot share a pipeline with other stages.",
                        instructionsSlot(stage));
    }
    if (isCompute && !has(Stage::cs))
        return fail(ErrorCode::invalidArgument, "A compute pipeline needs a compute shader.", Slot::cs);
    if (!isCompute && !has(Stage::vs) && !has(Stage::ms))
        return fail(ErrorCode::invalidArgument, "A graphics pipeline needs a vertex or a mesh shader.", Slot::vs);
    return {};
}

bool hasIdleBias(const State& group)
{
    static const Field& enable = field("raster.bias_enable");
    static const Field& constant = field("raster.depth_bias");
    static const Field& slope = field("raster.slope_bias");
    return group.get(enable).isFixed() && group.get(enable).bits == 0 &&
           (group.get(constant).real() != 0 || group.get(slope).real() != 0);
}

} // namespace

Result<PipelineState> Pipeline::state() const
{
    PipelineState result(m_kind, m_api);
    for (const Slot slot : allSlots) {
        const Bytes bytes = component(slot);
        if (bytes.empty())
            continue;
        if (holdsState(slot)) {
            KILN_TRY(result.group(slot), State::decode(bytes));
        } else {
            result.setComponent(slot, contentId(bytes));
        }
    }
    return result;
}

Result<> Pipeline::replaceGroups(std::span<const State> groups)
{
    KILN_CHECK(checkDerivable(m_kind, groups));
    PerSlot<const State*> replacements{};
    for (const State& group : groups)
        replacements[group.slot()] = &group;
    State biased;
    if (const State*& raster = replacements[Slot::rasterizer];
        raster && hasIdleBias(*raster) &&
        switchesBiasOn(*raster, State::decode(m_locations[Slot::rasterizer]).value_or(State())))
        raster = &(biased = withBiasOn(*raster));

    // All derivable groups move into one buffer: one allocation, and no tie to an earlier derivation.
    PerSlot<std::size_t> sizes{};
    for (const Slot slot : allSlots) {
        if (const State* group = replacements[slot])
            sizes[slot] = group->empty() ? 0 : group->encodedSize();
        else if (isDerivable(m_kind, slot))
            sizes[slot] = m_locations[slot].size();
    }
    auto buffer = std::make_shared<std::uint8_t[]>(std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}));
    std::uint8_t* next = buffer.get();
    for (const Slot slot : allSlots) {
        if (!isDerivable(m_kind, slot))
            continue;
        const std::span place(next, sizes[slot]);
        if (!replacements[slot])
            std::ranges::copy(m_locations[slot], next);
        else if (!place.empty())
            replacements[slot]->encodeInto(place);
        m_locations[slot] = place;
        next += place.size();
    }
    m_groups = std::move(buffer);
    return {};
}

ComponentLocations SerializedPipeline::locations() const
{
    ComponentLocations result{};
    for (const Slot slot : allSlots)
        result[slot] = components[slot].stored.view();
    return result;
}

Result<OwningPipeline> OwningPipeline::create(const PipelineDescription& description, Compiler& compiler)
{
    KILN_CHECK(checkStages(description));
    return createLibrary(description, compiler);
}

Result<OwningPipeline> OwningPipeline::createLibrary(const PipelineDescription& description, Compiler& compiler)
{
    KILN_TRY(const auto stages, compiler.compile(description));

    auto storage = std::make_shared<Storage>();
    storage->target = compiler.target();
    storage->blobs[Slot::bindings] = description.bindings;
    storage->blobs[Slot::pass] = description.pass;
    for (const Stage stage : allStages) {
        if (!stages[stage].instructions.empty()) {
            storage->blobs[instructionsSlot(stage)] = stages[stage].instructions;
            storage->blobs[metadataSlot(stage)] = stages[stage].metadata;
        }
    }
    ComponentLocations locations{};
    for (const Slot slot : allSlots) {
        if (const State& group = description.state.group(slot); holdsState(slot) && !stageOf(slot) && !group.empty())
            storage->blobs[slot] = SharedBytes(group.encode());
        if (storage->blobs[slot].size() > maxComponentSize)
            return fail(ErrorCode::invalidArgument,
                        fmt::format("A component may hold at most {} MiB.", maxComponentSize >> 20), slot);
        locations[slot] = storage->blobs[slot].view();
    }
    return OwningPipeline(description.state.kind, description.state.api, locations, std::move(storage));
}

Result<OwningPipeline> OwningPipeline::derive(std::span<const State> groups) const
{
    OwningPipeline derived = *this;
    KILN_CHECK(derived.replaceGroups(groups));
    return derived;
}

Result<SerializedPipeline> OwningPipeline::serialize(SerializeFlags flags) const
{
    if (flags != SerializeFlags::none)
        return fail(ErrorCode::invalidArgument, "The only valid serialize flag is none.");
    SerializedPipeline result{{kind(), api(), m_storage->target}, {}};
    for (const Slot slot : allSlots) {
        const Bytes bytes = component(slot);
        if (bytes.empty())
            continue;
        const SharedBytes& created = m_storage->blobs[slot];
        const Component& made = result.components[slot] =
            Component::of(kindOf(slot), bytes.data() == created.view().data() ? created : SharedBytes::copyOf(bytes));
        result.manifest.records[slot] = {made.size, made.crc, made.id};
    }
    result.manifest.crc = result.manifest.computeCrc();
    return result;
}

Result<BorrowingPipeline> BorrowingPipeline::deserialize(const Manifest& manifest, const ComponentLocations& locations,
                                                         std::string_view target)
{
    if (manifest.crc != manifest.computeCrc())
        return fail(ErrorCode::damagedManifest, "The manifest fails its own CRC.");
    if (manifest.target != target)
        return fail(ErrorCode::wrongTarget,
                    fmt::format("The pipeline was baked for {}, not for {}.", manifest.target, target));
    for (const Slot slot : allSlots)
        KILN_CHECK(checkSlot(manifest, slot, locations[slot]));
    return BorrowingPipeline(manifest.kind, manifest.api, locations);
}

Result<BorrowingPipeline> BorrowingPipeline::derive(std::span<const State> groups) const
{
    BorrowingPipeline derived = *this;
    KILN_CHECK(derived.replaceGroups(groups));
    return derived;
}

Result<PipelineDescription> BorrowingPipeline::description() const
{
    KILN_TRY(PipelineState decoded, state());
    PipelineDescription whole{.state = std::move(decoded),
                              .bindings = {nullptr, component(Slot::bindings)},
                              .pass = {nullptr, component(Slot::pass)}};
    for (const Stage stage : allStages)
        whole.shaders[stage] = {nullptr, instructions(stage)};
    return whole;
}

Result<> checkDerivable(PipelineKind kind, std::span<const State> groups)
{
    PerSlot<bool> isGiven{};
    for (const State& group : groups) {
        if (!isDerivable(kind, group.slot()))
            return fail(ErrorCode::invalidArgument,
                        fmt::format("Deriving a {} pipeline cannot replace its {}.", name(kind), name(group.slot())),
                        group.slot());
        if (std::exchange(isGiven[group.slot()], true))
            return fail(ErrorCode::invalidArgument, fmt::format("The {} group is given twice.", name(group.slot())),
                        group.slot());
        for (const auto& [id, value] : group.values()) {
            if (const Field* known = findField(id); known && known->slot != group.slot())
                return fail(ErrorCode::invalidArgument,
                            fmt::format("{} belongs to the {} group, and was set in the {} group.", known->path,
                                        name(known->slot), name(group.slot())),
                            group.slot());
        }
    }
    return {};
}

bool switchesBiasOn(const State& group, const State& replaced)
{
    const auto differs = [&](const char* path) { return group.get(field(path)) != replaced.get(field(path)); };
    return hasIdleBias(group) && (differs("raster.depth_bias") || differs("raster.slope_bias"));
}

State withBiasOn(State group)
{
    group.set(field("raster.bias_enable"), Value::of(1));
    return group;
}

Result<> checkSlot(const Manifest& manifest, Slot slot, Bytes supplied)
{
    const SlotRecord& expected = manifest.records[slot];
    if (supplied.empty() && expected.size != 0)
        return fail(ErrorCode::missingComponent,
                    fmt::format("Slot {} was given nothing, but needs {} bytes.", name(slot), expected.size), slot);
    if (!supplied.empty() && expected.size == 0)
        return fail(ErrorCode::extraComponent,
                    fmt::format("Slot {} was given {} bytes, but takes none.", name(slot), supplied.size()), slot);
    if (supplied.size() != expected.size)
        return fail(
            ErrorCode::componentMismatch,
            fmt::format("Slot {} was given {} bytes, but needs {}.", name(slot), supplied.size(), expected.size), slot);
    if (const std::uint32_t crc = crc32(supplied); crc != expected.crc)
        return fail(ErrorCode::componentMismatch,
                    fmt::format("Slot {} has CRC {:08x}, but needs {:08x}.", name(slot), crc, expected.crc), slot);
    return {};
}

} // namespace psokiln::pso
