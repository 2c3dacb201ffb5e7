#pragma once

#include <psokiln/pso/checksum.h>
#include <psokiln/pso/error.h>

namespace psokiln::pso {

/// The target whose instructions are DXBC, DXIL or SPIR-V as given.
inline constexpr std::string_view bytecodeTarget = "bytecode";

/// What one slot must hold. A size of 0 means nothing.
struct SlotRecord {
    std::uint32_t size = 0;
    std::uint32_t crc = 0;
    ContentId id{};

    bool operator==(const SlotRecord&) const = default;
};

/// Says which components make up a serialized pipeline, and proves itself with a CRC.
struct Manifest {
    PipelineKind kind = PipelineKind::graphics;
    Api api = Api::d3d12;
    std::string target;
    PerSlot<SlotRecord> records{};
    std::uint32_t crc = 0; ///< The pipeline's CRC: over all of the above.

    std::uint32_t computeCrc() const;

    Blob encode() const;

    /// Fails on any bytes that encode() did not produce.
    [[nodiscard]] static Result<Manifest> decode(Bytes bytes);

    bool operator==(const Manifest&) const = default;
};

} // namespace psokiln::pso
