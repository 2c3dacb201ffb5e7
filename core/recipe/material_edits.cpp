#include "model/combine.h"
#include "recipe/recipe_editor.h"

// The part of RecipeEditor that deals with entries of many combinations.

namespace psokiln {
namespace {

void unset(Settings& settings, const Field* field)
{
    std::erase_if(settings, [field](const Setting& it) { return it.field == field; });
}

} // namespace

PipelineEntry* RecipeEditor::entryMaking(const std::string& name)
{
    const Combination* combination = m_project.combinations().find(name);
    return combination ? m_pipelines.find(combination->material) : nullptr;
}

/// Targets belong to a pass, and vertex inputs to a layout, so such a field reaches all the combinations of that.
PipelineEntry& RecipeEditor::ownerOf(const Field& field, PipelineEntry& material, const std::string& name)
{
    const Combination& combination = *m_project.combinations().find(name);
    PipelineEntry* pass = material.passes.empty() ? nullptr : &material.passes[combination.pass()];
    if (field.slot != Slot::vertexLayout)
        return pass ? *pass : material;
    PipelineEntry& owner = !material.layouts.empty()    ? material.layouts[combination.layout()]
                           : pass && pass->vertexLayout ? *pass
                                                        : material;
    owner.vertexLayout = entryFor(material, combination).vertexLayout;
    return owner;
}

Result<> RecipeEditor::replacePipeline(const PipelineEntry& entry)
{
    PipelineEntry* old = m_pipelines.find(entry.name);
    if (!old)
        return fail(Code::invalidRequest, "The recipe does not make {} from shader files.", entry.name);
    KILN_TRY(const std::vector<Combination> combinations, combinationsOf(entry));
    const auto staying = namesIn(combinations);
    std::vector<bool> goes(m_archive.size());
    for (const Combination& each : m_project.combinations().ofMaterial(entry.name)) {
        if (const PipelineIndex index = m_archive.find(each.name); index != noPipeline)
            goes[index] = !staying.contains(each.name);
    }
    for (const Combination& each : combinations) {
        if (!m_project.combinations().find(each.name))
            KILN_CHECK(claim(each.name));
    }
    *old = entry;
    if (std::ranges::count(goes, true) > 0)
        dropEntriesFor(std::move(goes));
    return {};
}

Result<> RecipeEditor::cutFeatures(std::span<const std::string> materials, std::span<const std::string> features)
{
    for (const std::string& name : materials) {
        const PipelineEntry* found = m_pipelines.find(name);
        PipelineEntry entry = found ? *found : PipelineEntry{name};
        for (const std::string& feature : features)
            cutFeature(entry, feature);
        KILN_CHECK(replacePipeline(entry));
    }
    return {};
}

/// What all the combinations of a material or of a pass were given is said once, and so reaches later ones too.
void RecipeEditor::gatherEdits(Recipe& recipe) const
{
    EntryIndex<EditEntry> edits(recipe.edits);
    const auto gather = [&](std::span<const Combination> members, const auto& take) {
        const std::vector<EditEntry*> all = mapped(members, [&](const Combination& it) { return edits.find(it.name); });
        if (all.empty() || std::ranges::count(all, nullptr) > 0)
            return;
        for (const Setting& setting : Settings(all.front()->state)) {
            if (!std::ranges::all_of(all,
                                     [&](const EditEntry* it) { return std::ranges::count(it->state, setting) > 0; }))
                continue;
            take(setting);
            for (EditEntry* edit : all)
                unset(edit->state, setting.field);
        }
    };
    for (PipelineEntry& material : recipe.pipelines) {
        if (!m_editedMaterials.contains(material.name))
            continue;
        const std::span<const Combination> members = m_project.combinations().ofMaterial(material.name);
        gather(members, [&](const Setting& setting) {
            assign(material.state, setting);
            for (auto* options : {&material.passes, &material.layouts}) {
                for (PipelineEntry& option : *options)
                    unset(option.state, setting.field);
            }
        });
        const auto hasState = [](const PipelineEntry& it) { return !it.state.empty(); };
        // A layout's state would win over its pass's.
        for (std::size_t pass = 0; pass < material.passes.size() && std::ranges::none_of(material.layouts, hasState);
             ++pass)
            gather(filtered(members, [pass](const Combination& it) { return it.pass() == pass; }),
                   [&](const Setting& setting) { assign(material.passes[pass].state, setting); });
    }
}

} // namespace psokiln
