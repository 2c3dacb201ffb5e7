#include <psokiln/pso/bytecode.h>

#include <algorithm>
#include <fmt/format.h>

namespace psokiln::pso {
namespace {

constexpr std::uint32_t spirvMagic = 0x0723'0203;
constexpr std::size_t containerSizeOffset = 24;

struct StageNumbers {
    Stage stage;
    std::uint32_t d3dKind;
    std::uint32_t spirvModel;
};

constexpr StageNumbers stageNumbers[] = {
    {Stage::vs, 1, 0}, {Stage::hs, 3, 1},     {Stage::ds, 4, 2},     {Stage::gs, 2, 3},     {Stage::ps, 0, 4},
    {Stage::cs, 5, 5}, {Stage::as, 14, 5364}, {Stage::ms, 13, 5365}, {Stage::as, 14, 5267}, {Stage::ms, 13, 5268},
};

void addEntryPoint(BytecodeInfo& info, std::uint32_t StageNumbers::* column, std::uint32_t number,
                   std::string_view name)
{
    if (const auto found = std::ranges::find(stageNumbers, number, column); found != std::end(stageNumbers))
        info.entryPoints.push_back({found->stage, std::string(name)});
}

Result<BytecodeInfo> inspectContainer(Bytes bytes)
{
    const std::uint32_t declared = ByteReader(bytes, containerSizeOffset).u32();
    if (declared != bytes.size())
        return fail(ErrorCode::invalidShader,
                    fmt::format("Its header declares {} bytes, but it has {}.", declared, bytes.size()));
    for (const std::string_view tag : {"DXIL", "SHEX", "SHDR"}) {
        if (const Bytes code = containerPart(bytes, tag); code.size() >= 4) {
            BytecodeInfo info{tag == "DXIL" ? BytecodeKind::dxil : BytecodeKind::dxbc, {}};
            addEntryPoint(info, &StageNumbers::d3dKind, ByteReader(code).u32() >> 16, "");
            return info;
        }
    }
    return fail(ErrorCode::invalidShader, containerPart(bytes, "RTS0").empty()
                                              ? "It holds no shader code."
                                              : "It is a root signature, not a shader.");
}

Result<BytecodeInfo> inspectSpirv(Bytes bytes)
{
    constexpr std::size_t headerSize = 20;
    constexpr std::uint16_t opEntryPoint = 15;
    constexpr std::uint16_t opFunction = 54;
    constexpr std::uint16_t opFunctionEnd = 56;
    BytecodeInfo info{BytecodeKind::spirv, {}};
    std::size_t position = headerSize;
    bool endsAfterFunction = false;
    for (std::uint32_t word = 0; fits(position, sizeof(word), bytes.size());) {
        std::memcpy(&word, &bytes[position], sizeof(word));
        const auto opcode = static_cast<std::uint16_t>(word);
        const std::size_t size = (word >> 16) * sizeof(word);
        if (size == 0 || !fits(position, size, bytes.size()))
            break;
        if (opcode == opFunction || opcode == opFunctionEnd)
            endsAfterFunction = opcode == opFunctionEnd;
        if (opcode == opEntryPoint) {
            ByteReader operands(bytes.subspan(position, size), sizeof(word));
            const std::uint32_t model = operands.u32();
            operands.u32();
            const std::string_view rest = asText(operands.take(operands.remaining()));
            addEntryPoint(info, &StageNumbers::spirvModel, model, rest.substr(0, rest.find('\0')));
        }
        position += size;
    }
    if (position != bytes.size() || !endsAfterFunction)
        return fail(ErrorCode::invalidShader, "The SPIR-V module is cut short or malformed.");
    return info;
}

} // namespace

Result<BytecodeInfo> inspectBytecode(Bytes bytes)
{
    if (asText(bytes).starts_with("DXBC"))
        return inspectContainer(bytes);
    if (ByteReader(bytes).u32() == spirvMagic)
        return inspectSpirv(bytes);
    return fail(ErrorCode::invalidShader, "It is not compiled DXBC, DXIL or SPIR-V.");
}

Bytes containerPart(Bytes container, std::string_view tag)
{
    if (!asText(container).starts_with("DXBC"))
        return {};
    ByteReader offsets(container, containerSizeOffset + 4);
    for (std::uint32_t count = offsets.u32(); count > 0 && offsets.ok(); --count) {
        ByteReader part(container, offsets.u32());
        if (asText(part.take(4)) == tag)
            return part.take(part.u32());
    }
    return {};
}

} // namespace psokiln::pso
