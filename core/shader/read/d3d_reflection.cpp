#include "shader/read/d3d_container.h"
#include "shader/read/reflection.h"

#include <map>

namespace psokiln {
namespace {

using pso::ByteReader;
using pso::containerPart;

constexpr std::uint32_t geometryKind = 2;
constexpr std::uint32_t hullKind = 3;
constexpr std::uint32_t domainKind = 4;
constexpr std::uint32_t meshKind = 13;

std::uint32_t wordAt(Bytes bytes, std::uint64_t index)
{
    return ByteReader(bytes, 4 * index).u32();
}

enum class Direction : std::uint8_t { in, out };

/// Reads the first of these parts that the container has.
std::vector<Signal> readSignature(Bytes container, std::initializer_list<std::string_view> tags, Direction direction)
{
    constexpr std::size_t longestName = 256;
    std::vector<Signal> signals;
    for (const std::string_view tag : tags) {
        const Bytes part = containerPart(container, tag);
        ByteReader in(part, wordAt(part, 1));
        for (std::uint32_t count = wordAt(part, 0); count > 0 && in.remaining() > 0; --count) {
            const std::uint32_t stream = tag.ends_with('N') || tag == "PCSG" ? 0 : in.u32();
            ByteReader names(part, in.u32());
            const std::string_view name = pso::asText(names.take(std::min(names.remaining(), longestName)));
            Signal signal{std::string(name.substr(0, name.find('\0'))), in.u32()};
            signal.isSystemValue = in.u32() != 0;
            const std::uint32_t type =
                in.u32(); // The types count from 1: unsigned, signed and float of 32 bits, then of 16, then of 64.
            signal.type = type == 0 ? NumberType::real : static_cast<NumberType>(type % 3);
            signal.stream = stream;
            signal.location = in.u32();
            signal.mask = in.u8();
            // An input's mask of what is always read, or an output's of what is never written.
            const std::uint8_t second = in.u8();
            signal.isUsed = direction == Direction::out ? second != signal.mask : second != 0;
            in.take(2);
            const bool hasMinimum = tag.ends_with('1') && in.u32() != 0;
            signal.precision = hasMinimum               ? Precision::minimum
                               : type >= 4 && type <= 6 ? Precision::half
                                                        : Precision::full;
            if (in.ok() && stream < 4)
                signals.push_back(std::move(signal));
        }
    }
    return signals;
}

std::optional<RegisterClass> declaredClass(std::uint32_t opcode)
{
    using enum RegisterClass;
    static const std::map<std::uint32_t, RegisterClass> declarations{{88, t},  {89, b},  {90, s},  {156, u},
                                                                     {157, u}, {158, u}, {161, t}, {162, t}};
    return declarations.contains(opcode) ? std::optional(declarations.at(opcode)) : std::nullopt;
}

Primitive geometryInput(std::uint32_t number)
{
    return static_cast<Primitive>(std::min(number, static_cast<std::uint32_t>(Primitive::patch)));
}

/// 3 and 4 are triangles of either winding.
Primitive tessellatorOutput(std::uint32_t number)
{
    return static_cast<Primitive>(std::min(number, static_cast<std::uint32_t>(Primitive::triangle)));
}

/// The declarations in the code itself, since the reflection part is often stripped.
void readDeclarations(Bytes code, Reflection& result)
{
    constexpr std::uint32_t inputPrimitive = 93;
    constexpr std::uint32_t inputControlPoints = 147;
    constexpr std::uint32_t outputControlPoints = 148;
    constexpr std::uint32_t domain = 149;
    constexpr std::uint32_t outputPrimitive = 151;
    constexpr std::uint32_t threadGroup = 155;
    const bool hasSpaces = (wordAt(code, 0) & 0xff) >= 0x51;
    forEachDxbcInstruction(code, [&](std::uint32_t opcode, Bytes rest) {
        const std::uint32_t value = (wordAt(rest, 0) >> 11) & 0x3f;
        switch (opcode) {
        case threadGroup: result.threadGroup = {wordAt(rest, 1), wordAt(rest, 2), wordAt(rest, 3)}; break;
        case inputControlPoints: result.controlPointsIn = value; break;
        case outputControlPoints: result.controlPointsOut = value; break;
        case domain: result.domain = value; break;
        case inputPrimitive: result.primitive = geometryInput(value); break;
        case outputPrimitive: result.primitive = tessellatorOutput(value); break;
        default: break;
        }
        if (const auto registers = declaredClass(opcode); registers && hasSpaces) {
            const std::uint32_t first = wordAt(rest, 3);
            const std::uint32_t last = wordAt(rest, 4);
            result.resources.push_back({registers, wordAt(rest, ((wordAt(rest, 0) >> 24) & 0x7f) - 1), first,
                                        last == Resource::unbounded ? last : last - first + 1});
        } else if (registers) {
            result.resources.push_back({registers, 0, wordAt(rest, 2)});
        }
    });
}

void readValidationPart(Bytes part, std::uint32_t kind, Reflection& result)
{
    constexpr std::size_t sizeWithThreadGroup = 48;
    ByteReader in(part);
    const Bytes block = in.take(in.u32());
    if (block.size() >= sizeWithThreadGroup && wordAt(block, 9) != 0)
        result.threadGroup = {wordAt(block, 9), wordAt(block, 10), wordAt(block, 11)};
    if (kind == hullKind || kind == domainKind) {
        result.controlPointsIn = wordAt(block, 0);
        result.domain = wordAt(block, 2);
    }
    if (kind == hullKind) {
        result.controlPointsOut = wordAt(block, 1);
        result.primitive = tessellatorOutput(wordAt(block, 3));
    }
    if (kind == geometryKind)
        result.primitive = geometryInput(wordAt(block, 0));
    result.runsPerSample = kind == 0 && ByteReader(block, 1).u8() != 0;

    std::uint32_t count = in.u32();
    for (const std::uint32_t size = count ? in.u32() : 0; count > 0 && size >= 16 && in.remaining() >= size; --count) {
        const Bytes record = in.take(size);
        const std::uint32_t type = wordAt(record, 0);
        const std::uint32_t last = wordAt(record, 3);
        result.resources.push_back({type == 1   ? RegisterClass::s
                                    : type == 2 ? RegisterClass::b
                                    : type <= 5 ? RegisterClass::t
                                                : RegisterClass::u,
                                    wordAt(record, 1), wordAt(record, 2),
                                    last == Resource::unbounded ? last : last - wordAt(record, 2) + 1});
    }
}

} // namespace

Reflection reflectContainer(Bytes container)
{
    constexpr std::array<std::string_view, 15> prefixes{"ps", "vs", "gs", "hs", "ds", "cs", "lib", "",
                                                        "",   "",   "",   "",   "",   "ms", "as"};
    constexpr std::uint64_t heapIndexingFeatures = 0x600'0000;
    const Bytes dxil = containerPart(container, "DXIL");
    const Bytes code = dxil.empty() ? dxbcCodeOf(container) : dxil;
    const std::uint32_t version = wordAt(code, 0);
    const std::uint32_t kind = version >> 16;

    Reflection result{
        .kind = dxil.empty() ? pso::BytecodeKind::dxbc : pso::BytecodeKind::dxil,
        .model =
            fmt::format("{}_{}_{}", kind < prefixes.size() ? prefixes[kind] : "", (version >> 4) & 0xf, version & 0xf),
        .inputs = readSignature(container, {"ISGN", "ISG1"}, Direction::in),
        .outputs = readSignature(container, {"OSGN", "OSG5", "OSG1"}, Direction::out),
        .patchConstants = readSignature(container, {"PCSG", "PSG1"},
                                        kind == hullKind || kind == meshKind ? Direction::out : Direction::in),
        .indexesHeaps = (ByteReader(containerPart(container, "SFI0")).u64() & heapIndexingFeatures) != 0,
        .rootSignature = embeddedRootSignature(container),
    };
    if (dxil.empty())
        readDeclarations(code, result);
    else
        readValidationPart(containerPart(container, "PSV0"), kind, result);
    result.runsPerSample =
        result.runsPerSample || std::ranges::count(result.inputs, "SV_SampleIndex", &Signal::name) > 0;
    return result;
}

} // namespace psokiln
