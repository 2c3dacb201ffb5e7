#include "formats/unreal/record.h"

#include "base/lists.h"

namespace psokiln::unreal {
namespace {

constexpr Layout layouts[] = {
    {.version = 25, .hasLineAntialiasing = true},
    {.version = 28, .tailSize = 1},
    {.version = 31, .hashSize = 8, .hasSecondWord = true, .tailSize = 3},
    {}, // Reported for 27, of which there is no sample.
};

void forEachOfElement(auto& it, const auto& visit)
{
    visit(it.stream, it.offset, it.type, it.attribute, it.stride, it.isPerInstance);
}

/// Visits the members of the state in the order that the file has them.
void forEachOfState(auto& it, const Layout& layout, const auto& visit)
{
    for (auto& blend : it.blends)
        visit(blend.op, blend.source, blend.destination, blend.alphaOp, blend.alphaSource, blend.alphaDestination,
              blend.writeMask);
    visit(it.isIndependent, it.alphaToCoverage, it.depthBias, it.slopeBias, it.fill, it.cull, it.clamps, it.allowsMsaa);
    if (layout.hasLineAntialiasing)
        visit(it.antialiasesLines);
    visit(it.writesDepth, it.depthTest);
    for (auto& face : it.faces)
        visit(face.isEnabled, face.test, face.fail, face.depthFail, face.pass);
    visit(it.readMask, it.writeMask);
    for (auto& target : it.targets)
        visit(target.format, target.flags, target.load, target.store);
    visit(it.targetCount, it.samples, it.primitive, it.depthFormat, it.depthFlags);
    for (auto& action : it.depthActions)
        visit(action);
    visit(it.subpassHint, it.subpassIndex, it.views, it.hasDensityMap);
    for (auto& flag : std::span(it.tail).first(layout.tailSize))
        visit(flag);
}

Key graphicsKey(const Record& record, const Layout& layout)
{
    std::array<std::uint8_t, 1024> message; // More than the longest.
    pso::ByteWriter out{std::span<std::uint8_t>(message)};
    const auto whole = [&](auto... values) { (out.write(values), ...); };
    const auto lowBytes = [&](auto... values) { (out.u8(static_cast<std::uint8_t>(values)), ...); };
    const GraphicsState& it = record.state;

    whole(it.targetCount, it.samples, it.primitive);
    out.bytes(record.hashes);
    lowBytes(it.depthFormat);
    whole(it.depthFlags);
    out.bytes(it.depthActions);
    lowBytes(it.isIndependent, it.alphaToCoverage);
    for (const GraphicsState::Blend& blend : it.blends)
        whole(blend.op, blend.source, blend.destination, blend.writeMask, blend.alphaOp, blend.alphaSource,
              blend.alphaDestination);
    for (const GraphicsState::Target& target : it.targets)
        lowBytes(target.format);
    for (const GraphicsState::Target& target : it.targets)
        whole(target.flags);
    lowBytes(it.subpassHint, it.subpassIndex, it.views, it.hasDensityMap);
    std::ranges::for_each(std::span(it.tail).first(layout.tailSize), lowBytes);
    for (const VertexElement& element : record.elements)
        forEachOfElement(element, whole);
    whole(it.depthBias, it.slopeBias);
    lowBytes(it.fill, it.cull, it.allowsMsaa);
    if (layout.hasLineAntialiasing)
        lowBytes(it.antialiasesLines);
    lowBytes(it.writesDepth, it.depthTest);
    for (const GraphicsState::StencilFace& face : it.faces)
        lowBytes(face.isEnabled, face.test, face.fail, face.depthFail, face.pass);
    whole(it.readMask, it.writeMask);
    return pso::crc32(Bytes(message).first(message.size() - out.remaining()), static_cast<Key>(record.type));
}

} // namespace

std::optional<Layout> Layout::ofVersion(std::uint32_t version)
{
    const Layout* known = findIn(layouts, version, &Layout::version);
    return known && version != 0 ? std::optional(*known) : std::nullopt;
}

std::span<const Layout> Layout::all()
{
    return layouts;
}

bool isZero(Bytes hash)
{
    return std::ranges::all_of(hash, [](std::uint8_t byte) { return byte == 0; });
}

std::optional<Record> Record::read(pso::ByteReader& in, const Layout& layout)
{
    const auto take = [&]<typename... T>(T&... values) { ((values = in.read<T>()), ...); };
    const std::uint32_t type = in.u32();
    if (type > static_cast<std::uint32_t>(Type::rayTracing))
        return std::nullopt;
    Record record{static_cast<Type>(type), layout.hasSecondWord ? in.u32() : 0};
    record.hashes = in.take(layout.hashSize * (record.type == Type::graphics ? graphicsStages.size() : 1));
    if (record.type == Type::graphics) {
        const std::uint32_t count = in.u32();
        if (count > pso::maxVertexInputs)
            return std::nullopt;
        record.elements.resize(count);
        for (VertexElement& element : record.elements)
            forEachOfElement(element, take);
        forEachOfState(record.state, layout, take);
    } else if (record.type == Type::rayTracing) {
        std::apply(take, record.ray);
    }
    return in.ok() ? std::optional(std::move(record)) : std::nullopt;
}

Blob Record::encode(const Layout& layout) const
{
    Blob bytes;
    pso::ByteWriter out(bytes);
    const auto put = [&](auto... values) { (out.write(values), ...); };
    out.u32(static_cast<std::uint32_t>(type));
    if (layout.hasSecondWord)
        out.u32(secondWord);
    out.bytes(hashes);
    if (type == Type::graphics) {
        out.u32(static_cast<std::uint32_t>(elements.size()));
        for (const VertexElement& element : elements)
            forEachOfElement(element, put);
        forEachOfState(state, layout, put);
    } else if (type == Type::rayTracing) {
        std::apply(put, ray);
    }
    return bytes;
}

Key Record::key(const Layout& layout) const
{
    if (type == Type::graphics)
        return graphicsKey(*this, layout);
    return pso::ByteReader(hashes).u32() ^ static_cast<Key>(type) ^ ray[0] ^ ray[1] ^ ray[2];
}

Blob Record::usedHashes(const Layout& layout) const
{
    Blob used;
    for (pso::ByteReader in(hashes); in.remaining() > 0;) {
        if (const Bytes hash = in.take(layout.hashSize); !isZero(hash))
            pso::ByteWriter(used).bytes(hash);
    }
    return used;
}

bool Record::isPlausible(const Layout& layout) const
{
    constexpr std::uint32_t mostSamples = 64;
    const GraphicsState& it = state;
    const std::uint32_t switches = it.isIndependent | it.alphaToCoverage | it.allowsMsaa | it.antialiasesLines |
                                   it.writesDepth | it.faces[0].isEnabled | it.faces[1].isEnabled | it.hasDensityMap |
                                   it.tail[0] | it.tail[1] | it.tail[2] | ray[2];
    // A hash is random, so it has no word of zeros. Nor is any state all zeros, which would draw points.
    const Blob used = usedHashes(layout);
    return !used.empty() && std::ranges::search_n(used, 4, 0).empty() && switches <= 1 &&
           it.targetCount <= pso::maxTargets && it.samples <= mostSamples && (it.isIndependent || it.fill);
}

bool Record::hasUnprovenKey() const
{
    const auto hasActions = [](const GraphicsState::Target& target) { return target.load || target.store; };
    return state.alphaToCoverage || state.depthBias || state.slopeBias || state.clamps || state.antialiasesLines ||
           state.subpassHint || state.subpassIndex || state.views || state.hasDensityMap || state.tail[1] ||
           std::ranges::any_of(state.targets, hasActions);
}

} // namespace psokiln::unreal
