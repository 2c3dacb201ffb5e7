#include "shader/read/listing.h"

#include "base/program.h"
#include "pso/text.h"
#include "shader/compile/compiler.h"
#include "shader/read/d3d_container.h"

#include <psokiln/pso/bytecode.h>

#include <dtl/dtl.hpp>
#include <sstream>

namespace psokiln {
namespace {

const Program& vkd3d()
{
    static const Program program{{"vkd3d-compiler"}, "vkd3d-compiler"};
    return program;
}

tl::unexpected<Error> refusalOfVkd3d(std::string_view complaint)
{
    return fail(Code::invalidRequest, "vkd3d-compiler cannot translate this shader. {:.300}", pso::trimmed(complaint));
}

Result<std::string> listDxbc(Bytes dxbc, Stage stage, ListingKind kind)
{
    if (kind != ListingKind::disassembly) {
        KILN_TRY(const SharedBytes spirv, translateDxbc(dxbc));
        return listSpirv(spirv.view(), stage, {}, kind);
    }
    // It has no target for assembly, but its trace has every instruction, once for each pass that it makes.
    constexpr std::string_view marker = "vkd3d_shader_trace: ";
    KILN_TRY(const auto output,
             vkd3d().run({"-b", "spirv-binary"}, withRetailDigest(dxbc), {{"VKD3D_SHADER_DEBUG", "trace"}}));
    std::string text;
    for (const std::string_view line : pso::split(output.errors, '\n')) {
        const std::size_t start = line.find(marker);
        if (start == std::string_view::npos && !text.empty() && line.find("shader_free") != std::string_view::npos)
            break;
        if (start != std::string_view::npos)
            text.append(line.substr(std::min(start + marker.size() + 4, line.size()))).append("\n");
    }
    return text.empty() ? Result<std::string>(refusalOfVkd3d({})) : text;
}

Result<std::string> listDxil(Bytes container, ListingKind kind)
{
    if (kind != ListingKind::disassembly)
        return fail(Code::invalidRequest, "DXIL can be shown only as disassembly.");
    Result<std::string> fromDxc = disassembleWithDxc(container);
    if (fromDxc || fromDxc.error().code != Code::unavailable)
        return fromDxc;

    const Bytes part = pso::containerPart(container, "DXIL");
    pso::ByteReader header(part, 16);
    pso::ByteReader code(part, 8 + std::uint64_t{header.u32()});
    // Later versions refuse DXIL's data layout.
    const auto output = Program{{"llvm-dis-15", "llvm-dis-14", "llvm-dis"}, "llvm-14"}.run({}, code.take(header.u32()));
    if (output && output->exitCode == 0)
        return output->standard;
    return fail(Code::unavailable, "{} llvm-dis 14 or 15 would do too. {:.300}", fromDxc.error().message,
                output ? pso::trimmed(output->errors) : "");
}

} // namespace

Result<SharedBytes> translateDxbc(Bytes dxbc)
{
    KILN_TRY(const auto output, vkd3d().run({"-b", "spirv-binary"}, withRetailDigest(dxbc)));
    if (output.exitCode != 0)
        return refusalOfVkd3d(output.errors);
    return SharedBytes::copyOf(pso::asBytes(output.standard));
}

Result<std::string> listBytecode(Bytes bytecode, Stage stage, std::string_view entry, ListingKind kind)
{
    KILN_TRY(const auto info, orFail(pso::inspectBytecode(bytecode), Code::invalidRequest));
    if (info.kind == pso::BytecodeKind::spirv)
        return listSpirv(bytecode, stage, entry, kind);
    return info.kind == pso::BytecodeKind::dxbc ? listDxbc(bytecode, stage, kind) : listDxil(bytecode, kind);
}

std::string diffText(std::string_view from, std::string_view to)
{
    dtl::Diff<std::string_view> diff(pso::split(from, '\n'), pso::split(to, '\n'));
    diff.onHuge();
    diff.compose();
    diff.composeUnifiedHunks();
    std::ostringstream text;
    diff.printUnifiedFormat(text);
    return text.str();
}

} // namespace psokiln
