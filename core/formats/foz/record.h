#pragma once

#include "integrity/damage_log.h"

#include <QVarLengthArray>

#include <variant>

/// Fossilize's container: a header, then records back to back, each a frame and a payload.
namespace psokiln::foz {

inline constexpr std::string_view magic{"\x81"
                                        "FOSSILIZEDB\0\0\0",
                                        15};
inline constexpr std::size_t headerSize = 16;
inline constexpr std::uint8_t oldestVersion = 5;
inline constexpr std::uint8_t currentVersion = 6;

// NOLINTNEXTLINE(performance-enum-size): unknown tags are kept, and take 32 bits
enum class Tag : std::uint32_t {
    application,
    sampler,
    setLayout,
    pipelineLayout,
    module,
    renderPass,
    graphics,
    compute,
    link,
    rayTracing
};

constexpr bool isKnown(Tag tag)
{
    return tag <= Tag::rayTracing;
}
constexpr bool isPipeline(Tag tag)
{
    return tag == Tag::graphics || tag == Tag::compute || tag == Tag::rayTracing;
}

constexpr PipelineKind kindOf(Tag pipeline)
{
    return pipeline == Tag::graphics  ? PipelineKind::graphics
           : pipeline == Tag::compute ? PipelineKind::compute
                                      : PipelineKind::rayTracing;
}

constexpr Tag tagOf(PipelineKind kind)
{
    return kind == PipelineKind::graphics  ? Tag::graphics
           : kind == PipelineKind::compute ? Tag::compute
                                           : Tag::rayTracing;
}

/// The member of a payload that holds its object. A render pass may also be in "renderPasses2".
std::string_view collectionOf(Tag tag);
std::string_view label(Tag tag);

using Key = std::uint64_t;

std::string keyText(Key key);
bool isKeyText(std::string_view text, Key key);
std::optional<Key> parseKey(std::string_view text);

struct Name {
    Tag tag = Tag::application;
    Key key = 0;

    std::string describe() const; ///< "pipeline 435f6037afe129bd".
    bool operator==(const Name&) const = default;

    struct Hash {
        std::size_t operator()(const Name& name) const { return name.key + static_cast<std::size_t>(name.tag); }
    };
};

template <typename T> using ByName = std::unordered_map<Name, T, Name::Hash>;

/// Only the payload is under the CRC. The frame has no protection.
struct Frame {
    static constexpr std::size_t size = 56;
    static constexpr std::size_t nameSize = 40;
    static constexpr std::size_t crcOffset = 48;
    static constexpr std::uint32_t plain = 1;
    static constexpr std::uint32_t deflated = 2;

    std::optional<Name> name; ///< None unless its forty characters are as Fossilize writes them.
    std::uint32_t storedSize = 0;
    std::uint32_t encoding = 0;
    std::uint32_t crc = 0; ///< 0 means that there is none.
    std::uint32_t decodedSize = 0;

    bool isPlausible() const { return name && (encoding == plain || encoding == deflated); }
    static Frame read(Bytes file, std::uint64_t offset);
    Blob encode() const;
    bool operator==(const Frame&) const = default;
};

/// What follows the frame of a record, whatever length that frame gives.
inline Bytes payloadAt(Bytes file, const Place& record)
{
    return file.subspan(record.offset + Frame::size, record.size - Frame::size);
}

/// The offset of the first plausible frame at or after `from`, or the file's size.
std::uint64_t findFrame(Bytes file, std::uint64_t from);

/// One record's reference to another.
struct Reference {
    Key key = 0;
    Tag tag = Tag::application;
    std::optional<Stage> stage; ///< A module's stage, unless it fits no slot.
    bool isBase = false;        ///< The pipeline that a derivative names. Any other is a library.

    Name name() const { return {tag, key}; }
};

/// What a component needs to know of a module's SPIR-V. Its size is 0 if the record holds no code.
struct ModuleContent {
    ContentId id{};
    std::uint32_t crc = 0;
    std::uint32_t size = 0;
    bool isSpirv = false;
};

/// All that a pipeline's record says apart from its references. Records that say the same share one.
struct SharedState {
    struct Group {
        Slot slot;
        pso::Component encoded;
    };

    std::vector<std::shared_ptr<const Group>> groups; ///< Those that are not empty, in the order of their slots.
    std::uint32_t libraryParts = 0;
    std::string bakedName;
};

/// What a payload holds.
struct Content {
    /// A link has its application, and then what it announces. Any other record has all that it needs.
    QVarLengthArray<Reference, 4> references;
    std::variant<std::monostate, ModuleContent, std::shared_ptr<const SharedState>> body;

    /// Null unless it is a well-formed pipeline.
    const SharedState* state() const
    {
        const auto* shared = std::get_if<std::shared_ptr<const SharedState>>(&body);
        return shared ? shared->get() : nullptr;
    }
};

/// Says that an application uses a record.
struct Link {
    Key application;
    Name target;
};

struct Record {
    Frame frame; ///< It includes any corrections that were proved.
    Place place; ///< Frame and payload. Its size is 0 for a record known only from a link to it.
    Status status = Status::good;
    bool hasMendedFrame = false;
    bool isShadowed = false; ///< An earlier record has its name.
    bool isRepeat = false;   ///< Shadowed by a record of another file.
    std::optional<std::uint32_t> computedCrc;
    std::optional<DamageLog::Cause> cause; ///< Why it is damaged.
    ContentId fingerprint{};               ///< Of a pipeline's components, which tells a rebake whether it changed.
    Content content;

    std::optional<Link> link() const
    {
        const auto& both = content.references;
        return name().tag == Tag::link && !both.empty() ? std::optional(Link{both[0].key, both[1].name()})
                                                        : std::nullopt;
    }
    std::span<const Reference> needs() const
    {
        return name().tag == Tag::link ? std::span<const Reference>() : std::span(content.references);
    }
    const Name& name() const { return *frame.name; }
    SharedBytes stored(std::span<const SourceFile> files) const;
};

/// A whole new record, compressed and with a CRC as the capture layer writes them.
Blob encodeRecord(const Name& name, Bytes payload);

/// Fossilize's FNV-1 over 32-bit words.
Key hashWords(std::span<const std::uint32_t> words);
Key linkKey(Key application, const Name& target);

} // namespace psokiln::foz
