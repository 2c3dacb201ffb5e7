#pragma once

#include "formats/psoa/checked_file.h"
#include "formats/psoa/name_index.h"

namespace psokiln::psoa {

/// The rows, lists and names of a file's pipelines, checked against their CRCs and corrected where those prove it.
class PipelineTable {
public:
    struct Entry {
        std::optional<layout::PipelineRow> row;
        Bytes list; ///< Empty if it is lost.
        std::string_view name;
        std::span<const Cause> causes;
    };

    PipelineTable(CheckedFile& file, DamageLog& log);

    /// Checks blocks of rows on every core, and diagnoses those that fail.
    Result<> check(Job& job);

    /// Less than the directory says if the file is cut.
    PipelineIndex size() const { return m_size; }
    Entry operator[](PipelineIndex index) const;
    Place placeOfRow(std::size_t index) const;
    void addRegions(std::vector<Region>& regions) const;

private:
    /// An Entry of a block that failed.
    struct Diagnosed {
        std::optional<layout::PipelineRow> row;
        SharedBytes list;
        std::optional<std::string> name; ///< None if it is lost, or an earlier pipeline has it.
        std::string placeholder;         ///< What it is called then.
        Causes causes;
    };

    layout::PipelineRow rowAt(std::size_t index) const;
    Place placeOfList(const layout::PipelineRow& row) const;
    Bytes listOf(const layout::PipelineRow& row) const;
    bool isPlausible(const layout::PipelineRow& row, std::uint64_t listsUsed) const;
    std::vector<std::uint64_t> listBounds() const;
    std::optional<NameSum> checkBlock(const Block& block, std::uint64_t listsStart, std::uint64_t listsEnd) const;

    Diagnosed diagnose(PipelineIndex index, std::uint64_t& listsUsed);
    Diagnosed& diagnosisOf(PipelineIndex index);
    bool isIndexed(std::string_view name, PipelineIndex pipeline) const;
    std::optional<std::string> salvageName(const Diagnosed& entry, PipelineIndex index, std::uint64_t& listsUsed) const;
    void diagnoseNames();
    void diagnoseNameIndex(std::span<const std::string_view> names);

    CheckedFile& m_file;
    DamageLog& m_log;
    Bytes m_rows;  // As many of the rows as the file holds.
    Bytes m_lists; // The same.
    PipelineIndex m_size;
    std::vector<std::vector<Diagnosed>> m_diagnosed; // By block. Empty for a sound one.
};

} // namespace psokiln::psoa
