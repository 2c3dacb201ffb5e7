#pragma once

#include "formats/format.h"
#include "formats/foz/record.h"

/// Valve's Fossilize archive of Vulkan pipelines.
namespace psokiln::foz {

extern const Format format;

/// What Archive::formatData points to for this format: every record, so that a rebake can copy them as they are.
struct Kept {
    std::vector<Record> records;
    HashIndex firstByName;

    std::unordered_map<ContentId, Key> keyById; ///< For shaders, layouts and passes.
    std::uint8_t version = currentVersion;

    const Record* find(const Name& name) const
    {
        const auto found =
            firstByName.find(Name::Hash()(name), [&](std::uint32_t i) { return records[i].name() == name; });
        return found == HashIndex::none ? nullptr : &records[found];
    }

    /// Tries the record after `previous` first, which spares a look-up where the order is known.
    const Record* findAfter(const Record* previous, const Name& name) const
    {
        const Record* next = previous && previous != &records.back() ? previous + 1 : nullptr;
        return next && next->name() == name && !next->isShadowed ? next : find(name);
    }
    const Record* targetOf(const Record& link) const { return findAfter(&link, link.link()->target); }

    std::size_t indexOf(const Record& record) const { return static_cast<std::size_t>(&record - records.data()); }

    /// Empty for an archive that did not come from this format.
    static const Kept& of(const Archive& archive);
};

Result<Archive> read(ReadRequest request, Job& job);
Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job);
} // namespace psokiln::foz
