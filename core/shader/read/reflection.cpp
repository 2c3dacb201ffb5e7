#include "shader/read/reflection.h"

#include "base/lists.h"
#include "base/wording.h"
#include "pso/text.h"
#include "shader/read/vulkan_layout.h"

#include <charconv>
#include <map>
#include <spirv.h>

namespace psokiln {
namespace {

std::string_view untilNul(Bytes bytes)
{
    const std::string_view text = pso::asText(bytes);
    return text.substr(0, text.find('\0'));
}

std::string spirvDebugName(Bytes spirv)
{
    std::map<std::uint32_t, std::string_view> strings;
    std::string_view name;
    std::vector<std::string> resources;
    pso::ByteReader in(spirv, 20);
    for (std::uint16_t opcode = 0; in.remaining() > 0 && opcode != SpvOpFunction;) {
        opcode = in.u16();
        const Bytes operands = in.take(4 * (std::uint64_t{in.u16()} - 1));
        const auto word = [&](std::size_t i) { return pso::ByteReader(operands, 4 * i).u32(); };
        if (opcode == SpvOpDecorate && word(1) == SpvDecorationBinding && !strings[word(0)].empty())
            resources.emplace_back(strings[word(0)]);
        else if ((opcode == SpvOpString || opcode == SpvOpName) && operands.size() > 4)
            strings[word(0)] = untilNul(operands.subspan(4));
        else if (opcode == SpvOpEntryPoint && operands.size() > 8 && untilNul(operands.subspan(8)) != "main")
            name = untilNul(operands.subspan(8));
        else if (opcode == SpvOpSource && !strings[word(2)].empty())
            return std::string(strings[word(2)]);
    }
    return name.empty() ? listed(resources, 2) : std::string(name);
}

} // namespace

std::string Signal::typeName() const
{
    constexpr std::array names{"float", "uint", "int"};
    const int width = std::popcount(mask);
    return fmt::format("{}{}{}{}", precision == Precision::minimum ? "min16" : "",
                       names[static_cast<std::size_t>(type)], precision == Precision::half ? "16_t" : "",
                       width > 1 ? std::to_string(width) : "");
}

std::string Resource::place() const
{
    if (!registers)
        return fmt::format("set {}, binding {}{}", space, first,
                           count == 1   ? ""
                           : count == 0 ? "[]"
                                        : fmt::format("[{}]", count));
    const char letter = "tubs"[static_cast<std::size_t>(*registers)];
    const std::string rest = count == unbounded ? " and up"
                             : count > 1        ? fmt::format(" to {}{}", letter, end() - 1)
                                                : "";
    return fmt::format("{}{}{}{}", letter, first, rest, space ? fmt::format(", space {}", space) : "");
}

std::string Resource::kindName() const
{
    constexpr std::array names{"texture or buffer", "unordered access", "constant buffer", "sampler"};
    if (registers)
        return names[static_cast<std::size_t>(*registers)];
    const std::string_view known = nameOfDescriptorType(descriptorType);
    return known.empty() ? fmt::format("descriptor of extension type {}", descriptorType)
                         : pso::replaced(known, "_", " ");
}

const Signal* Reflection::colorOutput(std::uint32_t target) const
{
    return findIf(outputs, [&](const Signal& output) {
        return kind == pso::BytecodeKind::spirv
                   ? !output.isSystemValue && output.location == target && output.index == 0
                   : pso::equalIgnoringCase(output.name, "SV_Target") && output.index == target;
    });
}

bool Reflection::hasOutput(std::string_view semanticPrefix) const
{
    return std::ranges::any_of(outputs, [&](const Signal& output) {
        return pso::equalIgnoringCase(output.name.substr(0, semanticPrefix.size()), semanticPrefix);
    });
}

Result<Reflection> reflect(Bytes bytecode, Stage stage, std::string_view entry)
{
    KILN_TRY(const auto info, orFail(pso::inspectBytecode(bytecode), Code::invalidRequest));
    return info.kind == pso::BytecodeKind::spirv ? reflectSpirv(bytecode, stage, entry) : reflectContainer(bytecode);
}

std::string fullSemantic(std::string_view semantic, std::uint32_t index)
{
    const std::size_t digits = semantic.find_last_not_of("0123456789") + 1;
    std::uint32_t own = 0;
    std::from_chars(semantic.data() + digits, semantic.data() + semantic.size(), own);
    return pso::upperCase(semantic.substr(0, digits)) + std::to_string(own + index);
}

std::string debugName(Bytes bytecode)
{
    const std::string path =
        pso::asText(bytecode).starts_with("DXBC")
            ? std::string(untilNul(pso::containerPart(bytecode, "ILDN")
                                       .subspan(std::min<std::size_t>(4, pso::containerPart(bytecode, "ILDN").size()))))
            : spirvDebugName(bytecode);
    return path.substr(path.find_last_of("/\\") + 1);
}

} // namespace psokiln
