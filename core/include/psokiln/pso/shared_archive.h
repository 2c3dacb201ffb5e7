#pragma once

#include <psokiln/pso/archive_view.h>
#include <psokiln/pso/driver_cache.h>
#include <psokiln/pso/dump.h>

namespace psokiln::pso {

/// A .psoa that shares the ownership of its memory with all that is loaded from it, so nothing has to outlive anything.
/// Copies are cheap. Safe to use from several threads.
class SharedArchive {
public:
    /// `target` is what the engine runs on. `fileName` only goes into dumps, so that PSO Kiln can find the archive.
    [[nodiscard]] static Result<SharedArchive> open(SharedBytes file, std::string_view target,
                                                    std::string_view fileName = {});

    const ArchiveView& view() const { return m_view; }

    /// Deserializes a pipeline. Its shaders stay where they are in the file, unless they are compressed.
    [[nodiscard]] Result<PipelineDescription> load(std::string_view name) const;
    [[nodiscard]] Result<PipelineDescription> load(std::uint32_t pipeline) const;

    /// True for a full pipeline that variants go back to. The first call reads every pipeline's row.
    bool hasVariants(std::uint32_t pipeline) const;

    /// Those that were baked in, each checked against its CRC.
    [[nodiscard]] Result<std::vector<DriverCache>> driverCaches() const;

    /// For any error in loading the pipeline, or in creating it on a GPU.
    Dump dump(std::string_view name, const Error& error) const;

private:
    struct Bases;

    SharedArchive(SharedBytes file, ArchiveView view, std::string_view target, std::string_view fileName);

    SharedBytes share(Bytes bytes, const StoredPipeline& stored = {}) const;

    SharedBytes m_file;
    ArchiveView m_view;
    std::string m_target;
    std::string m_fileName;
    std::shared_ptr<Bases> m_bases;
};

} // namespace psokiln::pso
