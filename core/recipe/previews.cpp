#include "recipe/previews.h"

#include "recipe/authored_fields.h"
#include "recipe/recipe_editor.h"

namespace psokiln {

namespace {

/// The name under which a pipeline and all its kin share a preview: that of its material, or else of its last base.
const std::string& sharedNameOf(const Project& project, const Pipeline& pipeline)
{
    const Combination* combination = combinationOf(project, pipeline);
    return combination ? combination->material : project.archive().rootOf(pipeline).name;
}

/// The positions among a recipe's previews of those that apply to a pipeline, its own first.
std::vector<std::size_t> previewsFor(const Recipe& recipe, const Project& project, const Pipeline& pipeline)
{
    std::vector<std::size_t> positions;
    const auto add = [&](const std::string& name) {
        if (const PreviewEntry* found = findIn(recipe.previews, name, &PreviewEntry::name))
            positions.push_back(static_cast<std::size_t>(found - recipe.previews.data()));
    };
    for (const Pipeline* each = &pipeline; each; each = each->isVariant() ? &project.archive()[each->base] : nullptr)
        add(each->name);
    add(sharedNameOf(project, pipeline));
    return positions;
}

auto withSetting(const std::vector<std::size_t>& positions, const Recipe& recipe, const MaterialSetting& setting)
{
    return std::ranges::find_if(positions,
                                [&](std::size_t i) { return findSetting(recipe.previews[i].material, setting); });
}

} // namespace

Material lentMaterialOf(const Project& project, const Pipeline& pipeline)
{
    const auto twin = project.lentTwinOf(pipeline);
    return twin ? materialOf(twin->lender, twin->pipeline) : Material();
}

Material materialOf(const Project& project, const Pipeline& pipeline)
{
    const Recipe& recipe = project.recipe();
    Material material;
    for (const std::size_t position : previewsFor(recipe, project, pipeline)) {
        for (MaterialSetting setting : recipe.previews[position].material) {
            if (setting.isFile())
                setting.source = toUtf8(recipe.pathOf(setting.source));
            if (!findSetting(material, setting))
                material.push_back(std::move(setting));
        }
    }
    for (MaterialSetting& lent : lentMaterialOf(project, pipeline)) {
        if (!findSetting(material, lent))
            material.push_back(std::move(lent));
    }
    return material;
}

Result<> RecipeEditor::setPreview(const std::string& name, const MaterialSetting& setting)
{
    KILN_TRY(const PipelineIndex index, m_archive.require(name));
    MaterialSetting written = setting;
    if (written.isFile()) {
        // Refuses a file that the recipe's reader would refuse.
        KILN_CHECK(MaterialSetting::parse(setting.kind, setting.name, {&setting.source, 1}));
        written.source = m_recipe.spellingOf(m_recipe.pathOf(written.source));
    }
    if (const auto positions = previewsFor(m_recipe, m_project, m_archive[index]); !positions.empty()) {
        const auto nearest = withSetting(positions, m_recipe, setting);
        assign(m_recipe.previews[nearest == positions.end() ? positions.front() : *nearest].material, written);
        return {};
    }
    m_recipe.previews.push_back({sharedNameOf(m_project, m_archive[index]), {written}});
    return {};
}

Result<> RecipeEditor::resetPreview(const std::string& name, const MaterialSetting& setting)
{
    KILN_TRY(const PipelineIndex index, m_archive.require(name));
    const auto positions = previewsFor(m_recipe, m_project, m_archive[index]);
    if (const auto nearest = withSetting(positions, m_recipe, setting); nearest != positions.end()) {
        PreviewEntry& entry = m_recipe.previews[*nearest];
        std::erase_if(entry.material, [&](const MaterialSetting& it) { return it.isFor(setting); });
        if (entry.material.empty() && entry.note.empty())
            m_recipe.previews.erase(m_recipe.previews.begin() + static_cast<std::ptrdiff_t>(*nearest));
    }
    return {};
}

} // namespace psokiln
