#pragma once

#include "model/vocabulary.h"

/// One pipeline as an Unreal cache stores it. docs/unreal.md says what is proven of this layout, and what is inferred.
namespace psokiln::unreal {

using Key = std::uint32_t;

/// What differs between the versions of the format.
struct Layout {
    std::uint32_t version = 0; ///< 0 if no sample confirms one.
    std::uint32_t hashSize = 20;
    bool hasLineAntialiasing = false;
    bool hasSecondWord = false; ///< After a record's type. It is not in the key.
    std::uint32_t tailSize = 0; ///< How many switches end the graphics state.

    static std::optional<Layout> ofVersion(std::uint32_t version);
    /// Lists the layouts to try on a version that is not known.
    static std::span<const Layout> all();
};

struct VertexElement {
    std::uint8_t stream = 0, offset = 0, type = 0, attribute = 0;
    std::uint16_t stride = 0, isPerInstance = 0;
};

/// Enumerations have Unreal's numbers, and a switch is a whole word. It starts as opaque, with no tests.
struct GraphicsState {
    struct Blend {
        std::uint8_t op = 0, source = 1, destination = 0;
        std::uint8_t alphaOp = 0, alphaSource = 1, alphaDestination = 0;
        std::uint8_t writeMask = 15;
        bool operator==(const Blend&) const = default;
    };
    struct StencilFace {
        std::uint32_t isEnabled = 0;
        std::uint8_t test = 7, fail = 0, depthFail = 0, pass = 0;
        bool operator==(const StencilFace&) const = default;
    };
    struct Target {
        std::uint32_t format = 0;
        std::uint64_t flags = 0;
        std::uint8_t load = 0, store = 0;
    };

    std::array<Blend, pso::maxTargets> blends{};
    std::uint32_t isIndependent = 1, alphaToCoverage = 0;
    std::uint32_t depthBias = 0, slopeBias = 0; ///< The bits of floats.
    std::uint8_t fill = 2, cull = 0, clamps = 0;
    std::uint32_t allowsMsaa = 1, antialiasesLines = 0;
    std::uint32_t writesDepth = 0;
    std::uint8_t depthTest = 7;
    std::array<StencilFace, 2> faces{};
    std::uint8_t readMask = 255, writeMask = 255;
    std::array<Target, pso::maxTargets> targets{};
    std::uint32_t targetCount = 0, samples = 1, primitive = 0;
    std::uint32_t depthFormat = 0;
    std::uint64_t depthFlags = 0;
    std::array<std::uint8_t, 4> depthActions{}; ///< Depth load, stencil load, depth store, stencil store.
    std::uint8_t subpassHint = 0, subpassIndex = 0, views = 0;
    std::uint32_t hasDensityMap = 0;
    std::array<std::uint32_t, 3> tail{};
};

struct Record {
    enum class Type : std::uint8_t { compute, graphics, rayTracing };
    static constexpr std::array graphicsStages{Stage::vs, Stage::ps, Stage::gs, Stage::ms, Stage::as};

    Type type = Type::graphics;
    std::uint32_t secondWord = 0;
    Bytes hashes; ///< One, or one for each of the graphics stages, with zeros for those that are unused.
    std::vector<VertexElement> elements;
    GraphicsState state;
    std::array<std::uint32_t, 3> ray{}; ///< Payload size, stage, and whether hit groups are indexed.

    /// Nothing if the bytes end first, or its type or its count of elements is impossible.
    static std::optional<Record> read(pso::ByteReader& in, const Layout& layout);
    Blob encode(const Layout& layout) const;

    /// The number in the table of contents, and in the engine's log.
    Key key(const Layout& layout) const;
    /// The hashes that are not zero, back to back, as the table repeats them.
    Blob usedHashes(const Layout& layout) const;
    /// True if it has a shader, and its switches and counts are in range. For finding records without a table.
    bool isPlausible(const Layout& layout) const;
    /// True if it sets a field that is zero in every file that the key was worked out from.
    bool hasUnprovenKey() const;
};

bool isZero(Bytes hash);

} // namespace psokiln::unreal
