#include "pso/text.h"

#include <psokiln/pso/bytecode.h>
#include <psokiln/pso/pipeline.h>

#include <algorithm>
#include <fmt/format.h>

namespace psokiln::pso {
namespace {

/// The stage's metadata, with the entry point filled in.
Result<State> checkShader(const PipelineDescription& description, Stage stage)
{
    const auto refuse = [&](std::string_view reason) {
        return fail(ErrorCode::invalidShader, fmt::format("The {} cannot be used. {}", lowerCase(label(stage)), reason),
                    instructionsSlot(stage));
    };
    const auto info = inspectBytecode(description.shaders[stage].view());
    if (!info)
        return refuse(info.error().message);
    if (info->api() != description.state.api)
        return refuse("SPIR-V cannot share a pipeline with DXBC or DXIL.");
    if (info->entryPoints.empty())
        return refuse("It is a library or a ray-tracing shader.");

    State metadata = description.state.group(metadataSlot(stage));
    const Field& entry = field("stage.#.entry", static_cast<int>(stage));
    const std::string wanted = metadata.get(entry).text;
    if (std::ranges::find(info->entryPoints, stage, &EntryPoint::stage) == info->entryPoints.end())
        return refuse(fmt::format("It was compiled as a {}.", lowerCase(label(info->entryPoints.front().stage))));
    const auto found = std::ranges::find_if(info->entryPoints, [&](const EntryPoint& each) {
        return each.stage == stage && (wanted.empty() || each.name == wanted);
    });
    if (found == info->entryPoints.end())
        return refuse(fmt::format("It has no entry point \"{}\".", wanted));
    if (info->kind == BytecodeKind::spirv)
        metadata.set(entry, Value::ofText(found->name));
    return metadata;
}

} // namespace

Result<PerStage<CompiledStage>> BytecodeCompiler::compile(const PipelineDescription& description)
{
    PerStage<CompiledStage> stages;
    for (const Stage stage : allStages) {
        if (description.shaders[stage].empty())
            continue;
        KILN_TRY(const State metadata, checkShader(description, stage));
        stages[stage] = {description.shaders[stage], metadata.empty() ? SharedBytes() : SharedBytes(metadata.encode())};
    }
    return stages;
}

} // namespace psokiln::pso
