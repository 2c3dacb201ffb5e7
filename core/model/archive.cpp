#include "model/archive.h"

#include "base/parallel.h"
#include "base/wording.h"

#include <algorithm>
#include <utility>

namespace psokiln {
namespace {

std::uint64_t hashOf(PipelineId id)
{
    return static_cast<std::uint64_t>(id);
}

std::uint64_t hashOf(std::string_view name)
{
    return hashOf(firstIdOf(name));
}

} // namespace

PipelineId firstIdOf(std::string_view name)
{
    return PipelineId{std::hash<std::string_view>()(name)};
}

std::string_view name(Status status)
{
    constexpr std::array names{"good", "unchecked", "incomplete", "damaged"};
    return names[static_cast<std::size_t>(status)];
}

std::vector<ComponentIndex> Pipeline::usedComponents() const
{
    std::vector<ComponentIndex> used;
    used.reserve(components.size() + attached.size());
    forEachComponent([&](ComponentIndex component) { used.push_back(component); });
    return used;
}

const std::string* Pipeline::ownSource(Slot slot) const
{
    if (!annotations)
        return nullptr;
    const auto found = std::ranges::find(annotations->sources, slot, &std::pair<Slot, std::string>::first);
    return found == annotations->sources.end() ? nullptr : &found->second;
}

PipelineIndex Archive::find(std::string_view name) const
{
    static_assert(HashIndex::none == noPipeline);
    return m_index.find(hashOf(name), [&](PipelineIndex index) { return m_pipelines[index].name == name; });
}

PipelineIndex Archive::find(std::string_view name, PipelineIndex likely) const
{
    return likely < size() && m_pipelines[likely].name == name ? likely : find(name);
}

PipelineIndex Archive::find(PipelineId id) const
{
    return m_index.find(hashOf(id), [&](PipelineIndex index) { return m_pipelines[index].id() == id; });
}

PipelineIndex Archive::findByNameOrAlias(const std::string& name) const
{
    const PipelineIndex found = find(name);
    const auto key = keysByAlias.find(name);
    return found != noPipeline || key == keysByAlias.end() ? found : find(key->second);
}

std::vector<std::string> Archive::namesOf(std::span<const PipelineIndex> some) const
{
    return mapped(some, [this](PipelineIndex each) { return m_pipelines[each].name; });
}

Result<PipelineIndex> Archive::require(std::string_view name) const
{
    if (const PipelineIndex found = find(name); found != noPipeline)
        return found;
    std::vector<std::string> names;
    for (const Pipeline& pipeline : m_pipelines) {
        if (pipeline.components != Pipeline().components) // Never suggest an unfinished variant as its own base.
            names.push_back(pipeline.name);
    }
    return fail(Code::invalidRequest, "There is no pipeline \"{}\".{}", name, didYouMean(name, names));
}

PipelineIndex Archive::add(Pipeline pipeline)
{
    const PipelineId id = firstIdOf(pipeline.name);
    pipeline.keptId = find(id) == noPipeline ? PipelineId() : unusedIdAfter(id);
    m_index.add(hashOf(id), size());
    if (pipeline.keptId != PipelineId())
        m_index.add(hashOf(pipeline.keptId), size());
    if (pipeline.components != noComponents) // One that is still empty will be replaced, or made a variant.
        m_capabilities.include(pipeline);
    m_pipelines.append(std::move(pipeline));
    return size() - 1;
}

void Archive::replace(PipelineIndex index, Pipeline pipeline)
{
    m_capabilities.include(pipeline);
    pipeline.keptId = m_pipelines[index].keptId;
    m_pipelines.edit(index) = std::move(pipeline);
}

void Archive::assign(ChunkedVector<Pipeline> pipelines)
{
    m_pipelines = std::move(pipelines);
    SideTask survey([this] {
        Capabilities all;
        std::vector<PipelineIndex> renamed;
        for (PipelineIndex i = 0; i < size(); ++i) {
            all.include(m_pipelines[i]);
            if (m_pipelines[i].keptId != PipelineId())
                renamed.push_back(i);
        }
        return std::pair(all, std::move(renamed));
    });
    m_index = SharedHashIndex(
        HashIndex::of(tabulate(size(), [&](PipelineIndex each) { return hashOf(m_pipelines[each].name); })));
    const auto [capabilities, renamed] = survey.get();
    m_capabilities = capabilities;
    for (const PipelineIndex each : renamed)
        m_index.add(hashOf(m_pipelines[each].keptId), each);
}

void Archive::rename(PipelineIndex index, std::string name)
{
    m_index.add(hashOf(name), index);
    Pipeline& pipeline = m_pipelines.edit(index);
    pipeline.keptId = pipeline.id();
    pipeline.name = std::move(name);
}

void Archive::setId(PipelineIndex index, PipelineId id)
{
    const PipelineIndex holder = find(id);
    if (holder == index)
        return;
    if (holder != noPipeline)
        setId(holder, unusedIdAfter(id));
    m_index.add(hashOf(id), index);
    m_pipelines.edit(index).keptId = id;
}

PipelineId Archive::unusedIdAfter(PipelineId taken) const
{
    while (find(taken) != noPipeline)
        taken = PipelineId{hashOf(taken) + 1};
    return taken;
}

void Archive::removeIf(const std::function<bool(PipelineIndex)>& goes)
{
    std::vector<PipelineIndex> renumbered(size(), noPipeline);
    PipelineIndex count = 0;
    for (PipelineIndex i = 0; i < size(); ++i)
        renumbered[i] = goes(i) ? noPipeline : count++;
    if (count == size())
        return;

    ChunkedVector<Pipeline> staying;
    for (PipelineIndex i = 0; i < size(); ++i) {
        if (renumbered[i] == noPipeline)
            continue;
        Pipeline pipeline = m_pipelines[i];
        if (pipeline.isVariant())
            pipeline.base = renumbered[pipeline.base];
        staying.append(std::move(pipeline));
    }
    assign(std::move(staying));
    auto updated = std::make_shared<std::vector<Region>>(*regions);
    for (Region& region : *updated) {
        if (region.pipeline != noPipeline)
            region.pipeline = renumbered[region.pipeline];
    }
    regions = std::move(updated);
}

ComponentIndex Archive::addComponent(ComponentKind kind, SharedBytes bytes)
{
    return components.add({pso::Component::of(kind, std::move(bytes))});
}

ComponentIndex Archive::addState(const State& state)
{
    return state.empty() ? noComponent : addComponent(pso::kindOf(state.slot()), SharedBytes(state.encode()));
}

ComponentIndex Archive::addOverrides(const pso::FieldValues& overrides)
{
    if (overrides.empty())
        return noComponent;
    Blob bytes;
    pso::ByteWriter out(bytes);
    overrides.encode(out);
    return addComponent(ComponentKind::overrides, SharedBytes(std::move(bytes)));
}

ComponentIndex Archive::addProvenance(const Provenance& provenance)
{
    Blob bytes;
    pso::ByteWriter out(bytes);
    out.text(provenance.source);
    out.u64(static_cast<std::uint64_t>(provenance.sourceId));
    out.text(provenance.compiler);
    return addComponent(ComponentKind::provenance, SharedBytes(std::move(bytes)));
}

void Archive::noteSource(PipelineIndex pipeline, Slot slot, const Provenance& provenance)
{
    const ComponentIndex component = m_pipelines[pipeline].components[slot];
    if (component == noComponent || provenance.source.empty())
        return;
    if (components[component].provenance == noComponent) {
        const ComponentIndex added = addProvenance(provenance);
        components.edit(component).provenance = added;
    }
    if (sourceOf(m_pipelines[pipeline], slot) == provenance.source)
        return;
    SharedAnnotations& shared = edit(pipeline).annotations;
    Annotations own = shared ? *shared : Annotations();
    std::erase_if(own.sources, [slot](const auto& it) { return it.first == slot; });
    if (this->provenance(component).value_or(Provenance()).source != provenance.source)
        own.sources.emplace_back(slot, provenance.source);
    shared = std::make_shared<Annotations>(std::move(own));
}

void Archive::setKeywords(PipelineIndex pipeline, std::vector<std::string> keywords)
{
    sortUnique(keywords);
    if (std::ranges::equal(keywords, m_pipelines[pipeline].defines()))
        return;
    Pipeline& it = edit(pipeline);
    Annotations own = it.annotations ? *it.annotations : Annotations();
    own.keywords = std::move(keywords);
    it.annotations = std::make_shared<Annotations>(std::move(own));
    m_capabilities.include(it);
}

SharedBytes Archive::usableBytes(ComponentIndex component) const
{
    return component != noComponent && isUsable(components[component].status) ? components[component].bytes()
                                                                              : SharedBytes();
}

State Archive::group(Slot slot, ComponentIndex component) const
{
    const SharedBytes bytes = usableBytes(component);
    return bytes.empty() ? State(slot) : State::decode(bytes.view()).value_or(State(slot));
}

PipelineState Archive::state(const Pipeline& pipeline) const
{
    PipelineState result(pipeline.kind, pipeline.api);
    for (const Slot slot : pso::allSlots) {
        const ComponentIndex component = pipeline.components[slot];
        if (pso::holdsState(slot))
            result.group(slot) = group(slot, component);
        else if (component != noComponent)
            result.setComponent(slot, components[component].id);
    }
    return result;
}

pso::FieldValues Archive::overrides(const Pipeline& pipeline) const
{
    const SharedBytes bytes = usableBytes(pipeline.overrides);
    pso::ByteReader in(bytes.view());
    return pso::FieldValues::decode(in).value_or(pso::FieldValues());
}

std::optional<Provenance> Archive::provenance(ComponentIndex component) const
{
    const SharedBytes bytes = usableBytes(components[component].provenance);
    pso::ByteReader in(bytes.view());
    Provenance result{std::string(in.text()), ContentId{in.u64()}, std::string(in.text())};
    return in.ok() ? std::optional(std::move(result)) : std::nullopt;
}

std::string Archive::sourceOf(const Pipeline& pipeline, Slot slot) const
{
    if (const std::string* own = pipeline.ownSource(slot))
        return *own;
    const ComponentIndex component = pipeline.components[slot];
    return component == noComponent ? std::string() : provenance(component).value_or(Provenance()).source;
}

pso::Manifest Archive::manifest(const Pipeline& pipeline) const
{
    pso::Manifest result{pipeline.kind, pipeline.api, target};
    for (const Slot slot : pso::allSlots) {
        if (pipeline.components[slot] != noComponent) {
            const Component& component = components[pipeline.components[slot]];
            result.records[slot] = {component.size, component.crc, component.id};
        }
    }
    result.crc = result.computeCrc();
    return result;
}

ComponentIndex Archive::bytecodeOf(const Pipeline& pipeline, Stage stage) const
{
    if (!traits(pipeline.api).hasShaderCode())
        return noComponent;
    ComponentIndex code = pipeline.components[pso::instructionsSlot(stage)];
    if (const ComponentIndex metadata = pipeline.components[pso::metadataSlot(stage)]; target != pso::bytecodeTarget)
        code = metadata == noComponent ? noComponent : components[metadata].bytecode;
    return code != noComponent && isUsable(components[code].status) ? code : noComponent;
}

std::string Archive::entryPoint(const Pipeline& pipeline, Stage stage) const
{
    const Field& entry = pso::field("stage.#.entry", static_cast<int>(stage));
    return group(entry.slot, pipeline.components[entry.slot]).get(entry).text;
}

std::string Archive::describe(ComponentIndex component) const
{
    const auto origin = provenance(component);
    const Component& described = components[component];
    if (origin && described.kind == ComponentKind::metadata) // A shader variant, whose name is long enough.
        return origin->source;
    return fmt::format("{} {}", label(described.kind), origin ? origin->source : toString(described.id).substr(0, 8));
}

std::string Archive::describe(const Pipeline& pipeline, Slot slot) const
{
    const std::string* own = pipeline.ownSource(slot);
    return own ? fmt::format("{} {}", label(pso::kindOf(slot)), *own) : describe(pipeline.components[slot]);
}

std::string_view Archive::format() const
{
    if (files.empty())
        return {};
    const bool alike =
        std::ranges::all_of(files, [&](const SourceFile& file) { return file.format == files[0].format; });
    return alike ? files[0].format : "mixed";
}

} // namespace psokiln
