#pragma once

#include "formats/format.h"
#include "formats/foz/record.h"

/// Valve's Fossilize archive of Vulkan pipelines.
namespace psokiln::foz {

extern const Format format;

/// What Archive::kept points to for this format: every record, so that a rebake can copy them as they are.
struct Kept {
    std::vector<Record> records;
    ByName<std::size_t> firstByName;
    ByName<std::vector<Name>> needs;            ///< The records that each one refers to.
    std::unordered_map<ContentId, Key> keyById; ///< For shaders, layouts and passes.
    std::uint8_t version = currentVersion;

    const Record* find(const Name& name) const
    {
        const auto found = firstByName.find(name);
        return found == firstByName.end() ? nullptr : &records[found->second];
    }

    /// Empty for an archive that did not come from this format.
    static const Kept& of(const Archive& archive);
};

ContentId fingerprint(const Archive& archive, const Pipeline& pipeline);

/// The libraries that a pipeline is linked from, as far as the archive has them.
std::vector<PipelineIndex> librariesOf(const Archive& archive, const Pipeline& pipeline);

Result<Archive> read(std::vector<SourceFile> files, Job& job);
Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job);

} // namespace psokiln::foz
