#include "formats/foz/mapping.h"

namespace psokiln::foz {
namespace {

using vulkan::Member;

struct PathIndex {
    std::vector<MappedField> fields;
    std::vector<std::string> indexedArrays;
    std::vector<ImpliedMember> implied{{std::string(paths::baseHandle), "\"0000000000000000\""},
                                       {std::string(paths::baseIndex), "-1"}};
    std::unordered_map<std::string_view, const Field*> byPath;

    PathIndex()
    {
        add(vulkan::structureOf<VkGraphicsPipelineCreateInfo>(), {}, 0);
        for (const Stage stage : pso::allStages)
            add(vulkan::structureOf<VkPipelineShaderStageCreateInfo>(), vulkan::pathOfStage(stage),
                static_cast<int>(stage));
        for (const MappedField& mapped : fields)
            byPath.emplace(mapped.path, mapped.field);
    }

    void add(const vulkan::Structure& structure, const std::string& parent, int index)
    {
        for (const Member& member : structure.members) {
            const std::string path = fmt::format("{}{}{}", parent, parent.empty() ? "" : ".", member.name);
            if (member.isImplied)
                implied.push_back({path, member.isSequence() ? "[]" : member.type == Member::Type::real ? "0.0" : "0"});
            if (member.isIndexed()) {
                indexedArrays.push_back(path);
                for (int i = 0; i < std::ssize(member.leadingFields()); ++i)
                    addItem(member, fmt::format("{}[{}]", path, i), i);
            } else if (!member.isSequence() || !member.fields.empty()) {
                addItem(member, path, index + member.face);
            }
        }
        for (const vulkan::Structure* link : structure.links)
            add(*link, vulkan::pathOfLink(parent, *link), 0);
    }

    void addItem(const Member& member, const std::string& path, int index)
    {
        if (const Field* field = member.fieldAt(index))
            fields.push_back({path, field});
        else if (member.structure)
            add(*member.structure, path, index);
    }
};

const PathIndex& pathIndex()
{
    static const PathIndex index;
    return index;
}

} // namespace

std::span<const MappedField> mappedFields()
{
    return pathIndex().fields;
}

const Field* fieldAt(std::string_view path)
{
    const auto found = pathIndex().byPath.find(path);
    return found == pathIndex().byPath.end() ? nullptr : found->second;
}

bool isIndexedArray(std::string_view path)
{
    return std::ranges::count(pathIndex().indexedArrays, path) > 0;
}

std::span<const ImpliedMember> impliedMembers()
{
    return pathIndex().implied;
}

bool isImplied(std::string_view path, std::string_view json)
{
    return std::ranges::any_of(impliedMembers(),
                               [&](const ImpliedMember& member) { return member.path == path && member.json == json; });
}

void appendEscaped(std::string& path, std::string_view member)
{
    for (const char c : member) {
        if (c == '.' || c == '[' || c == '\\')
            path += '\\';
        path += c;
    }
}

} // namespace psokiln::foz
