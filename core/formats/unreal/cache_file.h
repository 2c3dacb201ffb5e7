#pragma once

#include "formats/unreal/record.h"
#include "integrity/damage_log.h"

/// The container of a .upipelinecache: a header, the records, and a table of contents.
namespace psokiln::unreal {

inline constexpr std::string_view cacheMagic = "HCACEPIP";

using Guid = std::array<std::uint8_t, 16>;

struct Header {
    static constexpr std::size_t size = 49;

    std::uint32_t version = 0;
    std::uint32_t gameVersion = 0;
    std::uint8_t platform = 0;
    Guid guid{};
    std::uint64_t lastCleanUp = 0;
    std::uint32_t sortOrder = 0; ///< From the table. 0 is none.

    Layout layout;

    /// Empty for a number that is not known.
    std::string_view platformName() const { return platform == 49 ? "PCD3D_SM6" : ""; }
    std::string describePlatform() const;
};

/// What the table says about a record. It starts as the engine leaves an entry of a user's cache.
struct Usage {
    Guid guid{};
    std::uint64_t firstFrame = UINT64_MAX, lastFrame = UINT64_MAX;
    std::uint64_t creates = 0, binds = 0;
    std::uint64_t mask = UINT64_MAX;
    std::uint16_t flags = 0;
    std::uint64_t lastUsed = 0; ///< In Unix seconds.

    /// For one pipeline in two recordings.
    void add(const Usage& other);
};

struct Entry {
    Key key = 0;
    Place record;
    std::optional<Usage> usage;             ///< None if the record was found without the table.
    std::optional<DamageLog::Cause> damage; ///< Why its record cannot be trusted.
    bool hasRightKey = false;
};

struct CacheFile {
    Header header;
    std::vector<Entry> entries; ///< In the order of the table.
    std::uint64_t tableOffset = 0;
    std::uint64_t unusedBytes = 0; ///< Between the records of a sound table.
};

/// Gives every record that can be found, with or without the table. Fails on a version that it cannot account for.
Result<CacheFile> scanCache(const SourceFile& source, std::uint32_t file, DamageLog& log, Job& job);

struct NewEntry {
    Key key;
    SharedBytes record;
    Usage usage;
    std::pair<std::uint32_t, std::uint64_t> position; ///< Records are written in this order, the table in the list's.
};
std::vector<SharedBytes> encodeCache(const Header& header, std::span<const NewEntry> entries);

} // namespace psokiln::unreal
