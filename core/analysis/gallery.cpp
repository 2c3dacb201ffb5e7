#include "analysis/gallery.h"

#include "base/wording.h"
#include "pso/text.h"
#include "query/annotation_text.h"
#include "state/state_summary.h"

namespace psokiln {
namespace {

/// Blending and culled fronts hide a shader's look.
PipelineIndex plainestOf(const Archive& archive, std::span<const PipelineIndex> members)
{
    constexpr std::size_t mostTried = 16;
    return *std::ranges::min_element(members.first(std::min(members.size(), mostTried)), {}, [&](PipelineIndex it) {
        return std::tuple(!isUsable(archive[it].status),
                          summaryOf(archive, archive[it], Slot::rasterizer).starts_with("Cull front"),
                          summaryOf(archive, archive[it], Slot::blend) != "Opaque");
    });
}

/// "+SNOW +WET" for "rock+SNOW+WET".
std::string nameWithin(const std::string& material, const std::string& name)
{
    if (name == material || !name.starts_with(material))
        return name;
    const std::string rest = name.substr(material.size() + (name[material.size()] == '/'));
    return std::string(pso::trimmed(pso::replaced(rest, "+", " +")));
}

} // namespace

Gallery::Gallery(const Archive& archive, const Names& names)
{
    if (archive.capabilities().lacksShaderCode())
        return;
    const auto takes = [&](PipelineIndex it) {
        return archive[it].kind == PipelineKind::graphics && ++total <= mostItems;
    };
    std::map<std::string, std::size_t> placeOfMaterial;
    std::map<PipelineIndex, std::size_t> placeOfBase;
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (archive[i].isVariant() || isNamedByHash(archive[i]))
            continue;
        const std::string material =
            archive.capabilities().hasDefines ? joined(tagsOf(archive[i], TagKind::material), ", ") : "";
        if (!placeOfMaterial.contains(material) && !takes(i))
            continue;
        placeOfBase[i] =
            material.empty() ? items.size() : placeOfMaterial.try_emplace(material, items.size()).first->second;
        if (placeOfBase[i] == items.size())
            items.push_back({material.empty() ? archive[i].name : material, i});
        std::vector<GalleryItem>& combinations = items[placeOfBase[i]].combinations;
        if (!material.empty() && combinations.size() < mostItems)
            combinations.push_back({nameWithin(material, archive[i].name), i, {i}});
    }
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (const auto base = placeOfBase.find(archive.rootOf(i)); base != placeOfBase.end())
            items[base->second].members.push_back(i);
    }
    for (const Partition& groups = names.groups(); const std::uint32_t group : groups.members.longestFirst()) {
        if (const std::span<const PipelineIndex> members = groups.members[group]; takes(members.front()))
            items.push_back(
                {groups.values[group].label, plainestOf(archive, members), {members.begin(), members.end()}});
    }
}

} // namespace psokiln
