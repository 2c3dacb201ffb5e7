#include "shader/read/spirv_module.h"

#include <algorithm>

namespace psokiln {

Words wordsOf(Bytes spirv)
{
    Words words(spirv.size() / 4);
    pso::ByteReader in(spirv);
    std::ranges::generate(words, [&] { return in.u32(); });
    return words;
}

std::string_view SpirvModule::Instruction::text(std::size_t index) const
{
    const auto rest = std::span(operands).subspan(std::min(index, operands.size()));
    const std::string_view padded(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
    return padded.substr(0, padded.find('\0'));
}

SpirvModule::SpirvModule(Bytes spirv)
{
    pso::ByteReader in(spirv);
    std::ranges::generate(header, [&] { return in.u32(); });
    while (in.remaining() > 0) {
        const std::uint16_t opcode = in.u16();
        const Bytes operands = in.take(4 * (std::uint64_t{in.u16()} - 1));
        if (in.ok())
            instructions.push_back({opcode, wordsOf(operands)});
    }
}

Words SpirvModule::words() const
{
    Words all(header.begin(), header.end());
    for (const Instruction& instruction : instructions) {
        all.push_back(static_cast<std::uint32_t>(instruction.operands.size() + 1) << 16 | instruction.opcode);
        all.insert(all.end(), instruction.operands.begin(), instruction.operands.end());
    }
    return all;
}

SharedBytes SpirvModule::bytes() const
{
    Blob all;
    for (pso::ByteWriter out(all); const std::uint32_t word : words())
        out.u32(word);
    return SharedBytes(std::move(all));
}

} // namespace psokiln
