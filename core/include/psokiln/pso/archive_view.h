#pragma once

#include <psokiln/pso/archive_layout.h>
#include <psokiln/pso/pipeline.h>

namespace psokiln::pso {

/// What deserializing one pipeline of an archive needs. Its components are not checked yet.
struct StoredPipeline {
    Manifest manifest;
    ComponentLocations locations{};    ///< In the archive's memory, or in `inflated`.
    std::vector<SharedBytes> inflated; ///< Empty unless the archive is compressed. Must outlive the pipeline.
};

/// A .psoa used in place. Opening reads the header and the directory; a lookup reads and checks only the
/// rows that it needs. The caller's memory must outlive the view. Safe to use from several threads.
class ArchiveView {
public:
    [[nodiscard]] static Result<ArchiveView> open(Bytes file);

    const std::string& target() const { return m_directory.header.target; }
    std::uint32_t pipelineCount() const;

    [[nodiscard]] Result<std::uint32_t> find(std::string_view name) const;
    [[nodiscard]] Result<std::string> nameOf(std::uint32_t pipeline) const;

    /// For a loading screen: the most used first, and those with equal counts or none in the archive's order.
    [[nodiscard]] Result<std::vector<std::string>> namesInOrderOfUse() const;
    /// A variant comes with its base's components filled in.
    [[nodiscard]] Result<StoredPipeline> locate(std::uint32_t pipeline) const;
    /// The full pipeline that a variant goes back to. For a full pipeline, itself.
    [[nodiscard]] Result<std::uint32_t> rootOf(std::uint32_t pipeline) const;

    /// The optional sections with this tag, each checked against its CRC.
    [[nodiscard]] Result<std::vector<Bytes>> sections(std::string_view tag) const;

private:
    struct Listed {
        layout::PipelineRow row;
        layout::PipelineDetails details;
    };

    ArchiveView(Bytes file, layout::Directory directory) : m_file(file), m_directory(std::move(directory)) {}

    [[nodiscard]] Result<Bytes> slice(const layout::Section& section, std::uint64_t offset, std::uint64_t size) const;
    template <typename Row> Result<Row> readRow(const layout::Section& table, std::uint64_t index) const;
    [[nodiscard]] Result<Listed> readPipeline(std::uint32_t pipeline) const;
    [[nodiscard]] Result<> place(StoredPipeline& stored, Slot slot, ComponentIndex component) const;

    Bytes m_file;
    layout::Directory m_directory;
};

} // namespace psokiln::pso
