#include <psokiln/pso/shared_archive.h>

#include <mutex>
#include <numeric>
#include <unordered_set>

namespace psokiln::pso {

struct SharedArchive::Bases {
    std::once_flag isListed;
    std::unordered_set<std::uint32_t> rows;
};

SharedArchive::SharedArchive(SharedBytes file, ArchiveView view, std::string_view target, std::string_view fileName)
    : m_file(std::move(file)),
      m_view(std::move(view)),
      m_target(target),
      m_fileName(fileName),
      m_bases(std::make_shared<Bases>())
{
}

Result<SharedArchive> SharedArchive::open(SharedBytes file, std::string_view target, std::string_view fileName)
{
    KILN_TRY(ArchiveView view, ArchiveView::open(file.view()));
    return SharedArchive(std::move(file), std::move(view), target, fileName);
}

SharedBytes SharedArchive::share(Bytes bytes, const StoredPipeline& stored) const
{
    const auto inflated =
        std::ranges::find(stored.inflated, bytes.data(), [](const SharedBytes& each) { return each.view().data(); });
    if (inflated != stored.inflated.end())
        return *inflated;
    return bytes.empty() ? SharedBytes()
                         : m_file.slice(static_cast<std::size_t>(bytes.data() - m_file.view().data()), bytes.size());
}

Result<PipelineDescription> SharedArchive::load(std::string_view name) const
{
    KILN_TRY(const std::uint32_t pipeline, m_view.find(name));
    return load(pipeline);
}

Result<PipelineDescription> SharedArchive::load(std::uint32_t pipeline) const
{
    KILN_TRY(const StoredPipeline stored, m_view.locate(pipeline));
    KILN_TRY(const auto checked, BorrowingPipeline::deserialize(stored.manifest, stored.locations, m_target));
    KILN_TRY(PipelineDescription description, checked.description());
    for (SharedBytes* blob : {&description.bindings, &description.pass})
        *blob = share(blob->view(), stored);
    for (SharedBytes& shader : description.shaders)
        shader = share(shader.view(), stored);
    return description;
}

bool SharedArchive::hasVariants(std::uint32_t pipeline) const
{
    std::call_once(m_bases->isListed, [this] {
        for (std::uint32_t each = 0; each < m_view.pipelineCount(); ++each) {
            if (const std::uint32_t root = m_view.rootOf(each).value_or(each); root != each)
                m_bases->rows.insert(root);
        }
    });
    return m_bases->rows.contains(pipeline);
}

Result<std::vector<DriverCache>> SharedArchive::driverCaches() const
{
    const auto sections = m_view.sections(layout::tags::driverCache);
    if (!sections)
        return fail(sections.error().code, "The baked driver's cache is damaged. " + sections.error().message);
    std::vector<DriverCache> caches;
    for (const Bytes section : *sections) {
        KILN_TRY(caches.emplace_back(), DriverCache::decode(share(section)));
    }
    return caches;
}

Dump SharedArchive::dump(std::string_view name, const Error& error) const
{
    const auto stored = m_view.find(name).and_then([&](std::uint32_t pipeline) { return m_view.locate(pipeline); });
    Dump dump = stored ? Dump::of(name, stored->manifest, stored->locations, m_target, error)
                       : Dump{.pipeline = std::string(name), .target = m_target, .error = error.message};
    dump.archive = m_fileName;
    return dump;
}

} // namespace psokiln::pso
