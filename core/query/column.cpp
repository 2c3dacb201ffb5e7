#include "query/column.h"

#include "base/parallel.h"
#include "base/wording.h"
#include "model/combine.h"
#include "pso/text.h"
#include "query/annotation_text.h"
#include "query/count_columns.h"
#include "query/labels.h"
#include "state/family.h"
#include "state/state_summary.h"

#include <cmath>
#include <set>

namespace psokiln {
namespace {

ColumnValue plainValue(std::string text)
{
    return {text, std::move(text)};
}

/// "ray_tracing" is "Ray tracing".
ColumnValue namedValue(std::string_view name, std::size_t rank)
{
    std::string label = pso::replaced(name, "_", " ");
    label[0] = static_cast<char>(std::toupper(label[0]));
    return {std::string(name), std::move(label), static_cast<double>(rank)};
}

auto keyOfComponents(std::vector<Slot> slots)
{
    return [slots = std::move(slots)](const Pipeline& pipeline) {
        auto key = static_cast<std::uint64_t>(pipeline.kind);
        for (const Slot slot : slots)
            key = std::rotl(key * 0x9e37'79b9'7f4a'7c15, 32) + pipeline.components[slot];
        return key;
    };
}

ColumnValue valueOfListed(const ListedField& listed)
{
    ColumnValue value{listed.text(), listed.value.isAbsent() ? "" : listed.label()};
    if (!listed.field && value.text.size() > 1 && value.text.starts_with('"')) {
        const std::string text = value.text.substr(1, value.text.size() - 2);
        return {text, value.label == value.text ? text : value.label};
    }
    if (listed.field && listed.value.isFixed() && listed.field->type == FieldType::real &&
        !std::isnan(listed.value.real()))
        value.number = listed.value.real();
    else if (listed.field && listed.value.isFixed() && listed.field->type == FieldType::integer)
        value.number = listed.value.bits;
    return value;
}

/// Tells pipelines apart that have one component from different sources.
std::uint64_t keyWithSource(const Pipeline& pipeline, Slot slot)
{
    const std::string* own = pipeline.ownSource(slot);
    return pipeline.components[slot] + (own ? std::hash<std::string>()(*own) : 0);
}

Slot mainSlot(const Pipeline& pipeline)
{
    return static_cast<Slot>(std::ranges::find(pipeline.components, mainShader(pipeline)) -
                             pipeline.components.begin());
}

std::uint64_t keyOfMainShader(const Pipeline& pipeline)
{
    return pipeline.attached.empty() ? keyWithSource(pipeline, mainSlot(pipeline)) : pipeline.attached.front();
}

Column fieldColumn(const Field& field)
{
    const auto valueOf = [&field](const Archive& archive, const Pipeline& pipeline) -> ColumnValue {
        const ComponentIndex component = pipeline.components[field.slot];
        if (field.type != FieldType::component)
            return valueOfListed({field.path, field.slot, &field, archive.group(field.slot, component).get(field)});
        if (component == noComponent)
            return {"absent"};
        return {toString(archive.components[component].id), componentName(archive, pipeline, field.slot)};
    };
    const auto keyOf = [slot = field.slot](const Pipeline& pipeline) { return keyWithSource(pipeline, slot); };
    return {field.path, titleOfPath(field.path), &field, keyOf, valueOf};
}

Column extraColumn(const std::string& path, ComponentKind kind)
{
    const std::vector<Slot> slots = filtered(pso::allSlots, [&](Slot slot) { return pso::kindOf(slot) == kind; });
    const auto valueOf = [path, slots](const Archive& archive, const Pipeline& pipeline) -> ColumnValue {
        for (const Slot slot : slots) {
            const std::vector<ListedField> extras = listExtras(archive.group(slot, pipeline.components[slot]));
            if (const auto* found = findIn(extras, path, &ListedField::path))
                return valueOfListed(*found);
        }
        return {"absent"};
    };
    return {path, titleOfPath(path), nullptr, keyOfComponents(slots), valueOf};
}

Column summaryColumn(Slot slot)
{
    const auto valueOf = [slot](const Archive& archive, const Pipeline& pipeline) {
        return plainValue(summaryOf(archive, pipeline, slot));
    };
    return {std::string(name(slot)), std::string(label(slot)), nullptr, keyOfComponents({slot, Slot::targets}),
            valueOf};
}

Column tagColumn(TagKind kind)
{
    const auto keyOf = [](const Pipeline& pipeline) { return std::hash<const void*>()(pipeline.tags().data()); };
    const auto valueOf = [kind](const Archive&, const Pipeline& pipeline) -> ColumnValue {
        const std::vector<std::string> tags = tagsOf(pipeline, kind);
        if (kind != TagKind::material)
            return {tags.empty() ? "" : tags.front(), joined(tags, ", ")};
        return tags.empty() ? ColumnValue() : ColumnValue{tags.front(), materialLabel(pipeline)};
    };
    return {std::string(tagKinds[kind].name), std::string(tagKinds[kind].label), nullptr, keyOf, valueOf};
}

Column measureColumn(MeasureKind kind)
{
    const auto keyOf = [kind](const Pipeline& pipeline) {
        constexpr std::uint64_t unmeasured = 0x8000'0000'0000'0001;
        return pipeline.measure(kind).value_or(unmeasured);
    };
    const auto valueOf = [kind](const Archive&, const Pipeline& pipeline) -> ColumnValue {
        const auto value = pipeline.measure(kind);
        if (!value)
            return {};
        const std::string label = measureText(kind, *value);
        return {pso::replaced(label, ",", ""), label, static_cast<double>(*value)};
    };
    return {std::string(measureKinds[kind].name), std::string(measureKinds[kind].label), nullptr, keyOf, valueOf};
}

std::uint64_t stageBits(const Pipeline& pipeline)
{
    auto bits = static_cast<std::uint64_t>(pipeline.kind);
    for (const Stage stage : pso::allStages)
        bits = bits << 1 | pipeline.hasStage(stage);
    return bits;
}

ColumnValue stagesValue(const Archive& /*archive*/, const Pipeline& pipeline)
{
    std::vector<std::string> stages;
    for (const Slot slot : slotsInViewOrder().first(pso::stageCount)) {
        if (pipeline.components[slot] != noComponent)
            stages.push_back(pso::upperCase(name(slot)));
    }
    return plainValue(pipeline.kind == PipelineKind::rayTracing ? "RT" : joined(stages, " "));
}

ColumnValue shaderValue(const Archive& archive, const Pipeline& pipeline)
{
    if (!pipeline.attached.empty())
        return {toString(archive.idOf(pipeline.attached.front())).substr(0, 8),
                "Ray-tracing shader " + componentName(archive, pipeline.attached.front())};
    const ComponentIndex shader = mainShader(pipeline);
    if (shader == noComponent)
        return {};
    if (shader == ShaderVariant::componentOf(pipeline))
        return plainValue(ShaderVariant::of(archive, pipeline).shader);
    const Slot slot = mainSlot(pipeline);
    if (const std::string source = archive.sourceOf(pipeline, slot); !source.empty())
        return plainValue(source);
    const std::string id = toString(archive.components[shader].id).substr(0, 8);
    const std::string name = componentName(archive, shader);
    return {id, name == id ? fmt::format("{} {}", label(slot), id) : name};
}

ColumnValue shaderAndPassValue(const Archive& archive, const Pipeline& pipeline)
{
    const ShaderVariant variant = ShaderVariant::of(archive, pipeline);
    return variant.pass.empty() ? shaderValue(archive, pipeline)
                                : ColumnValue{fmt::format("{}, pass {}", variant.shader, variant.pass),
                                              fmt::format("{}, {}", variant.shader, passLabel(variant.pass))};
}

constexpr std::array<std::string_view, 3> drawnNames{"now", "earlier", "never"};

/// Its place in drawnNames. Past them if it was not recorded, or is a library, which nothing can bind.
std::size_t whenDrawn(const Pipeline& pipeline)
{
    const auto binds = pipeline.measure(MeasureKind::bindCount);
    if (!binds || pipeline.recordedKey() == ContentId())
        return drawnNames.size();
    return pipeline.annotations->isDrawnNow ? 0 : *binds > 0 ? 1 : 2;
}

ColumnValue drawnValue(const Archive& /*archive*/, const Pipeline& pipeline)
{
    const std::size_t when = whenDrawn(pipeline);
    return when < drawnNames.size() ? namedValue(drawnNames[when], when) : ColumnValue();
}

std::uint64_t familyBits(const Pipeline& pipeline)
{
    return pipeline.kind == PipelineKind::graphics
               ? static_cast<std::uint64_t>(pso::contentIdOf(familyComponents(pipeline)))
               : 0;
}

/// The stored fields' paths, each with the kind of component that holds it.
std::map<std::string, ComponentKind> storedPathsOf(const Archive& archive)
{
    std::map<std::string, ComponentKind> paths;
    std::set<pso::FieldId> fields;
    for (const Component& component : archive.components) {
        if (component.kind == ComponentKind::shader || component.kind >= ComponentKind::bindings ||
            !isUsable(component.status))
            continue;
        const State group = State::decode(component.bytes().view()).value_or(State());
        for (const auto& [id, value] : group.values()) {
            if (fields.insert(id).second && pso::findField(id))
                paths.emplace(pso::findField(id)->path, component.kind);
        }
        for (const pso::Extra& extra : group.extras())
            paths.emplace("extra." + extra.path, component.kind);
    }
    return paths;
}

Column columnNamed(std::string_view name)
{
    static const Archive any; // Only extras depend on the archive.
    return findColumn(any, name).value();
}

} // namespace

std::span<const Column> propertyColumns()
{
    static const std::vector<Column> all = [] {
        std::vector<Column> columns{
            {"name",
             "Name",
             nullptr,
             [](const Pipeline& it) { return std::hash<std::string>()(it.name); },
             [](const Archive&, const Pipeline& it) { return plainValue(it.name); },
             {},
             true},
            {"status",
             "Status",
             nullptr,
             [](const Pipeline& it) { return static_cast<std::uint64_t>(it.status); },
             [](const Archive&, const Pipeline& it) {
                 return namedValue(name(it.status), static_cast<std::size_t>(it.status));
             },
             {"good", "unchecked", "incomplete", "damaged"}},
            {"stale",
             "Stale",
             nullptr,
             [](const Pipeline& it) { return it.isStale(); },
             [](const Archive&, const Pipeline& it) {
                 return it.isStale() ? ColumnValue{"true", "Stale"} : ColumnValue{"false"};
             },
             {"true", "false"}},
            {"drawn", "Drawn", nullptr, whenDrawn, drawnValue, {drawnNames.begin(), drawnNames.end()}},
            {"origin", "Origin", nullptr, [](const Pipeline& it) { return static_cast<std::uint64_t>(originOf(it)); },
             [](const Archive&, const Pipeline& it) {
                 const AnnotationInfo& origin = origins[originOf(it)];
                 return ColumnValue{std::string(origin.name), std::string(origin.label)};
             },
             mapped<std::string>(origins, &AnnotationInfo::name)},
            {"kind",
             "Kind",
             nullptr,
             [](const Pipeline& it) { return static_cast<std::uint64_t>(it.kind); },
             [](const Archive&, const Pipeline& it) {
                 return namedValue(name(it.kind), static_cast<std::size_t>(it.kind));
             },
             {"graphics", "compute", "ray_tracing"}},
            {"base", "Base", nullptr, [](const Pipeline& it) { return it.base; },
             [](const Archive& archive, const Pipeline& it) {
                 return it.isVariant() ? plainValue(archive[it.base].name) : ColumnValue{"none"};
             }},
            {"family", "Family", nullptr, familyBits,
             [](const Archive& archive, const Pipeline& it) {
                 if (it.kind != PipelineKind::graphics)
                     return ColumnValue();
                 const SlotSet fixed =
                     slotsWhere([all = familyComponents(it)](Slot slot) { return all[slot] != noComponent; });
                 return plainValue(toString(keyOfSlots(archive, it, fixed)).substr(0, 12));
             }},
            {"stages", "Stages", nullptr, stageBits, stagesValue},
            {"shader", "Shader", nullptr, keyOfMainShader, shaderValue},
            {"shader_pass", "Shader and pass", nullptr, keyOfMainShader, shaderAndPassValue}};
        std::ranges::transform(summarizedSlots, std::back_inserter(columns), summaryColumn);
        return columns;
    }();
    return all;
}

const Column& keywordsColumn()
{
    static const Column column = [] {
        Column keywords = fieldColumn(pso::field("material.keywords"));
        keywords.keyOf = [](const Pipeline& it) {
            return it.defines().empty() ? ShaderVariant::componentOf(it)
                                        : std::hash<std::string>()(joined(it.defines(), " "));
        };
        keywords.valueOf = [ofField = keywords.valueOf](const Archive& archive, const Pipeline& it) {
            return it.defines().empty() ? ofField(archive, it) : plainValue(joined(it.defines(), " "));
        };
        return keywords;
    }();
    return column;
}

Result<Column> findColumn(const Archive& archive, std::string_view name)
{
    const std::string lower = pso::lowerCase(pso::trimmed(name));
    const std::span<const Column> properties = propertyColumns();
    if (const Column* found = findIn(properties, lower, &Column::name))
        return *found;
    if (const auto tag = kindNamed(tagKinds, lower))
        return tagColumn(*tag);
    if (const auto measure = kindNamed(measureKinds, lower))
        return measureColumn(*measure);
    if (const Column* count = findCountColumn(lower))
        return *count;
    if (const auto field = fieldEndingIn(lower))
        return *field == keywordsColumn().field ? keywordsColumn() : fieldColumn(**field);
    for (const auto& [path, kind] : storedPathsOf(archive)) {
        if (const std::string each = pso::lowerCase(path);
            each.starts_with("extra.") && (each == lower || each.ends_with('.' + lower)))
            return extraColumn(path, kind);
    }
    return fail(Code::invalidRequest, "There is no column \"{}\".{}", name, didYouMean(name, columnNamesOf(archive)));
}

/// True if a file of names says what its shaders are for. An engine's own tags say that of whole pipelines.
static bool hasShaderKeys(const Archive& archive)
{
    return std::ranges::any_of(archive.knownTags, &KnownTag::shaders);
}

std::vector<std::string> columnNamesOf(const Archive& archive)
{
    std::vector<std::string> names;
    for (const Column& column : propertyColumns()) {
        if (column.name == "shader_pass" ? archive.capabilities().hasShaderVariants
            : column.name == "drawn"     ? archive.timeline != nullptr
                                         : column.name != "stale" || hasShaderKeys(archive))
            names.push_back(column.name);
    }
    for (const TagKind kind : allTagKinds) {
        if (kind == TagKind::application ? !archive.applications.empty()
            : kind == TagKind::passLabel ? hasTagsOf(archive, kind)
                                         : !archive.knownTags.empty())
            names.emplace_back(tagKinds[kind].name);
    }
    for (const MeasureKind kind : measuresIn(archive))
        names.emplace_back(measureKinds[kind].name);
    const std::map<std::string, ComponentKind> stored = storedPathsOf(archive);
    for (const Field& field : pso::allFields()) {
        const auto hasIt = [&](PipelineIndex each) { return archive[each].components[field.slot] != noComponent; };
        if (field.type == FieldType::component ? anyInParallel(archive.size(), hasIt) : stored.contains(field.path))
            names.push_back(field.path);
    }
    if (archive.capabilities().hasDefines && !stored.contains(keywordsColumn().name))
        names.push_back(keywordsColumn().name);
    // Counting DXIL is too slow for a list that fills as it scrolls.
    for (const Column& column : archive.capabilities().hasSpirv ? countColumns() : std::span<const Column>()) {
        const std::string shader = "shader." + std::string(pso::split(column.name, '.')[1]);
        if (std::ranges::count(names, shader) > 0 && !stored.contains(column.name))
            names.push_back(column.name);
    }
    for (const auto& [path, kind] : stored) {
        if (path.starts_with("extra."))
            names.push_back(path);
    }
    return names;
}

Column ownerColumn(const Archive& archive)
{
    Column owner = columnNamed(archive.knownTags.empty() ? "shader" : "material");
    if (archive.knownTags.empty())
        return owner;
    owner.title = "Material or shader";
    if (archive.capabilities().hasShaderCode)
        owner.keyOf = [ofTags = owner.keyOf](const Pipeline& it) { return ofTags(it) + keyOfMainShader(it); };
    owner.valueOf = [ofTags = owner.valueOf](const Archive& in, const Pipeline& it) {
        ColumnValue value = ofTags(in, it);
        if (value.text.empty() && in.capabilities().hasShaderCode) {
            value = shaderValue(in, it);
            value.queryPath = "shader";
        } else if (value.text.empty()) { // A global shader is known by its type.
            value = {materialLabel(it), materialLabel(it), {}, tagKinds[TagKind::shaderType].name};
        }
        return value;
    };
    return owner;
}

Column passColumn(const Archive& archive)
{
    return columnNamed(archive.capabilities().hasShaderVariants ? "material.pass"
                       : hasShaderKeys(archive)                 ? "shader_type"
                                                                : "targets");
}

Column headingColumn(const Archive& archive)
{
    return archive.capabilities().hasShaderVariants ? columnNamed("shader_pass") : ownerColumn(archive);
}

Partition::Partition(const Archive& archive, const Column& column, std::span<const PipelineIndex> pipelines)
{
    Numbering keys(tabulate(pipelines.size(), [&](std::size_t i) { return column.keyOf(archive[pipelines[i]]); }));
    std::vector<ColumnValue> all = tabulate(
        keys.firsts.size(), [&](std::size_t i) { return column.valueOf(archive, archive[pipelines[keys.firsts[i]]]); });
    const std::vector<std::string> folded =
        tabulate(all.size(), [&](std::size_t i) { return pso::lowerCase(all[i].label); });
    std::vector<std::uint32_t> order = countUpTo(all.size());
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
        return std::tuple(folded[i].empty(), !all[i].number, all[i].number, std::string_view(folded[i]),
                          std::string_view(all[i].text));
    });

    std::vector<std::uint32_t> ranks(all.size());
    for (const std::uint32_t each : order) {
        if (values.empty() || values.back().text != all[each].text || values.back().label != all[each].label)
            values.push_back(std::move(all[each]));
        ranks[each] = static_cast<std::uint32_t>(values.size() - 1);
    }
    numbers = std::move(keys.numbers);
    for (std::uint32_t& number : numbers)
        number = ranks[number];
    members = Buckets(pipelines, numbers, values.size());
}

void sortByColumn(const Archive& archive, const Column& column, bool isDescending,
                  std::vector<PipelineIndex>& pipelines)
{
    const Partition partition(archive, column, pipelines);
    std::vector<std::uint32_t> order = countUpTo(partition.values.size());
    if (isDescending)
        std::reverse(order.begin(),
                     std::ranges::find_if(order, [&](std::uint32_t i) { return partition.values[i].label.empty(); }));
    pipelines.clear();
    for (const std::uint32_t value : order)
        std::ranges::copy(partition.members[value], std::back_inserter(pipelines));
}

} // namespace psokiln
