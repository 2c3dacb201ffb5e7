#pragma once

#include "formats/allowance.h"
#include "formats/foz/record.h"

#include <simdjson.h>

namespace psokiln::foz {

inline constexpr std::size_t maxJsonDepth = 64;
inline constexpr std::size_t maxJsonSize = 16U << 20; ///< Parsed, it may take thirty times as much.
inline constexpr Allowance::Limit expansionLimit{.mebibytes = 16, .timesFileSize = 16};

/// What a payload says that it is, which makes it a check on its frame.
struct Identity {
    Tag tag = Tag::application;
    std::optional<Key> key; ///< Applications and links do not repeat theirs.
    std::optional<Link> link;
    std::uint32_t encoding = Frame::plain;
    std::uint32_t size = 0;

    /// The name that it gives itself, as far as it does, under a frame whose digits spell `writtenKey`.
    std::optional<Name> nameUnder(const Frame& frame, std::optional<Key> writtenKey) const;
};

struct Payload : Identity {
    std::string_view collection;
    simdjson::dom::object body;
    Bytes binary; ///< What follows the JSON.
};

/// Inflates and parses payloads, reusing its buffers: a Payload is valid until the next call.
class PayloadReader {
public:
    /// Whoever is first to read a record gives an `allowance`, which pays for inflating beyond the usual ratio.
    explicit PayloadReader(Allowance* allowance = nullptr);

    /// Works out the encoding and the size for itself, in case the frame has them wrong.
    std::optional<Payload> read(Bytes stored, std::uint32_t likelySize);

    /// The two steps of read(). The first gives nothing if it fails.
    Bytes inflate(Bytes stored, std::uint32_t likelySize);
    std::optional<Payload> parse(Bytes decoded);

    static std::uint32_t encodingOf(Bytes stored);

private:
    Allowance* m_allowance;
    simdjson::dom::parser m_parser;
    Blob m_inflated;
};

std::optional<Key> keyIn(simdjson::simdjson_result<simdjson::dom::element> element);

/// The SPIR-V of a module's payload. Empty if it is malformed.
Blob moduleCode(const Payload& payload);

ModuleContent moduleContent(const Payload& payload);

/// The pso::Decoder for the stored bytes of a module record.
Blob decodeModule(Bytes stored, std::uint32_t size);

/// The key that Fossilize gives this SPIR-V.
Key moduleKey(Bytes spirv);
Blob encodeModulePayload(Key key, Bytes spirv);

} // namespace psokiln::foz
