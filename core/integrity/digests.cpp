#include "integrity/digests.h"

#include "shader/read/d3d_container.h"

namespace psokiln {
namespace {

bool failsDigest(const Component& component)
{
    return isUsable(component.status) && checkDigest(component.bytes().view()) == DigestStatus::mismatch;
}

} // namespace

void DigestCheck::check(const Archive& holder, const Block& block, std::vector<Pipeline>& pipelines)
{
    for (auto index = static_cast<PipelineIndex>(block.first); Pipeline & pipeline : pipelines) {
        const auto checkOne = [&](ComponentIndex used) {
            const Component& component = holder.components[used];
            if ((component.kind != ComponentKind::shader && component.kind != ComponentKind::bindings) ||
                !m_fails.get(ContentId{used}, [&] { return failsDigest(component); }))
                return;
            pipeline.status = Status::damaged;
            const std::scoped_lock lock(m_mutex);
            m_usersOfFailed[used].emplace(index, pipeline.name);
        };
        if (traits(pipeline.api).code == ShaderCode::container)
            pipeline.forEachComponent(checkOne);
        ++index;
    }
}

void DigestCheck::report(Archive& holder) const
{
    for (const auto& [component, users] : m_usersOfFailed) {
        Finding& finding = holder.findings.emplace_back(Finding{
            .code = Code::damagedShader,
            .message =
                fmt::format("{} does not match the digest that its compiler gave it, so Direct3D would refuse it.",
                            holder.describe(component)),
            .place = holder.components[component].place,
            .component = component});
        for (const auto& [index, name] : users)
            finding.pipelines.push_back(name);
        holder.components.edit(component).status = Status::damaged;
    }
    putWorstFirst(holder.findings);
}

} // namespace psokiln
