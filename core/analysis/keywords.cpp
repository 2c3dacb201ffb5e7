#include "analysis/keywords.h"

#include "base/numbering.h"
#include "base/wording.h"
#include "query/annotation_text.h"
#include "shader/compile/source_outline.h"

#include <set>

namespace psokiln {
namespace {

std::string sourcesOf(const Archive& archive, const Pipeline& pipeline)
{
    return joined(mapped(pso::allStages, [&](Stage it) { return sourceOfStage(archive, pipeline, it).entry; }), "\n");
}

std::span<const ComponentIndex> shadersIn(const Pipeline& pipeline)
{
    return std::span(pipeline.components).first(pso::stageCount);
}

} // namespace

const std::string* findKeyword(const Pipeline& pipeline, std::string_view name)
{
    const std::span<const std::string> keywords = pipeline.defines();
    return findIn(keywords, name, nameOfDefine);
}

std::string_view valueOfKeyword(std::string_view keyword)
{
    const std::size_t equals = keyword.find('=');
    return equals == std::string_view::npos ? "1" : keyword.substr(equals + 1);
}

StageSource sourceOfStage(const Archive& archive, const Pipeline& pipeline, Stage stage)
{
    StageSource source{pipeline.hasStage(stage) ? archive.sourceOf(pipeline, pso::instructionsSlot(stage)) : ""};
    const std::span<const std::string> keywords = pipeline.defines();
    while (const auto* last =
               findIf(keywords, [&](const std::string& it) { return source.entry.ends_with('+' + it); })) {
        source.entry.resize(source.entry.size() - last->size() - 1);
        source.defines.push_back(*last);
    }
    return source;
}

bool KeywordUse::changesCode(const Archive& archive) const
{
    return std::ranges::any_of(pairs, [&](const Pair& it) {
        return !std::ranges::equal(shadersIn(archive[it.with]), shadersIn(archive[it.without]));
    });
}

std::optional<KeywordUse::Saving> KeywordUse::savingAsConstant(const Archive& archive) const
{
    std::map<ComponentIndex, std::uint64_t> staying; // Each grows to at least the largest that it stands for.
    std::set<ComponentIndex> going;
    for (const Pair& pair : pairs) {
        const Pipeline& with = archive[pair.with];
        const Pipeline& without = archive[pair.without];
        if (traits(with.api).code != ShaderCode::spirv || archive.target != pso::bytecodeTarget ||
            with.components[Slot::vertexLayout] != without.components[Slot::vertexLayout])
            return std::nullopt;
        for (std::size_t stage = 0; stage < pso::stageCount; ++stage) {
            const ComponentIndex other = shadersIn(with)[stage];
            const ComponentIndex base = shadersIn(without)[stage];
            if (other == noComponent || base == noComponent)
                continue;
            going.insert(other);
            staying[base] =
                std::max<std::uint64_t>({staying[base], archive.components[base].size, archive.components[other].size});
        }
    }
    std::erase_if(going, [&](ComponentIndex it) { return staying.contains(it); });
    std::uint64_t saved = 0;
    std::uint64_t added = 0;
    for (const ComponentIndex shader : going)
        saved += archive.components[shader].size;
    for (const auto& [shader, size] : staying)
        added += size - archive.components[shader].size;
    return going.empty() ? std::nullopt : std::optional(Saving{going.size(), saved - std::min(saved, added)});
}

std::string KeywordUse::describe(const Archive& archive) const
{
    if (!changesCode(archive))
        return fmt::format("{} never changes the code, so it only adds names. Check its spelling, or cut it.", name);
    const auto saving = savingAsConstant(archive);
    return !saving ? ""
                   : fmt::format("As a specialization constant, {} would save {} and about {}, but no pipelines.", name,
                                 counted(saving->shaders, "shader"), byteSize(saving->bytes));
}

std::vector<KeywordUse> keywordUses(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    if (!archive.capabilities().hasDefines)
        return {};
    // Each pipeline is filed under all that it is, and under that without each of its keywords in turn.
    using Keywords = std::vector<std::string_view>;
    using Key = std::pair<std::string, Keywords>;
    std::map<Key, PipelineIndex> firsts;
    std::map<std::string_view, std::map<Key, std::vector<PipelineIndex>>> byKeyword;
    for (const PipelineIndex index : pipelines) {
        const Pipeline& pipeline = archive[index];
        const Key key(sourcesOf(archive, pipeline) + joined(tagsOf(pipeline, TagKind::material), "\n"),
                      Keywords(pipeline.defines().begin(), pipeline.defines().end()));
        if (!isUsable(pipeline.status) || !firsts.emplace(key, index).second)
            continue;
        for (const std::string_view keyword : key.second) {
            const auto isOther = [&](std::string_view it) { return it != keyword; };
            byKeyword[nameOfDefine(keyword)][{key.first, filtered(key.second, isOther)}].push_back(index);
        }
    }
    std::vector<KeywordUse> uses;
    for (const auto& [name, groups] : byKeyword) {
        KeywordUse use{std::string(name)};
        for (const auto& [rest, members] : groups) {
            const PipelineIndex base = firsts.contains(rest) ? firsts[rest] : members.front();
            for (const PipelineIndex member : std::span(members).subspan(base == members.front()))
                use.pairs.push_back({base, member});
        }
        std::ranges::sort(use.pairs, {}, &KeywordUse::Pair::with);
        if (!use.pairs.empty())
            uses.push_back(std::move(use));
    }
    return uses;
}

bool followsKeywords(Slot slot)
{
    return pso::kindOf(slot) == ComponentKind::shader || slot == Slot::bindings || slot == Slot::vertexLayout;
}

std::vector<PipelineIndex> standInsFor(const Archive& archive, Slot slot)
{
    /// The pipelines with the same sources and defines: the first for each content that they have.
    struct Group {
        std::vector<PipelineIndex> firsts;
        std::unordered_map<ComponentIndex, std::size_t> places;
        const Group* model = nullptr;
    };
    std::map<std::string, const Group*> models;
    std::map<std::pair<std::string, std::string>, Group> groups;
    std::vector<const Group*> groupOf(archive.size());
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        const std::string sources = pso::kindOf(slot) == ComponentKind::shader
                                        ? sourceOfStage(archive, archive[i], static_cast<Stage>(slot)).entry
                                        : sourcesOf(archive, archive[i]);
        if (sources.find_first_not_of('\n') == std::string::npos)
            continue;
        Group& group = groups[{sources, joined(archive[i].defines(), "\n")}];
        group.model = models.try_emplace(sources, &group).first->second;
        if (group.places.try_emplace(archive[i].components[slot], group.firsts.size()).second)
            group.firsts.push_back(i);
        groupOf[i] = &group;
    }
    return mapped(countUpTo(archive.size()), [&](PipelineIndex i) {
        const Group* group = groupOf[i];
        return group && group->firsts.size() == group->model->firsts.size()
                   ? group->model->firsts[group->places.at(archive[i].components[slot])]
                   : i;
    });
}

} // namespace psokiln
