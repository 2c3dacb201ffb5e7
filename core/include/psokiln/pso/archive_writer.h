#pragma once

#include <psokiln/pso/pipeline.h>

#include <filesystem>

namespace psokiln::pso {

/// Serializes pipelines into a .psoa, in the order in which they come. Equal components are stored once.
/// Safe to use from several threads.
class ArchiveWriter {
public:
    /// Every pipeline must have been created for this target.
    explicit ArchiveWriter(std::string_view target = bytecodeTarget);
    ArchiveWriter(ArchiveWriter&&) noexcept;
    ArchiveWriter& operator=(ArchiveWriter&&) noexcept;
    ~ArchiveWriter();

    /// Adding the same pipeline again adds only its new tags. Another one under that name is an error.
    [[nodiscard]] Result<> add(const NamedPipeline& named);
    /// Adds to the number of times that a pipeline was used, which ArchiveView::namesInOrderOfUse() goes by.
    [[nodiscard]] Result<> countUses(std::string_view name, std::uint64_t count = 1);

    /// The file's bytes, for an engine's own package.
    Blob encode() const;
    /// Through a temporary file, so that no reader meets half of it.
    [[nodiscard]] Result<> save(const std::filesystem::path& path) const;

private:
    class Contents;
    std::unique_ptr<Contents> m_contents;
};

} // namespace psokiln::pso
