#include "query/names.h"

#include "base/wording.h"
#include "model/shader_variant.h"

namespace psokiln {
namespace {

bool isNamedAfterBase(const Archive& archive, const Pipeline& pipeline)
{
    return pipeline.isVariant() && pipeline.name.starts_with(archive[pipeline.base].name + '/');
}

/// A pipeline that has been folded into a variant still has the name that it was recorded with.
bool needsName(const Archive& archive, const Pipeline& pipeline)
{
    const bool isFolded = pipeline.isVariant() && traits(pipeline.api).namesEndInHash &&
                          !isNamedAfterBase(archive, pipeline) &&
                          pipeline.name.starts_with(ShaderVariant::of(archive, pipeline).shader);
    return pipeline.isReadable && (isNamedByHash(pipeline) || isFolded);
}

/// The heading, or else the shader: not every pipeline of a game has a material.
Column ownerOrShader(const Archive& archive)
{
    const Column heading = headingColumn(archive);
    const Column shader = findColumn(archive, "shader").value();
    return {.keyOf = [=](const Pipeline& it) { return std::rotl(heading.keyOf(it), 32) + shader.keyOf(it); },
            .valueOf =
                [=](const Archive& holder, const Pipeline& it) {
                    ColumnValue value = heading.valueOf(holder, it);
                    return value.label.empty() ? shader.valueOf(holder, it) : value;
                }};
}

/// The last resort, for pipelines that nothing else tells apart.
std::string withKey(const std::string& name, const Pipeline& pipeline)
{
    return fmt::format("{} ({})", name, pipeline.name.substr(pipeline.name.rfind(' ') + 1));
}

} // namespace

Names::Names(std::shared_ptr<const Archive> archive) : m_archive(std::move(archive))
{
    if (!m_archive->capabilities().hasHashedNames)
        return;
    m_groups = Partition(
        *m_archive, ownerOrShader(*m_archive),
        indexesWhere(m_archive->size(), [this](PipelineIndex i) { return needsName(*m_archive, (*m_archive)[i]); }));
    m_groupOf.resize(m_archive->size());
    for (std::uint32_t group = 0; group < m_groups.members.size(); ++group) {
        for (const PipelineIndex member : m_groups.members[group])
            m_groupOf[member] = group;
    }
}

const Names::Group& Names::groupOf(PipelineIndex pipeline) const
{
    return m_named.get(ContentId{m_groupOf[pipeline]}, [&] {
        const std::span<const PipelineIndex> members = m_groups.members[m_groupOf[pipeline]];
        Group group{std::make_unique<Distinctions>(*m_archive, members)};
        const auto nameOf = [&](PipelineIndex each, Distinctions::Detail detail) {
            return group.distinctions->nameOf((*m_archive)[each], m_components, detail);
        };
        const std::vector<std::string> brief =
            mapped(members.first(std::min(members.size(), Distinctions::mostJudged)),
                   [&](PipelineIndex it) { return nameOf(it, Distinctions::Detail::brief); });
        for (std::size_t i = 0; i < brief.size(); ++i) {
            const std::string name =
                std::ranges::count(brief, brief[i]) == 1 ? brief[i] : nameOf(members[i], Distinctions::Detail::full);
            group.names.push_back(std::ranges::count(group.names, name) == 0 ? name
                                                                             : withKey(name, (*m_archive)[members[i]]));
        }
        return group;
    });
}

std::string Names::operator[](PipelineIndex index) const
{
    const Pipeline& pipeline = (*m_archive)[index];
    if (isNamedAfterBase(*m_archive, pipeline))
        return (*this)[pipeline.base] + pipeline.name.substr((*m_archive)[pipeline.base].name.size());
    if (!needsName(*m_archive, pipeline))
        return pipeline.name;
    const Group& group = groupOf(index);
    const std::span<const PipelineIndex> members = m_groups.members[m_groupOf[index]];
    const auto place = static_cast<std::size_t>(std::ranges::lower_bound(members, index) - members.begin());
    const std::string& heading = m_groups.values[m_groupOf[index]].label;
    return fmt::format(
        "{}{}{}", heading.empty() ? "No shader" : heading, separator,
        place < group.names.size()
            ? group.names[place]
            : withKey(group.distinctions->nameOf(pipeline, m_components, Distinctions::Detail::brief), pipeline));
}

std::string Names::besideKin(PipelineIndex index) const
{
    const Pipeline& pipeline = (*m_archive)[index];
    if (isNamedAfterBase(*m_archive, pipeline))
        return pipeline.name.substr((*m_archive)[pipeline.base].name.size() + 1);
    const std::string name = (*this)[index];
    return needsName(*m_archive, pipeline) ? name.substr(name.find(separator, startOf(index).size()) + separator.size())
                                           : name;
}

std::string_view Names::startOf(PipelineIndex pipeline) const
{
    return needsName(*m_archive, (*m_archive)[pipeline]) ? m_groups.values[m_groupOf[pipeline]].label
                                                         : (*m_archive)[pipeline].name;
}

std::span<const std::string> Names::usualKeywords(PipelineIndex pipeline) const
{
    return needsName(*m_archive, (*m_archive)[pipeline]) ? groupOf(pipeline).distinctions->usualKeywords()
                                                         : std::span<const std::string>();
}

const Names& LazyNames::get() const
{
    return *m_names->get({}, [this] { return std::make_unique<Names>(m_archive); });
}

std::string LazyNames::operator()(const std::string& stored) const
{
    const PipelineIndex pipeline = m_archive->find(stored);
    const std::string name = pipeline == noPipeline ? stored : get()[pipeline];
    return name == stored ? name : fmt::format("{} [{}]", stored, name);
}

} // namespace psokiln
