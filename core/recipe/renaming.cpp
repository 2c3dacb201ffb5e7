#include "model/combine.h"
#include "recipe/recipe_editor.h"

// The part of RecipeEditor that renames and removes pipelines, and keeps every entry that refers to one in step.

namespace psokiln {

bool RecipeEditor::isMadeByMatrix(PipelineIndex index)
{
    return m_archive[index].isVariant() && !m_archive[index].place && !m_variants.find(m_archive[index].name);
}

/// Gives the recipe an entry for the pipeline, whose name can then be changed.
Result<> RecipeEditor::prepareRenaming(PipelineIndex index)
{
    const std::string& name = m_archive[index].name;
    const bool isImportedBase = !m_archive[index].isVariant() && !entryMaking(name);
    if (isImportedBase) {
        if (NameEntry* named = m_names.find(name))
            named->stored = importedNameOf(name);
        else
            m_recipe.names.push_back({name, name});
        return {};
    }
    // Its imported variants would go with the old name, unless the recipe takes them over.
    for (const PipelineIndex i : withVariants(m_archive, index)) {
        if (m_archive[i].isVariant() && (i == index || !isMadeByMatrix(i)))
            KILN_CHECK(adoptVariant(i));
    }
    if (!m_names.find(name))
        hideGenerated(name);
    return {};
}

Result<> RecipeEditor::rename(const std::string& name, const std::string& newName,
                              std::span<const std::string> followers)
{
    KILN_TRY(const PipelineIndex index, m_archive.require(name));
    if (newName == name)
        return {};
    std::map<std::string, std::string> newNames{{name, newName}};
    if (const PipelineEntry* material = entryMaking(name); material && material->name != name)
        return fail(Code::invalidRequest,
                    "{} is named after its material and its features. Rename \"{}\", and it follows.", name,
                    material->name);
    for (const Combination& each : m_project.combinations().ofMaterial(name)) {
        if (m_archive.find(each.name) != noPipeline)
            newNames.emplace(each.name, newName + each.name.substr(name.size()));
    }
    const std::vector<PipelineIndex> renamedBases =
        mapped(newNames, [&](const auto& it) { return m_archive.find(it.first); });
    for (const std::string& follower : followers) {
        KILN_TRY(const PipelineIndex variant, m_archive.require(follower));
        if (!isMadeByMatrix(variant)) // A matrix names its variants after their base anyway.
            newNames.emplace(follower, newName + follower.substr(name.size()));
    }
    for (const auto& [from, to] : newNames) {
        KILN_CHECK(claim(to));
        KILN_CHECK(prepareRenaming(m_archive.find(from, index)));
    }
    const auto follow = [&](std::string& reference) {
        if (const auto renamed = newNames.find(reference); renamed != newNames.end())
            reference = renamed->second;
    };
    const auto followAll = [&](auto& entries, auto member) {
        for (auto& entry : entries)
            follow(entry.*member);
    };
    std::vector<PipelineIndex> ofMatrices;
    for (const PipelineIndex base : renamedBases)
        std::ranges::copy_if(variantsNamedAfter(m_archive, base), std::back_inserter(ofMatrices),
                             [this](auto it) { return isMadeByMatrix(it); });
    followAll(m_recipe.names, &NameEntry::name);
    followAll(m_recipe.edits, &EditEntry::name);
    followAll(m_recipe.pipelines, &PipelineEntry::name);
    followAll(m_recipe.variants, &VariantEntry::name);
    followAll(m_recipe.variants, &VariantEntry::base);
    for (MatrixEntry& matrix : m_recipe.matrices)
        std::ranges::for_each(matrix.bases, follow);
    for (const PipelineIndex variant : ofMatrices)
        newNames.emplace(m_archive[variant].name, newName + m_archive[variant].name.substr(name.size()));
    auto ids = m_renamedIds ? *m_renamedIds : std::map<std::string, PipelineId>();
    for (const auto& [from, to] : newNames) {
        ids.erase(from);
        ids[to] = m_archive[m_archive.find(from)].id();
    }
    m_renamedIds = std::make_shared<RenamedIds::element_type>(std::move(ids));
    // A preview that was left over under a new name gives way.
    for (const auto& renaming : newNames) {
        if (std::ranges::count(m_recipe.previews, renaming.first, &PreviewEntry::name))
            std::erase_if(m_recipe.previews, [&](const PreviewEntry& entry) { return entry.name == renaming.second; });
    }
    followAll(m_recipe.previews, &PreviewEntry::name);
    std::erase_if(m_recipe.names,
                  [](const NameEntry& entry) { return entry.stored == entry.name && entry.note.empty(); });
    forgetPlaces();
    return {};
}

Result<> RecipeEditor::remove(std::span<const std::string> names)
{
    std::vector<bool> goes(m_archive.size());
    for (const std::string& name : names) {
        KILN_TRY(const PipelineIndex index, m_archive.require(name));
        goes[index] = true;
    }
    const auto isGone = [&](const Combination& it) {
        return m_archive.find(it.name) != noPipeline && goes[m_archive.find(it.name)];
    };
    for (PipelineEntry& entry : m_recipe.pipelines) {
        if (const auto members = m_project.combinations().ofMaterial(entry.name);
            std::ranges::any_of(members, isGone) && !std::ranges::all_of(members, isGone))
            exclude(entry, isGone);
    }
    std::erase_if(m_recipe.pipelines, [&](const PipelineEntry& entry) {
        const auto members = m_project.combinations().ofMaterial(entry.name);
        const bool isLast = !members.empty() && std::ranges::all_of(members, isGone);
        if (isLast)
            std::erase_if(m_recipe.previews, [&](const PreviewEntry& it) { return it.name == entry.name; });
        return isLast;
    });
    forgetPlaces();
    dropEntriesFor(std::move(goes));
    return {};
}

/// Takes out all that refers to these pipelines and their variants, once the recipe no longer makes them itself.
void RecipeEditor::dropEntriesFor(std::vector<bool> goes)
{
    includeVariants(m_archive, goes);
    const auto isGone = [&](const std::string& name) {
        return m_archive.find(name) != noPipeline && goes[m_archive.find(name)];
    };
    const auto entryIsGone = [&](const auto& entry) { return isGone(entry.name); };
    std::set<std::string> importedNames;
    for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
        if (!goes[i])
            continue;
        hideGenerated(*importedNames.insert(importedNameOf(m_archive[i].name)).first);
        if (const NameEntry* named = m_names.find(m_archive[i].name))
            importedNames.insert(named->stored);
    }
    std::erase_if(m_recipe.copies, [&](const NameEntry& copy) { return importedNames.contains(copy.name); });
    std::erase_if(m_recipe.names, entryIsGone);
    std::erase_if(m_recipe.edits, entryIsGone);
    std::erase_if(m_recipe.variants, entryIsGone);
    std::erase_if(m_recipe.previews,
                  [&](const PreviewEntry& it) { return isGone(it.name) && !m_pipelines.find(it.name); });
    for (MatrixEntry& matrix : m_recipe.matrices)
        std::erase_if(matrix.bases, isGone);
    forgetPlaces();
}

} // namespace psokiln
