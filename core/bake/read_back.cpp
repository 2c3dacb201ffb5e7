#include "bake/read_back.h"

#include "formats/reading.h"
#include "model/combine.h"
#include "state/field_diff.h"

#include <mutex>

namespace psokiln {
namespace {

/// For a format that spells state in its own way. Only limits may go, and a pixel shader that can never run, which its
/// writer lists among the losses.
bool hasSameEffect(const BakePlan& plan, const Pipeline& pipeline, const Archive& written, const Pipeline& stored)
{
    const Archive& meant = *plan.archive;
    const PipelineState state = meant.state(pipeline);
    const auto isHarmless = [&, isSameExtra = plan.format->isSameExtra](const FieldPair& pair) {
        if (pso::stageOf(pair.to.slot) == Stage::ps && state.isOn("raster.discard"))
            return pair.to.value.isAbsent();
        if (pair.to.field || !isSameExtra)
            return pair.to.slot == Slot::limits;
        const std::string path = pair.to.path.substr(pair.to.path.find('.') + 1); // Drops "extra.".
        return isSameExtra(path, pair.from.value.text, pair.to.value.text);
    };
    const auto idsOf = [](const Archive& archive) {
        return [&archive](ComponentIndex component) { return archive.components[component].id; };
    };
    return pipeline.kind == stored.kind && pipeline.api == stored.api &&
           std::ranges::equal(pipeline.attached, stored.attached, {}, idsOf(meant), idsOf(written)) &&
           std::ranges::all_of(diffFields(state, written.state(stored), Comparison::effect), isHarmless);
}

tl::unexpected<Error> misread(const Path& output, std::string_view problem)
{
    return fail(Code::cannotWrite, "What was written for {} did not read back right, so it was discarded: {}",
                fileName(output), problem);
}

/// With bytes of its own, since the file's are let go before it is renamed.
Component detached(const Component& component)
{
    Component copy{component, component.status};
    copy.stored = SharedBytes::copyOf(component.stored.view());
    return copy;
}

/// Compares the pipelines of a file with those of a plan.
class PlanComparison {
public:
    explicit PlanComparison(const BakePlan& plan) : m_plan(plan), m_meant(*plan.archive), m_found(m_meant.size())
    {
        for (const auto& [id, name] : plan.encoded.names)
            m_byStoredName.emplace(name, m_meant.find(id));
    }

    PipelineSink sink()
    {
        return [this](const Archive& holder, const Block& block, std::vector<Pipeline>& pipelines) {
            m_storedCount += pipelines.size();
            for (auto index = static_cast<PipelineIndex>(block.first); const Pipeline& stored : pipelines)
                match(holder, index++, stored);
        };
    }

    /// Call this after the sink has had every pipeline.
    Result<> check(const Archive& holder) const
    {
        if (const auto damage = std::ranges::find_if(holder.findings, isDamage, &Finding::code);
            damage != holder.findings.end())
            return misread(m_plan.output, damage->message);
        for (PipelineIndex i = 0; i < m_meant.size(); ++i) {
            const PipelineIndex base = m_meant[i].isVariant() ? m_found[m_meant[i].base].index : noPipeline;
            if (m_found[i].index == noPipeline || (m_plan.format->isNative && m_found[i].base != base))
                return misread(m_plan.output, fmt::format("{} is missing or different.", m_meant[i].name));
        }
        // Dropping a damaged record can uncover a sound one that it hid.
        if (m_storedCount > m_meant.size() && !anyDamage(m_meant.findings))
            return misread(m_plan.output, "it holds pipelines that were not meant to be in it.");
        return {};
    }

    /// The plan's archive, with the names and components that the file has.
    std::shared_ptr<const Archive> written(const Archive& holder) const
    {
        const auto isNewlyLoose = [&](const Component& component) {
            const ComponentIndex own = component.isLoose ? m_meant.components.find(component.id) : noComponent;
            return component.isLoose && (own == noComponent || !m_meant.components[own].isLoose);
        };
        const auto wasDropped = [&](const Component& component) {
            return component.isLoose && holder.components.find(component.id) == noComponent;
        };
        if (m_respelled.empty() && std::ranges::none_of(holder.components, isNewlyLoose) &&
            std::ranges::none_of(m_meant.components, wasDropped))
            return m_plan.archive;
        auto written = std::make_shared<Archive>(m_meant);
        const auto adopt = [&](ComponentIndex& component) {
            if (component == noComponent)
                return;
            const ComponentIndex own = written->components.find(holder.components[component].id);
            component = own != noComponent ? own : written->components.add(detached(holder.components[component]));
        };
        for (auto [index, stored] : m_respelled) {
            std::ranges::for_each(stored.components, adopt);
            std::ranges::for_each(stored.attached, adopt);
            if (stored.name != m_meant[index].name)
                written->rename(index, stored.name);
            written->edit(index) = std::move(stored);
        }
        for (const Component& component : holder.components) {
            if (isNewlyLoose(component))
                written->components.edit(written->components.add(detached(component))).isLoose = true;
        }
        for (ComponentIndex i = 0; i < m_meant.components.size(); ++i) {
            if (wasDropped(m_meant.components[i]))
                written->components.edit(i).isLoose = false;
        }
        std::vector<bool> isListed(m_storedCount);
        written->removeIf([&](PipelineIndex i) { // Equal pipelines may have become one.
            const bool isRepeat = isListed[m_found[i].index];
            isListed[m_found[i].index] = true;
            return isRepeat;
        });
        return written;
    }

private:
    /// Its indexes are the file's, not the plan's.
    struct Found {
        PipelineIndex index = noPipeline;
        PipelineIndex base = noPipeline;
    };

    void match(const Archive& holder, PipelineIndex index, const Pipeline& stored)
    {
        bool isMatched = false;
        // A key is unique only within a kind of pipeline.
        for (auto [entry, end] = m_byStoredName.equal_range(stored.name); entry != end; ++entry) {
            if (m_meant[entry->second].kind == stored.kind) {
                compare(entry->second, holder, index, stored);
                isMatched = true;
            }
        }
        const PipelineIndex namesake = m_meant.find(stored.name, index);
        if (namesake == noPipeline)
            return;
        if (const std::string& key = m_plan.encoded.names.of(m_meant[namesake]);
            key == stored.name || (!isMatched && stored.name.starts_with(key)))
            compare(namesake, holder, index, stored);
    }

    void compare(PipelineIndex meantIndex, const Archive& holder, PipelineIndex index, const Pipeline& stored)
    {
        const Pipeline& meant = m_meant[meantIndex];
        const bool isSame = sameComponents(m_meant, meant, holder, stored);
        const bool isRight = m_plan.format->isNative
                                 ? isSame && m_meant.idOf(meant.overrides) == holder.idOf(stored.overrides)
                                 : isSame || hasSameEffect(m_plan, meant, holder, stored);
        if (!isRight || (isUsable(meant.status) && !isUsable(stored.status)))
            return;
        m_found[meantIndex] = {index, stored.base};
        if (!isSame || meant.name != stored.name || meant.isVariant() != stored.isVariant()) {
            const std::scoped_lock lock(m_mutex);
            m_respelled.emplace(meantIndex, stored);
        }
    }

    const BakePlan& m_plan;
    const Archive& m_meant;
    std::unordered_multimap<std::string_view, PipelineIndex> m_byStoredName;
    std::vector<Found> m_found; // Indexed by the plan's pipeline; set if the file has it right.
    std::atomic<std::size_t> m_storedCount = 0;
    std::mutex m_mutex;
    std::map<PipelineIndex, Pipeline> m_respelled; // Right, but under another name, without a base, or in other words.
};

} // namespace

bool holdsPlan(const Archive& existing, const BakePlan& plan, Job& job)
{
    PlanComparison comparison(plan);
    return existing.target == plan.archive->target && feedSink(existing, comparison.sink(), job) &&
           comparison.check(existing);
}

Result<std::shared_ptr<const Archive>> readBack(const BakePlan& plan, const SharedBytes& bytes, Job& job)
{
    PlanComparison comparison(plan);
    KILN_TRY(const Archive holder, scanArchive({{{plan.output, bytes}}, comparison.sink(), plan.archive.get()}, job));
    KILN_CHECK(comparison.check(holder));
    if (constexpr auto encoded = &pso::DriverCache::encode;
        plan.format->isNative &&
        !std::ranges::equal(plan.archive->driverCaches, holder.driverCaches, {}, encoded, encoded))
        return misread(plan.output, "the driver's cache is missing or different.");
    return comparison.written(holder);
}

} // namespace psokiln
