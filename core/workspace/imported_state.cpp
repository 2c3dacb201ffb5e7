#include "workspace/imported_state.h"

#include "model/combine.h"
#include "recipe/entry_index.h"
#include "recipe/features.h"

#include <unordered_set>

namespace psokiln {
namespace {

/// The pipelines that a recipe defines or removes.
std::unordered_set<std::string> namesDecidedBy(const Recipe& recipe)
{
    std::unordered_set<std::string> names(recipe.remove.begin(), recipe.remove.end());
    for (const VariantEntry& variant : recipe.variants)
        names.insert(variant.name);
    for (const PipelineEntry& entry : recipe.pipelines)
        std::ranges::move(namesMadeBy(entry), std::inserter(names, names.end()));
    return names;
}

class EditIndex {
public:
    explicit EditIndex(const Recipe& recipe)
    {
        for (const EditEntry& edit : recipe.edits)
            m_edits.emplace(edit.name, &edit.state);
    }

    const Setting* find(const std::string& pipeline, const Setting& like) const
    {
        const auto found = m_edits.find(pipeline);
        return found == m_edits.end() ? nullptr : findSetting(*found->second, like.field->path);
    }

    bool has(const std::string& pipeline, const Setting& setting) const
    {
        const Setting* found = find(pipeline, setting);
        return found && *found == setting;
    }

private:
    std::unordered_map<std::string_view, const Settings*> m_edits;
};

VariantEntry variantEntryOf(const Archive& imported, const Pipeline& variant)
{
    return {variant.name, imported[variant.base].name, {}, settingsOf(imported.overrides(variant))};
}

/// `ours`, with the base and the state that the import has for it.
VariantEntry asImported(const Archive& imported, const Pipeline& pipeline, VariantEntry ours)
{
    std::optional<Settings> state;
    if (pipeline.isVariant()) {
        ours.base = imported[pipeline.base].name;
        state = settingsOf(imported.overrides(pipeline));
    } else if (const PipelineIndex base = imported.findByNameOrAlias(ours.base); base != noPipeline) {
        state = settingsBetween(imported.state(imported[base]), imported.state(pipeline)); // A format without bases.
    }
    if (state && !std::ranges::is_permutation(*state, ours.state)) {
        ours.presets.clear();
        ours.state = std::move(*state);
    }
    return ours;
}

void addVariants(Recipe& state, const Archive& imported, const Recipe& edited, const Recipe& saved)
{
    auto done = namesDecidedBy(saved);
    for (const VariantEntry& entry : edited.variants) {
        if (const PipelineIndex index = imported.findByNameOrAlias(entry.name);
            index != noPipeline && done.insert(entry.name).second)
            state.variants.push_back(asImported(imported, imported[index], entry));
    }
    std::vector<bool> isRemoved;
    for (const std::string& name : edited.remove) {
        if (const PipelineIndex index = imported.find(name); index != noPipeline && !done.contains(name)) {
            isRemoved.resize(imported.size());
            isRemoved[index] = true;
        }
    }
    if (!isRemoved.empty())
        includeVariants(imported, isRemoved);
    for (PipelineIndex i = 0; i < isRemoved.size(); ++i) {
        if (isRemoved[i] && imported[i].isVariant() && !done.contains(imported[i].name))
            state.variants.push_back(variantEntryOf(imported, imported[i]));
    }
}

void addEdits(Recipe& state, const Archive& imported, const Recipe& edited, const Recipe& saved)
{
    const EditIndex savedEdits(saved);
    std::unordered_map<std::string_view, std::string_view> importedNames;
    for (const NameEntry& entry : edited.names)
        importedNames.emplace(entry.name, entry.stored);
    for (const EditEntry& edit : edited.edits) {
        PipelineIndex index = imported.find(edit.name);
        if (const auto stored = importedNames.find(edit.name); index == noPipeline && stored != importedNames.end())
            index = imported.find(stored->second);
        if (index == noPipeline)
            continue;
        const PipelineState values = imported.state(imported[index]);
        EditEntry& own = state.edits.emplace_back(EditEntry{edit.name});
        for (const Setting& setting : edit.state) {
            if (values.get(*setting.field).isFixed() && !savedEdits.find(edit.name, setting))
                own.state.push_back(Setting::of(*setting.field, values.get(*setting.field)));
        }
    }
}

} // namespace

Recipe importedState(const Archive& imported, const Recipe& edited, const Recipe& saved)
{
    Recipe state;
    addVariants(state, imported, edited, saved);
    addEdits(state, imported, edited, saved);
    return state;
}

Recipe withImportedState(Recipe recipe, const Recipe& state)
{
    const auto isUndecided = [decided = namesDecidedBy(recipe)](const auto& it) { return !decided.contains(it.name); };
    std::ranges::move(filtered(state.variants, isUndecided), std::back_inserter(recipe.variants));
    EntryIndex<EditEntry> edits(recipe.edits);
    for (const EditEntry& edit : state.edits) {
        for (const Setting& setting : edit.state) {
            EditEntry* own = edits.find(edit.name);
            if (!own)
                own = &recipe.edits.emplace_back(EditEntry{edit.name});
            if (!findSetting(own->state, setting.field->path))
                own->state.push_back(setting);
        }
    }
    return recipe;
}

void dropImportedEdits(Recipe& merged, const Recipe& state, const Recipe& edited)
{
    const EditIndex imported(state);
    const EditIndex ours(edited);
    for (EditEntry& edit : merged.edits) {
        std::erase_if(edit.state, [&](const Setting& setting) {
            return imported.has(edit.name, setting) && !ours.has(edit.name, setting);
        });
    }
    std::erase_if(merged.edits, std::mem_fn(&EditEntry::isEmpty));
}

} // namespace psokiln
