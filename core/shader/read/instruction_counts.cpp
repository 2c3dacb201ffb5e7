#include "shader/read/instruction_counts.h"

#include "base/disk_cache.h"
#include "base/lists.h"
#include "pso/text.h"
#include "shader/read/d3d_container.h"
#include "shader/read/listing.h"
#include "shader/read/spirv_module.h"

#include <psokiln/pso/bytecode.h>

#include <set>

namespace psokiln {

KILN_RECORD(InstructionCounts, instructions, samples);

namespace {

using Opcodes = std::initializer_list<std::pair<std::uint32_t, std::uint32_t>>;

bool isAmong(std::uint32_t opcode, Opcodes ranges)
{
    return std::ranges::any_of(ranges, [opcode](const auto& it) { return opcode >= it.first && opcode <= it.second; });
}

InstructionCounts countSpirv(Bytes spirv)
{
    constexpr std::array markers{
        SpvOpNop,      SpvOpLine,        SpvOpNoLine,    SpvOpLabel,          SpvOpFunction,
        SpvOpVariable, SpvOpFunctionEnd, SpvOpLoopMerge, SpvOpSelectionMerge, SpvOpFunctionParameter};
    InstructionCounts counts;
    std::set<std::uint32_t> debugSets;
    bool hasCodeBegun = false;
    for (const SpirvModule module(spirv); const SpirvModule::Instruction& it : module.instructions) {
        if (it.opcode == SpvOpExtInstImport && it.text(1).starts_with("NonSemantic."))
            debugSets.insert(it[0]);
        hasCodeBegun = hasCodeBegun || it.opcode == SpvOpFunction;
        const bool isDebug = it.opcode == SpvOpExtInst && debugSets.contains(it[2]);
        counts.instructions += hasCodeBegun && !isDebug && !std::ranges::count(markers, it.opcode);
        counts.samples += isAmong(it.opcode, {{SpvOpImageSampleImplicitLod, SpvOpImageDrefGather},
                                              {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseDrefGather}});
    }
    return counts;
}

InstructionCounts countDxbc(Bytes container)
{
    // Labels; custom data; the declarations of Shader Model 4; a hull shader's phases; the declarations of Shader
    // Model 5.
    const Opcodes declarations{{44, 44}, {53, 53}, {88, 106}, {113, 116}, {143, 162}, {206, 206}};
    // ld and ld_ms; sample to sample_b; gather4 and its kin; and the forms of those that report residency.
    const Opcodes samples{{45, 46}, {69, 74}, {109, 109}, {126, 128}, {219, 224}, {228, 233}};
    InstructionCounts counts;
    forEachDxbcInstruction(dxbcCodeOf(container), [&](std::uint32_t opcode, Bytes) {
        counts.instructions += !isAmong(opcode, declarations);
        counts.samples += isAmong(opcode, samples);
    });
    return counts;
}

/// Listing DXIL takes another process, so the counts are kept.
std::optional<InstructionCounts> countDxil(Bytes container)
{
    const DiskCache cache("instruction-counts");
    const std::tuple key(std::string(KILN_VERSION), pso::contentId(container));
    if (const auto known = cache.find<InstructionCounts>(key))
        return known;
    const auto listing = listBytecode(container, {}, {}, ListingKind::disassembly);
    if (!listing)
        return std::nullopt;
    InstructionCounts counts;
    for (const std::string_view line : pso::split(*listing, '\n')) {
        const auto has = [line](std::string_view part) { return line.find(part) != std::string_view::npos; };
        // Only instructions are indented by two. The cases of a switch have more, apart from its closing bracket.
        if (line.starts_with("  ") && !line.starts_with("   ") && !line.starts_with("  ]") && !has("@llvm.dbg.")) {
            ++counts.instructions;
            counts.samples += has("@dx.op.sample") && !has("@dx.op.sampleIndex");
            counts.samples += has("@dx.op.textureLoad") || has("@dx.op.textureGather");
        }
    }
    cache.store(key, counts);
    return counts;
}

} // namespace

std::optional<InstructionCounts> countInstructions(Bytes bytecode)
{
    const auto info = pso::inspectBytecode(bytecode);
    if (!info)
        return std::nullopt;
    return info->kind == pso::BytecodeKind::spirv  ? countSpirv(bytecode)
           : info->kind == pso::BytecodeKind::dxbc ? countDxbc(bytecode)
                                                   : countDxil(bytecode);
}

} // namespace psokiln
