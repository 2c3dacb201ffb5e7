#include "model/combine.h"
#include "recipe/recipe_editor.h"

// The part of RecipeEditor that answers a rebake over an import. The file then has the edits of that moment in it, so
// whatever was undone or changed since has to be spelled out against it.

namespace psokiln {
namespace {

/// Tells the full pipelines that a project imports, or copies, from those that its recipe makes.
auto importTest(const Project& project)
{
    return [&project](const Pipeline& it) { return !it.isVariant() && !project.combinations().find(it.name); };
}

bool isSameVariant(const Archive& archive, const Pipeline& variant, const Archive& baked, const Pipeline& old)
{
    return old.isVariant() && baked[old.base].name == archive[variant.base].name &&
           baked.overrides(old) == archive.overrides(variant);
}

} // namespace

bool RecipeEditor::restoreVariant(PipelineIndex index, const Archive& baked, const Pipeline* old)
{
    const Pipeline& variant = m_archive[index];
    const bool isImported = m_project.imported().find(variant.name) != noPipeline;
    return !isImported || m_variants.find(variant.name) || (old && isSameVariant(m_archive, variant, baked, *old)) ||
           adoptVariant(index).has_value();
}

bool RecipeEditor::restoreImported(const Pipeline& now, const Archive& baked, const Pipeline* old,
                                   const std::string& storedName)
{
    const bool isRenamedByFormat = storedName != old->name;
    if (now.name != old->name && !isRenamedByFormat &&
        !std::ranges::count(m_recipe.names, old->name, &NameEntry::stored))
        m_recipe.names.push_back({old->name, now.name});
    if (sameComponents(baked, *old, m_archive, now))
        return true;
    return addEdit(now, baked.state(*old));
}

/// For a copy that is not in the file yet. It will be made of its original as that was baked.
bool RecipeEditor::restoreCopy(const Pipeline& now, const Project& baked)
{
    const auto copy = std::ranges::find(m_recipe.copies, m_project.recipe().importedNameOf(now.name), &NameEntry::name);
    if (copy == m_recipe.copies.end())
        return false;
    const auto& names = baked.recipe().names;
    const auto renamed = std::ranges::find(names, copy->stored, &NameEntry::stored);
    const PipelineIndex original = baked.archive().find(renamed == names.end() ? copy->stored : renamed->name);
    return original != noPipeline && addEdit(now, baked.archive().state(baked.archive()[original]));
}

bool RecipeEditor::addEdit(const Pipeline& now, const PipelineState& from)
{
    const auto settings = settingsBetween(from, m_archive.state(now));
    for (const Setting& setting : settings.value_or(Settings()))
        assign(editEntry(now.name).state, setting);
    return settings.has_value();
}

std::vector<std::string> RecipeEditor::reconcileWith(const Project& project, const NamesInFile& names)
{
    const Archive& baked = project.archive();
    const std::vector<PipelineIndex> unshared = unsharedPipelines(m_archive, baked);
    const auto within = [&](const Archive& archive) {
        return std::span(unshared.begin(), std::ranges::lower_bound(unshared, archive.size()));
    };
    const auto wasImported = importTest(project);
    std::unordered_map<PipelineId, const Pipeline*> unclaimed;
    for (const PipelineIndex index : within(baked)) {
        const Pipeline& old = baked[index];
        const PipelineIndex now = m_archive.find(old.name, index);
        const bool isKept =
            now != noPipeline && (names.of(old) == old.name || sameComponents(baked, old, m_archive, m_archive[now]));
        if (wasImported(old))
            unclaimed.emplace(old.id(), &old);
        else if (!isKept && m_archive.find(names.of(old)) == noPipeline)
            addRemoval(names.of(old));
    }

    const auto isImported = importTest(m_project);
    std::vector<std::string> beyondRecipe;
    for (const PipelineIndex index : within(m_archive)) {
        const Pipeline& now = m_archive[index];
        bool isRestored = true;
        if (now.isVariant()) {
            const PipelineIndex old = baked.find(now.name, index);
            isRestored = restoreVariant(index, baked, old == noPipeline ? nullptr : &baked[old]);
        } else if (isImported(now)) {
            const auto claimed = unclaimed.extract(now.id());
            isRestored = claimed ? restoreImported(now, baked, claimed.mapped(), names.of(*claimed.mapped()))
                                 : restoreCopy(now, project);
        }
        if (!isRestored)
            beyondRecipe.push_back(now.name);
    }

    std::set<std::string> gone; // Sorted, so that the same edits save as the same text.
    for (const auto& [id, old] : unclaimed) {
        if (m_archive.find(old->name) == noPipeline && m_archive.find(names.of(*old)) == noPipeline)
            gone.insert(names.of(*old));
    }
    for (const std::string& name : gone)
        addRemoval(name);
    return beyondRecipe;
}

} // namespace psokiln
