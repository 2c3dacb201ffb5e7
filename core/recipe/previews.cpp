#include "recipe/previews.h"

#include "recipe/recipe_editor.h"

namespace psokiln {

namespace {

/// The positions among a recipe's previews of those that apply to a pipeline, its own first.
std::vector<std::size_t> previewsFor(const Recipe& recipe, const Archive& archive, const Pipeline& pipeline)
{
    std::vector<std::size_t> positions;
    for (const Pipeline* each = &pipeline; each; each = each->isVariant() ? &archive[each->base] : nullptr) {
        if (const auto found = std::ranges::find(recipe.previews, each->name, &PreviewEntry::name);
            found != recipe.previews.end())
            positions.push_back(static_cast<std::size_t>(found - recipe.previews.begin()));
    }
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
    const Pipeline* twin = project.lentTwinOf(pipeline);
    return twin ? materialOf(*project.lender(), *twin) : Material();
}

Material materialOf(const Project& project, const Pipeline& pipeline)
{
    const Recipe& recipe = project.recipe();
    Material material;
    for (const std::size_t position : previewsFor(recipe, project.archive(), pipeline)) {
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
    if (const auto positions = previewsFor(m_recipe, m_archive, m_archive[index]); !positions.empty()) {
        const auto nearest = withSetting(positions, m_recipe, setting);
        assign(m_recipe.previews[nearest == positions.end() ? positions.front() : *nearest].material, written);
        return {};
    }
    m_recipe.previews.push_back({m_archive.rootOf(m_archive[index]).name, {written}});
    return {};
}

Result<> RecipeEditor::resetPreview(const std::string& name, const MaterialSetting& setting)
{
    KILN_TRY(const PipelineIndex index, m_archive.require(name));
    const auto positions = previewsFor(m_recipe, m_archive, m_archive[index]);
    if (const auto nearest = withSetting(positions, m_recipe, setting); nearest != positions.end()) {
        PreviewEntry& entry = m_recipe.previews[*nearest];
        std::erase_if(entry.material, [&](const MaterialSetting& it) { return it.isFor(setting); });
        if (entry.material.empty() && entry.note.empty())
            m_recipe.previews.erase(m_recipe.previews.begin() + static_cast<std::ptrdiff_t>(*nearest));
    }
    return {};
}

} // namespace psokiln
