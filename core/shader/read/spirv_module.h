#pragma once

#include "base/bytes.h"

#include <spirv.h>

/// A SPIR-V module as a list of instructions, for small changes to it.
namespace psokiln {

using Words = std::vector<std::uint32_t>;

Words wordsOf(Bytes spirv);

inline Bytes bytesOf(const Words& words)
{
    return {reinterpret_cast<const std::uint8_t*>(words.data()), std::span(words).size_bytes()};
}

struct SpirvModule {
    struct Instruction {
        std::uint32_t opcode = SpvOpNop;
        Words operands;

        /// 0 if it has no such operand.
        std::uint32_t operator[](std::size_t index) const { return index < operands.size() ? operands[index] : 0; }
        /// The string that starts at an operand.
        std::string_view text(std::size_t index) const;
    };

    static constexpr std::size_t headerSize = 5;

    std::array<std::uint32_t, headerSize> header{};
    std::vector<Instruction> instructions;

    /// Stops where the framing is wrong, which pso::inspectBytecode() reports.
    explicit SpirvModule(Bytes spirv);
    Words words() const;
    SharedBytes bytes() const;
};

} // namespace psokiln
