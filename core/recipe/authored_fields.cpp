#include "recipe/authored_fields.h"

namespace psokiln {

namespace {

/// "format" for "vertex.attr2.format".
std::string memberOf(const Field& field)
{
    return field.path.substr(field.path.rfind('.') + 1);
}

/// New elements are four floats, at locations or semantics that no other has.
void resizeLayout(std::vector<Settings>& layout, const PipelineState& now, std::size_t count)
{
    const bool isBySemantic = traits(now.api).linksBySemantic;
    const std::string_view number = isBySemantic ? "vertex.attr#.index" : "vertex.attr#.location";
    std::uint32_t unused = 0;
    for (int i = 0; i < std::ssize(layout); ++i)
        unused = std::max(unused, now.get(number, i).bits + 1);
    layout.resize(std::min(layout.size(), count));
    while (layout.size() < count) {
        Settings& element = layout.emplace_back();
        if (isBySemantic)
            element.push_back({&pso::field("vertex.attr0.semantic"), "TEXCOORD"});
        element.push_back({&pso::field(number), std::to_string(unused++)});
        element.push_back({&pso::field("vertex.attr0.format"), "R32G32B32A32_FLOAT"});
    }
}

void setInLayout(std::vector<Settings>& layout, const PipelineState& now, const Setting& setting)
{
    const Field& field = *setting.field;
    if (field.path == "vertex.count") {
        resizeLayout(layout, now, std::stoul(setting.value));
        return;
    }
    // A recipe says everything of a buffer through its elements.
    const std::string member = memberOf(field);
    const Setting forElement{&pso::field((member == "stride" ? "vertex.buffer0." : "vertex.attr0.") + member),
                             setting.value};
    for (int i = 0; i < std::ssize(layout); ++i) {
        if (field.path.starts_with("vertex.attr")
                ? i == field.index
                : now.get("vertex.attr#.slot", i).bits == now.get("vertex.buffer#.slot", field.index).bits)
            assign(layout[static_cast<std::size_t>(i)], forElement);
    }
}

/// Targets that go take their state with them, and new ones start in the commonest format.
void setTargetCount(Settings& own, const Settings& defaults, const PipelineState& now, int count)
{
    std::erase_if(own, [&](const Setting& it) {
        return (it.field->path.starts_with("targets.rt") || it.field->path.starts_with("blend.rt")) &&
               it.field->index >= count;
    });
    for (int i = 0; i < pso::maxTargets; ++i) {
        const Field& format = pso::field("targets.rt#", i);
        if (i >= count && findSetting(defaults, format.path))
            assign(own, {&format, "NONE"});
        else if (i < count && i >= static_cast<int>(now.get("targets.count").bits))
            assign(own, {&format, "R8G8B8A8_UNORM"});
    }
}

} // namespace

bool isAuthored(const Field& field)
{
    return field.slot == Slot::targets || field.slot == Slot::vertexLayout ||
           (field.slot == Slot::options && field.type != FieldType::text);
}

void setAuthored(PipelineEntry& entry, const PipelineEntry& defaults, const PipelineState& now, const Setting& setting)
{
    if (setting.field->slot == Slot::vertexLayout) {
        if (!entry.vertexLayout)
            entry.vertexLayout = defaults.vertexLayout.value_or(std::vector<Settings>());
        setInLayout(*entry.vertexLayout, now, setting);
        return;
    }
    if (setting.field->path == "targets.count")
        setTargetCount(entry.state, defaults.state, now, std::stoi(setting.value));
    assign(entry.state, setting);
}

const Combination* combinationOf(const Project& project, const Pipeline& pipeline)
{
    return project.combinations().find(project.archive().rootOf(pipeline).name);
}

const PipelineEntry* entryOf(const Project& project, const Pipeline& pipeline)
{
    const Combination* combination = combinationOf(project, pipeline);
    return combination ? findIn(project.recipe().pipelines, combination->material, &PipelineEntry::name) : nullptr;
}

bool areAuthored(const Project& project, std::span<const PipelineIndex> pipelines)
{
    return std::ranges::all_of(
        pipelines, [&](PipelineIndex it) { return project.combinations().find(project.archive()[it].name); });
}

} // namespace psokiln
