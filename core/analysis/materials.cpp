#include "analysis/materials.h"

#include "pso/text.h"

namespace psokiln {

MaterialCounts countMaterials(const Archive& archive, const Sharing& sharing)
{
    using Count = MaterialCounts::Count;
    MaterialCounts counts;
    std::map<std::string, Count> shaders;
    std::map<std::string, Count> keywords;
    for (const ComponentIndex component : sharing.components()) {
        if (archive.components[component].kind != ComponentKind::metadata)
            continue;
        const State material = archive.group(materialSlot, component);
        const Value& shader = material.get(pso::field("material.shader"));
        if (!shader.stored)
            continue;
        const auto add = [users = sharing.userCount(component)](std::map<std::string, Count>& all,
                                                                const std::string& name) {
            Count& count = all.try_emplace(name, Count{name}).first->second;
            count.variants += 1;
            count.pipelines += users;
        };
        add(shaders, shader.text);
        for (const std::string_view keyword : pso::split(material.get(pso::field("material.keywords")).text, ' '))
            add(keywords, std::string(keyword));
        if (sharing.userCount(component) == 0)
            counts.withoutState.push_back(archive.provenance(component).value_or(Provenance()).source);
    }
    for (const auto& [from, to] : {std::pair(&shaders, &counts.shaders), std::pair(&keywords, &counts.keywords)}) {
        std::ranges::transform(*from, std::back_inserter(*to), [](const auto& entry) { return entry.second; });
        std::ranges::stable_sort(*to, std::greater(), &Count::pipelines);
    }
    return counts;
}

ComponentIndex mainShader(const Pipeline& pipeline)
{
    for (const Slot slot : {Slot::ps, Slot::cs, Slot::vs, Slot::ms, materialSlot}) {
        if (pipeline.components[slot] != noComponent)
            return pipeline.components[slot];
    }
    return noComponent;
}

} // namespace psokiln
