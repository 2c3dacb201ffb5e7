#include "base/parallel.h"
#include "formats/psoa/annotation_sections.h"
#include "formats/psoa/manifest_crcs.h"
#include "formats/psoa/psoa.h"
#include "formats/zlib_stream.h"

namespace psokiln::psoa {
namespace {

using namespace layout;

/// An archive as the encoder asks for it, worked through on every core.
class ModelSource final : public pso::ArchiveSource {
public:
    ModelSource(const Archive& archive, const WriteOptions& options, Job& job)
        : m_archive(archive), m_crcs(archive), m_job(job)
    {
        target = archive.target;
        pipelineCount = archive.size();
        componentCount = archive.components.size();
        if (options.compress.value_or(archive.isCompressed))
            deflate = [&archive](ComponentIndex index) {
                return storedForm(archive.components[index], Encoding::zlib);
            };

        if (const Kept* kept = archive.dataOf<Kept>(format.name))
            optionalSections = kept->unknownSections;
        std::ranges::move(encodeAnnotations(archive), std::back_inserter(optionalSections));
        for (const pso::DriverCache& cache : archive.driverCaches)
            optionalSections.push_back({std::string(tags::driverCache), SharedBytes(cache.encode())});
    }

    ListedPipeline pipeline(std::uint32_t index) const override
    {
        const Pipeline& it = m_archive[index];
        return {it.name, it.kind, it.api, &it.components, it.base, it.overrides, it.attached};
    }

    std::uint32_t manifestCrc(std::uint32_t pipeline) const override { return m_crcs.of(m_archive[pipeline]); }

    /// Damaged provenance is left out; it is no part of any pipeline.
    ListedComponent component(ComponentIndex index) const override
    {
        const Component& it = m_archive.components[index];
        return {isUsable(it.status) ? &it : nullptr, it.provenance, it.bytecode, it.isLoose};
    }

    bool forEach(std::size_t count, std::string_view step, const IndexedWork& work) const override
    {
        return forEachInParallel(count, step, m_job, [&] { return work; }).has_value();
    }

private:
    const Archive& m_archive;
    const ManifestCrcs m_crcs;
    Job& m_job;
};

} // namespace

SharedBytes storedForm(const Component& component, Encoding encoding)
{
    if (encoding == Encoding::plain)
        return component.bytes();
    if (component.decoder == pso::inflate)
        return component.stored;
    return SharedBytes(deflateToZlib(component.bytes().view(), Effort::best));
}

Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job)
{
    if (anyInParallel(archive.size(), [&](PipelineIndex each) { return !traits(archive[each].api).hasShaderCode(); }))
        return fail(Code::cannotConvert,
                    "The file only names its shaders and holds no code, so no engine could load a .psoa made from it.");
    Encoded encoded{pso::encodeArchive(ModelSource(archive, options, job))};
    if (encoded.pieces.empty())
        return Job::cancellation();
    return encoded;
}

} // namespace psokiln::psoa
