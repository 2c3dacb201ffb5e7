#include "model/combine.h"

#include "base/wording.h"

#include <algorithm>
#include <set>

namespace psokiln {
namespace {

/// Translates the indices of an appended archive.
struct Renumbering {
    std::uint32_t firstFile;
    std::vector<ComponentIndex> components;
    std::vector<PipelineIndex> pipelines;

    void component(ComponentIndex& index) const { index = index == noComponent ? index : components[index]; }
    void pipeline(PipelineIndex& index) const { index = index == noPipeline ? index : pipelines[index]; }
    void place(std::optional<Place>& place) const
    {
        if (place)
            place->file += firstFile;
    }
};

void appendComponents(Archive& archive, const Archive& other, Renumbering& to)
{
    const ComponentIndex firstNew = archive.components.size();
    for (Component component : other.components) {
        to.place(component.place);
        const bool usable = isUsable(component.status);
        to.components.push_back(usable ? archive.components.add(std::move(component))
                                       : archive.components.addUnmatched(std::move(component)));
    }
    for (ComponentIndex i = firstNew; i < archive.components.size(); ++i) {
        to.component(archive.components.edit(i).provenance);
        to.component(archive.components.edit(i).bytecode);
    }
}

/// A component that the archive had already may name another source than it did in `other`.
void keepSources(Archive& archive, PipelineIndex index, const Archive& other, const Pipeline& given,
                 const Renumbering& to)
{
    for (const Slot slot : pso::allSlots) {
        const ComponentIndex component = given.components[slot];
        if (component == noComponent || other.components[component].provenance == noComponent)
            continue;
        if (archive.components[to.components[component]].provenance !=
                to.components[other.components[component].provenance] &&
            !given.ownSource(slot))
            archive.noteSource(index, slot, other.provenance(component).value_or(Provenance()));
    }
}

void appendPipelines(Archive& archive, const Archive& other, Renumbering& to)
{
    std::vector<PipelineIndex> taken;
    std::vector<bool> isHidden(other.size());
    for (PipelineIndex i = 0; i < other.size(); ++i) {
        const Pipeline& pipeline = other[i];
        const PipelineIndex known = archive.find(pipeline.name);
        to.pipelines.push_back(known != noPipeline ? known : archive.add({.name = pipeline.name}));
        if (known == noPipeline) {
            taken.push_back(i);
        } else if (!sameComponents(archive, archive[known], other, pipeline)) {
            // Files that refer to each other are read first, wherever they stand.
            const SourceFile& knownFile = archive.files[archive[known].place.value_or(Place()).file];
            isHidden[i] = knownFile.position < other.files[0].position;
            if (!isHidden[i])
                taken.push_back(i);
            archive.findings.push_back(
                {.code = Code::duplicateKey,
                 .message = fmt::format("{} holds another pipeline named \"{}\", which the first one hides.",
                                        fileName((isHidden[i] ? other.files[0] : knownFile).path), pipeline.name),
                 .pipelines = {pipeline.name},
                 .isAcrossFiles = true});
        }
    }

    for (const PipelineIndex i : taken) {
        Pipeline pipeline = other[i];
        const std::optional<Place> replaced = archive[to.pipelines[i]].place;
        if (pipeline.isVariant() && isHidden[pipeline.base]) { // Its base is hidden, so it stands alone.
            pipeline.base = noPipeline;
            pipeline.overrides = noComponent;
        }
        for (ComponentIndex& component : pipeline.components)
            to.component(component);
        for (ComponentIndex& component : pipeline.attached)
            to.component(component);
        to.component(pipeline.overrides);
        to.pipeline(pipeline.base);
        to.place(pipeline.place);
        if (replaced) // It takes over the record, and with that the key.
            pipeline.place = replaced;
        archive.replace(to.pipelines[i], std::move(pipeline));
        keepSources(archive, to.pipelines[i], other, other[i], to);
    }
}

} // namespace

Result<> ArchiveSet::add(const Archive& other)
{
    Archive& archive = m_archive;
    if (archive.target != other.target)
        return fail(Code::wrongTarget, "Archives baked for {} and for {} cannot be opened as one.", archive.target,
                    other.target);
    Renumbering to{static_cast<std::uint32_t>(archive.files.size())};
    archive.files.insert(archive.files.end(), other.files.begin(), other.files.end());
    archive.keysByAlias.insert(other.keysByAlias.begin(), other.keysByAlias.end());
    archive.formatData.insert(other.formatData.begin(), other.formatData.end());
    std::ranges::copy_if(other.onlyInItsFormat, std::back_inserter(archive.onlyInItsFormat),
                         [&](const std::string& it) { return !std::ranges::count(archive.onlyInItsFormat, it); });
    std::ranges::copy_if(other.applications, std::back_inserter(archive.applications),
                         [&](const Application& it) { return !std::ranges::count(archive.applications, it); });
    for (const pso::DriverCache& cache : other.driverCaches) {
        if (std::ranges::none_of(archive.driverCaches, [&](const pso::DriverCache& it) {
                return it.driver == cache.driver && it.settings == cache.settings;
            }))
            archive.driverCaches.push_back(cache);
    }
    archive.cacheFiles.insert(archive.cacheFiles.end(), other.cacheFiles.begin(), other.cacheFiles.end());
    archive.knownTags.insert(archive.knownTags.end(), other.knownTags.begin(), other.knownTags.end());
    archive.unused.insert(archive.unused.end(), other.unused.begin(), other.unused.end());
    if (!archive.timeline)
        archive.timeline = other.timeline;
    else if (other.timeline)
        archive.findings.push_back(
            {.code = Code::skippedFile,
             .message = fmt::format("The frame times of {} are left out, since an archive has those of one run.",
                                    other.files.front().name())});
    appendComponents(archive, other, to);
    appendPipelines(archive, other, to);
    for (Finding finding : other.findings) {
        to.place(finding.place);
        to.component(finding.component);
        archive.findings.push_back(std::move(finding));
    }
    for (Region region : *other.regions) {
        region.place.file += to.firstFile;
        to.component(region.component);
        to.pipeline(region.pipeline);
        m_addedRegions.push_back(region);
    }
    return {};
}

Archive ArchiveSet::take()
{
    if (!m_addedRegions.empty()) {
        m_addedRegions.insert(m_addedRegions.begin(), m_archive.regions->begin(), m_archive.regions->end());
        m_archive.regions = std::make_shared<std::vector<Region>>(std::move(m_addedRegions));
    }
    return std::move(m_archive);
}

std::vector<std::string> conflictsIn(const Archive& archive)
{
    std::set<std::string> conflicts;
    for (const Finding& finding : archive.findings) {
        if (finding.code == Code::duplicateKey && finding.isAcrossFiles)
            conflicts.insert(finding.pipelines.empty() ? finding.actual : finding.pipelines.front());
    }
    return {conflicts.begin(), conflicts.end()};
}

Result<> requireSettled(const std::vector<std::string>& conflicts, Preference preference)
{
    if (conflicts.empty() || preference != Preference::neither)
        return {};
    return tl::unexpected(
        Error{.code = Code::mergeConflict,
              .message = fmt::format("Nothing was written: the files disagree about {}.", listed(conflicts, 10)),
              .affected = conflicts});
}

bool sameComponents(const Archive& a, const Pipeline& inA, const Archive& b, const Pipeline& inB)
{
    const auto same = [&](ComponentIndex left, ComponentIndex right) {
        return left == noComponent || right == noComponent ? left == right
                                                           : a.components[left].id == b.components[right].id;
    };
    return inA.kind == inB.kind && inA.api == inB.api && std::ranges::equal(inA.components, inB.components, same) &&
           std::ranges::equal(inA.attached, inB.attached, same);
}

ContentId keyOfSlots(const Archive& archive, const Pipeline& pipeline, const SlotSet& counts)
{
    std::array<ContentId, pso::slotCount + 1> ids{};
    for (std::size_t i = 0; i < pso::slotCount; ++i) {
        if (const Slot slot = pso::allSlots[i]; pipeline.components[slot] != noComponent && counts[slot])
            ids[i] = archive.components[pipeline.components[slot]].id;
    }
    ids.back() = ContentId{static_cast<std::uint64_t>(pipeline.kind)};
    ContentId key = pso::contentIdOf(ids);
    for (const ComponentIndex component : pipeline.attached)
        key = pso::contentIdOf(std::array{key, archive.components[component].id});
    return key;
}

std::uint64_t pipelineSumOf(const Archive& archive)
{
    std::uint64_t sum = 0;
    for (const Pipeline& pipeline : archive.pipelines())
        sum += archive.manifest(pipeline).crc;
    return sum;
}

Finding staleCacheFinding(const pso::DriverCache& cache)
{
    return {Code::staleCache, fmt::format("The pipelines have changed since the driver's cache was baked on {}.",
                                          cache.driver.describeGpu())};
}

std::vector<PipelineIndex> unsharedPipelines(const Archive& archive, const Archive& earlier)
{
    constexpr PipelineIndex chunkSize = ChunkedVector<Pipeline>::chunkSize;
    const PipelineIndex inBoth = std::min(archive.size(), earlier.size());
    const PipelineIndex inEither = std::max(archive.size(), earlier.size());
    std::vector<PipelineIndex> unshared;
    for (PipelineIndex first = 0; first < inEither; first += chunkSize) {
        if (first < inBoth && &archive[first] == &earlier[first])
            continue;
        for (PipelineIndex i = first; i < std::min(first + chunkSize, inEither); ++i)
            unshared.push_back(i);
    }
    return unshared;
}

void includeVariants(const Archive& archive, std::vector<bool>& marked)
{
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        for (PipelineIndex base = archive[i].base; base != noPipeline && !marked[i]; base = archive[base].base)
            marked[i] = marked[base];
    }
}

std::size_t countVariantsOf(const Archive& archive, std::span<const std::string> names)
{
    std::vector<bool> marked(archive.size());
    for (const std::string& name : names) {
        if (const PipelineIndex index = archive.find(name); index != noPipeline)
            marked[index] = true;
    }
    const auto given = std::ranges::count(marked, true);
    includeVariants(archive, marked);
    return static_cast<std::size_t>(std::ranges::count(marked, true) - given);
}

std::vector<PipelineIndex> withVariants(const Archive& archive, PipelineIndex base)
{
    std::vector<bool> marked(archive.size());
    marked[base] = true;
    includeVariants(archive, marked);
    return indexesWhere(archive.size(), [&](PipelineIndex i) { return marked[i]; });
}

std::vector<PipelineIndex> variantsNamedAfter(const Archive& archive, PipelineIndex base)
{
    return filtered(withVariants(archive, base),
                    [&](PipelineIndex i) { return archive[i].name.starts_with(archive[base].name + '/'); });
}

std::vector<PipelineIndex> relativesOf(const Archive& archive, PipelineIndex pipeline)
{
    std::vector<PipelineIndex> relatives = withVariants(archive, archive.rootOf(pipeline));
    std::ranges::stable_partition(relatives, [&](PipelineIndex i) { return !archive[i].isVariant(); });
    return relatives;
}

} // namespace psokiln
