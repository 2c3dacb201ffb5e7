#include "formats/psoa/pipeline_decoder.h"

#include "formats/psoa/manifest_crcs.h"

namespace psokiln::psoa {
namespace {

using namespace layout;

class PipelineDecoder {
public:
    PipelineDecoder(const CheckedFile& file, const PipelineTable& table, const ReadComponents& components,
                    DamageLog& log, const Archive& holder)
        : m_file(file),
          m_table(table),
          m_components(components),
          m_log(log),
          m_manifestCrcs(holder),
          m_isUsed(holder.components.size())
    {
        for (const ReadComponents::Entry& entry : components.rows)
            m_soundByRow.push_back(entry.causes.empty() ? entry.index : noComponent);
    }

    /// Into a pipeline whose memory it reuses.
    void decode(PipelineIndex index, Pipeline& pipeline)
    {
        Causes causes = m_file.frontDamage();
        const PipelineTable::Entry entry = m_table[index];
        if (!fill(index, entry, pipeline, causes, 0)) {
            pipeline.components = noComponents;
            pipeline.isReadable = false;
            pipeline.base = noPipeline;
            causes.push_back(missingBase(index));
            apply(index, entry, pipeline, causes);
        }
        pipeline.name = entry.name;
        pipeline.place = m_table.placeOfRow(index);
        pipeline.status = causes.empty() ? Status::good : Status::damaged;
        if (!pipeline.isReadable)
            m_isAnyUnreadable = true;
        for (const Cause cause : causes) {
            const std::scoped_lock lock(m_logMutex);
            m_log.addAffected(cause, index, pipeline.name);
        }
    }

    void markLooseComponents(Archive& holder)
    {
        if (m_isAnyUnreadable) // It may use any of them.
            return;
        for (const Component& component : holder.components) {
            noteUse(component.provenance);
            noteUse(component.bytecode);
        }
        for (ComponentIndex i = 0; i < m_isUsed.size(); ++i)
            holder.components.edit(i).isLoose = !m_isUsed[i];
    }

private:
    /// A base is decoded again for each of its variants, so that no thread waits for another. False if the chain of
    /// bases is too long, or a cycle.
    bool fill(PipelineIndex index, const PipelineTable::Entry& entry, Pipeline& pipeline, Causes& causes, int depth)
    {
        const PipelineIndex base = entry.row ? entry.row->base : noBase;
        if (base >= m_table.size()) {
            pipeline.components = noComponents;
            pipeline.isReadable = base == noBase;
            if (base != noBase)
                causes.push_back(m_file.size() < m_file.directory().pipelines().end() ? m_file.cut()
                                                                                      : missingBase(index));
        } else if (depth == maxVariantDepth || !fill(base, m_table[base], pipeline, causes, depth + 1)) {
            return false;
        }
        pipeline.base = base < m_table.size() ? base : noPipeline;
        apply(index, entry, pipeline, causes);
        return true;
    }

    /// Puts what one entry says on top of what its base has.
    void apply(PipelineIndex index, const PipelineTable::Entry& entry, Pipeline& pipeline, Causes& causes)
    {
        const PipelineRow row = entry.row.value_or(PipelineRow());
        const auto list = ComponentList::parse(entry.list);
        causes.insert(causes.end(), entry.causes.begin(), entry.causes.end());
        pipeline.kind = row.kind;
        pipeline.api = row.api;
        pipeline.overrides = noComponent;
        pipeline.attached.clear();
        pipeline.isReadable = pipeline.isReadable && list;
        for (std::size_t i = 0; list && i < list->size(); ++i)
            pipeline.isReadable = applyUse((*list)[i], pipeline, causes) && pipeline.isReadable;
        pipeline.checksum = {entry.row ? std::optional(row.manifestCrc) : std::nullopt,
                             pipeline.isReadable ? std::optional(m_manifestCrcs.of(pipeline)) : std::nullopt};
        if (causes.empty() && !list)
            causes.push_back(malformed(index, "has a malformed list of components", Code::unreadableRecord));
        if (causes.empty() && pipeline.checksum.computed != pipeline.checksum.stored)
            causes.push_back(
                malformed(index, "lists components that do not add up to its CRC", Code::unreadableRecord));
    }

    /// False if it cannot be followed.
    bool applyUse(const PipelineDetails::Use& use, Pipeline& pipeline, Causes& causes)
    {
        ComponentIndex component = use.component < m_soundByRow.size() ? m_soundByRow[use.component] : noComponent;
        if (component == noComponent && !use.emptiesSlot()) {
            component = damagedComponent(use.component, causes);
            if (component == noComponent)
                return false;
        }
        noteUse(component);
        if (use.role == PipelineDetails::attachedRole)
            pipeline.attached.push_back(component);
        else if (use.role == PipelineDetails::overridesRole)
            pipeline.overrides = component;
        else
            pipeline.components[static_cast<Slot>(use.role)] = component;
        return true;
    }

    ComponentIndex damagedComponent(ComponentIndex row, Causes& causes) const
    {
        if (row >= m_components.rows.size()) {
            if (m_file.size() < m_file.directory().components().end())
                causes.push_back(m_file.cut());
            return noComponent;
        }
        const ReadComponents::Entry& entry = m_components.rows[row];
        causes.insert(causes.end(), entry.causes.begin(), entry.causes.end());
        return entry.index;
    }

    void noteUse(ComponentIndex component)
    {
        if (component != noComponent && !m_isUsed[component].load(std::memory_order_relaxed))
            m_isUsed[component].store(true, std::memory_order_relaxed);
    }

    Cause missingBase(PipelineIndex index)
    {
        return malformed(index, "is a variant whose base is not in the archive", Code::missingBase);
    }

    /// One finding for a pipeline, however many of its variants meet it.
    Cause malformed(PipelineIndex index, std::string_view what, Code code)
    {
        const std::scoped_lock lock(m_logMutex);
        return remembered(m_malformed, index, [&] {
            return m_log.add(code, m_table.placeOfRow(index), "Pipeline {} {}.", m_table[index].name, what);
        });
    }

    const CheckedFile& m_file;
    const PipelineTable& m_table;
    const ReadComponents& m_components;
    DamageLog& m_log;
    const ManifestCrcs m_manifestCrcs;
    std::vector<ComponentIndex> m_soundByRow; // Small enough to stay in the cache, unlike m_components.
    std::vector<std::atomic<bool>> m_isUsed;
    std::atomic<bool> m_isAnyUnreadable = false;
    std::mutex m_logMutex;
    std::unordered_map<PipelineIndex, Cause> m_malformed;
};

} // namespace

Result<> decodePipelines(const CheckedFile& file, const PipelineTable& table, const ReadComponents& components,
                         DamageLog& log, Archive& holder, const PipelineSink& sink, Job& job)
{
    PipelineDecoder decoder(file, table, components, log, holder);
    const auto decode = [&, pipelines = std::vector<Pipeline>()](const Block& block) mutable {
        pipelines.resize(block.size());
        for (auto index = static_cast<PipelineIndex>(block.first); Pipeline & pipeline : pipelines)
            decoder.decode(index++, pipeline);
        sink(holder, block, pipelines);
    };
    KILN_CHECK(forEachBlock(table.size(), "Reading pipelines", job, decode));
    decoder.markLooseComponents(holder);
    return {};
}

} // namespace psokiln::psoa
