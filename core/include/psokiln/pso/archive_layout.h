#pragma once

#include <psokiln/pso/component.h>

/// The records of a .psoa file, each with its encoding. docs/psoa-format.md gives them byte by byte.
namespace psokiln::pso::layout {

inline constexpr std::string_view magic = "\x89PSO\r\n\x1a\n";
inline constexpr std::uint32_t version = 1;
inline constexpr std::uint32_t noBase = 0xffff'ffff;
inline constexpr std::size_t instructionAlignment = 256;
inline constexpr std::size_t maxTargetLength = 32;
inline constexpr std::size_t maxNameLength = 1024;
inline constexpr std::uint32_t maxSections = 1024;
inline constexpr int maxVariantDepth = 64;

/// The header and every table row end in the CRC of their other bytes.
bool isSealed(Bytes record);

struct Header {
    static constexpr std::size_t size = 64;
    std::uint32_t formatVersion = version;
    std::uint32_t sectionCount = 0;
    std::uint64_t fileSize = 0;
    std::string target;
    std::uint32_t directoryCrc = 0;

    void appendTo(Blob& out) const;
    static Header read(Bytes bytes);
};

namespace tags {
inline constexpr std::string_view pipelines = "PIPE";
inline constexpr std::string_view components = "COMP";
inline constexpr std::string_view names = "NAME";
inline constexpr std::string_view details = "LIST";
inline constexpr std::string_view fill = "FILL";
inline constexpr std::string_view data = "DATA";
inline constexpr std::string_view driverCache = "DRVC"; ///< Any number of these may follow the others.
inline constexpr std::string_view sources = "SRCS";
inline constexpr std::string_view keywords = "KEYW";
inline constexpr std::string_view usage = "USES";
inline constexpr std::string_view recording = "LIVE";
} // namespace tags

struct Section {
    static constexpr std::size_t size = 24;
    std::string tag;
    std::uint32_t crc = 0; ///< Of the whole section, unless its rows carry their own.
    std::uint64_t offset = 0;
    std::uint64_t length = 0;

    std::uint64_t end() const { return offset + length; }
    void appendTo(Blob& out) const;
    static Section read(Bytes bytes);
};

/// The header and the sections, which tile the file between the directory and its copy at the end.
struct Directory {
    Header header;
    std::vector<Section> sections; ///< The first six of `tags` in that order, then any others.

    static constexpr std::size_t knownSections = 6;
    const Section& pipelines() const { return sections[0]; }
    const Section& components() const { return sections[1]; }
    const Section& names() const { return sections[2]; }
    const Section& details() const { return sections[3]; }
    const Section& fill() const { return sections[4]; }
    const Section& data() const { return sections[5]; }

    /// Nothing if `table` fails its CRC or does not describe a file of the header's size.
    static std::optional<Directory> read(const Header& header, Bytes table);
};

struct PipelineRow {
    static constexpr std::size_t size = 32;
    std::uint64_t detailsOffset = 0; ///< From the start of the LIST section.
    std::uint32_t detailsSize = 0;
    std::uint32_t detailsCrc = 0;
    std::uint32_t base = noBase;
    std::uint32_t manifestCrc = 0;
    PipelineKind kind = PipelineKind::graphics;
    Api api = Api::d3d12;

    bool hasKnownKinds() const { return kind <= PipelineKind::rayTracing && api <= Api::vulkan; }
    void appendTo(Blob& out) const;
    static PipelineRow read(Bytes bytes);
};

/// A pipeline's name and the components that it uses. A variant lists only those that differ from its base.
struct PipelineDetails {
    /// Roles below slotCount are slots.
    static constexpr std::uint8_t overridesRole = 254;
    static constexpr std::uint8_t attachedRole = 255;

    struct Use {
        std::uint8_t role;
        ComponentIndex component; ///< noComponent where a variant empties a slot.

        bool emptiesSlot() const { return role < slotCount && component == noComponent; }
    };

    std::string name;
    std::vector<Use> uses;

    static std::size_t sizeFor(std::size_t nameSize, std::size_t useCount);
    void appendTo(Blob& out) const;
    static std::optional<PipelineDetails> read(Bytes bytes);
    /// Does what read() does, but reuses this object's memory.
    bool readFrom(Bytes bytes);
};

/// PipelineDetails in place. Engines and PSO Kiln both read lists through this, so they agree on which are valid.
class ComponentList {
public:
    /// Nothing if it is cut short, has a role that is not known, or repeats any but the attached role.
    static std::optional<ComponentList> parse(Bytes bytes);

    std::string_view name() const { return m_name; }
    std::size_t size() const { return m_uses.size() / useSize; }
    PipelineDetails::Use operator[](std::size_t index) const
    {
        PipelineDetails::Use use{m_uses[index * useSize], 0};
        std::memcpy(&use.component, &m_uses[index * useSize + 1], sizeof(use.component));
        return use;
    }

    static constexpr std::size_t useSize = 5;

private:
    std::string_view m_name;
    Bytes m_uses;
};

enum class Encoding : std::uint8_t { plain, zlib };

struct ComponentRow {
    static constexpr std::size_t size = 48;
    std::uint64_t offset = 0; ///< From the start of the DATA section.
    std::uint32_t storedSize = 0;
    std::uint32_t contentSize = 0;
    ContentId id{};
    std::uint32_t contentCrc = 0;
    std::uint32_t storedCrc = 0; ///< Covers the stored bytes and the padding after them.
    ComponentIndex provenance = noComponent;
    ComponentIndex bytecode = noComponent; ///< What machine code was compiled from, where that is kept.
    ComponentKind kind = ComponentKind::shader;
    Encoding encoding = Encoding::plain;
    std::uint8_t padding = 0;

    void appendTo(Blob& out) const;
    static ComponentRow read(Bytes bytes);
};

/// One bucket of the name index. A full bucket spills into the next.
struct NameBucket {
    static constexpr std::size_t size = 64;
    static constexpr std::size_t capacity = 7;

    struct Entry {
        std::uint32_t hash;
        std::uint32_t pipeline;
    };

    std::uint32_t count = 0;
    std::array<Entry, capacity> entries{};

    /// Four names to a bucket of seven, so that few buckets spill.
    static std::size_t countFor(std::size_t names) { return names / 4 + 1; }

    std::span<const Entry> used() const { return std::span(entries).first(std::min<std::size_t>(count, capacity)); }
    void appendTo(Blob& out) const;
    static NameBucket read(Bytes bytes);
};

std::uint32_t nameHash(std::string_view name);

/// The whole NAME section, for pipelines with these names in this order.
Blob buildNameIndex(std::span<const std::string_view> names);

} // namespace psokiln::pso::layout
