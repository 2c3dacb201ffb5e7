#include "device/shader_set.h"

#include "pso/text.h"
#include "shader/compile/pass_through.h"
#include "shader/compile/semantics.h"
#include "shader/read/listing.h"
#include "shader/read/spirv_module.h"

namespace psokiln {

namespace {

using Kind = ShaderBinding::Kind;

tl::unexpected<Error> cannotRun(std::string why)
{
    return fail(Code::invalidRequest, std::move(why));
}

Result<Primitives> primitivesFor(const OwnShaders& shaders, const PipelineState& state)
{
    // Even where the topology is dynamic, its class is fixed.
    const pso::Choice* choice = pso::choices::topology.at(state.get("topology").bits);
    const std::string_view topology = choice ? choice->name : "triangle";
    if (!shaders.code[Stage::hs].empty() && state.get("tessellation.control_points").bits != 3)
        return cannotRun("Its patches are not triangles.");
    if (!shaders.code[Stage::hs].empty())
        return Primitives::patches;
    if (topology.ends_with("_adj"))
        return cannotRun("It takes primitives with adjacency.");
    return topology == "point"            ? Primitives::points
           : topology.starts_with("line") ? Primitives::lines
                                          : Primitives::triangles;
}

bool declaresPointSize(Bytes spirv)
{
    return std::ranges::any_of(SpirvModule(spirv).instructions, [](const SpirvModule::Instruction& it) {
        const std::size_t first = it.opcode == SpvOpDecorate ? 1 : it.opcode == SpvOpMemberDecorate ? 2 : 0;
        return first > 0 && it[first] == SpvDecorationBuiltIn && it[first + 1] == SpvBuiltInPointSize;
    });
}

Result<> checkResources(const Reflection& shader, Stage stage)
{
    constexpr std::array supplied{"sampler", "combined image sampler", "sampled image", "uniform buffer",
                                  "storage buffer"};
    for (const Resource& resource : shader.resources) {
        if (resource.isUsed && !std::ranges::count(supplied, resource.kindName()))
            return cannotRun(fmt::format("Its {} uses a kind of binding that a preview has nothing for: {}.",
                                         pso::lowerCase(label(stage)), resource.kindName()));
    }
    return {};
}

Result<> addBinding(std::vector<ShaderBinding>& all, ShaderBinding binding)
{
    constexpr std::uint32_t mostDescriptors = 256;
    constexpr std::uint64_t largestBuffer = 16U << 20;
    if (binding.isMultisampled)
        return cannotRun(fmt::format("It reads a multisampled texture, {}.", binding.name));
    if (binding.count > mostDescriptors || binding.size > largestBuffer)
        return cannotRun(fmt::format("{} is larger than a preview can supply.", binding.name));
    const auto same = std::ranges::find_if(all, [&](const ShaderBinding& it) {
        return it.kind == Kind::pushConstants || binding.kind == Kind::pushConstants
                   ? it.kind == binding.kind
                   : it.set == binding.set && it.binding == binding.binding;
    });
    if (same == all.end()) {
        all.push_back(std::move(binding));
        return {};
    }
    if (same->isBuffer() || binding.isBuffer()
            ? same->kind != binding.kind
            : same->isTexture() && binding.isTexture() && same->shape != binding.shape)
        return cannotRun(
            fmt::format("{} and {} share a binding, but are of different kinds.", same->name, binding.name));
    if (same->kind == Kind::sampler)
        std::swap(*same, binding);
    if (same->kind != binding.kind)
        same->kind = Kind::textureWithSampler;
    same->count = std::max(same->count, binding.count);
    same->size = std::max(same->size, binding.size);
    same->isCompared = same->isCompared || binding.isCompared;
    for (ShaderConstant& constant : binding.constants) {
        const auto known = std::ranges::find(same->constants, constant.offsets, &ShaderConstant::offsets);
        if (known == same->constants.end())
            same->constants.push_back(std::move(constant));
        else if (!known->isUsed)
            *known = std::move(constant);
    }
    return {};
}

/// Gives its interface.
Result<Reflection> addStage(ShaderSet& set, Stage stage, const SharedBytes& code, const SharedBytes& named)
{
    const Bytes described = named.empty() ? code.view() : named.view();
    KILN_TRY(Reflection shader, reflect(described, stage, set.entryPoints[stage]));
    KILN_CHECK(checkResources(shader, stage));
    if (usesBufferAddresses(described))
        return cannotRun(fmt::format("Its {} reads buffers by their addresses.", pso::lowerCase(label(stage))));
    KILN_TRY(auto bindings, reflectBindings(described, stage, set.entryPoints[stage]));
    for (ShaderBinding& binding : bindings) {
        for (const ShaderConstant& constant : binding.constants) {
            if (constant.isUsed && stage != Stage::ps)
                set.constantsOfVertices.insert(constant.name);
        }
        KILN_CHECK(addBinding(set.bindings, std::move(binding)));
    }
    set.code[stage] = withoutSemantics(code.view());
    return shader;
}

Result<> addOwnVertices(ShaderSet& set, const OwnShaders& shaders, const PipelineState& state)
{
    if (shaders.code[Stage::vs].empty())
        return cannotRun("It has no vertex shader.");
    if (traits(state.api).code == ShaderCode::container)
        return cannotRun("vkd3d translates each stage of DXBC alone, so the stages would not fit together.");
    KILN_TRY(set.primitives, primitivesFor(shaders, state));
    for (const Stage stage : {Stage::vs, Stage::hs, Stage::ds, Stage::gs}) {
        if (shaders.code[stage].empty())
            continue;
        KILN_TRY(Reflection shader, addStage(set, stage, shaders.code[stage], shaders.named[stage]));
        if (stage == Stage::vs)
            set.inputs = std::move(shader.inputs);
    }
    if (set.primitives == Primitives::points && set.code[Stage::gs].empty() &&
        !declaresPointSize(set.code[Stage::vs].view()))
        return cannotRun("It draws points, and its vertex shader does not give their size, as Vulkan requires.");
    return {};
}

Result<Reflection> addPixelShader(ShaderSet& set, const OwnShaders& shaders)
{
    const SharedBytes& code = shaders.code[Stage::ps];
    KILN_TRY(const pso::BytecodeInfo info, orFail(pso::inspectBytecode(code.view()), Code::invalidRequest));
    if (info.kind == pso::BytecodeKind::spirv)
        return addStage(set, Stage::ps, code, shaders.named[Stage::ps]);
    if (info.kind == pso::BytecodeKind::dxil)
        return cannotRun("DXIL cannot be run here.");
    KILN_TRY(const SharedBytes spirv, translateDxbc(code.view()));
    KILN_TRY(Reflection translated, addStage(set, Stage::ps, spirv, {}));
    const Reflection original = reflectContainer(code.view());
    for (Signal& input : translated.inputs) {
        for (const Signal& each : original.inputs) {
            if (each.location == input.location && each.mask & input.mask & -input.mask)
                input.semantic = fullSemantic(each.name, each.index);
        }
        input.variable.clear();
    }
    return translated;
}

} // namespace

Result<ShaderSet> ShaderSet::of(const OwnShaders& shaders, const PipelineState& state, Vertices vertices)
{
    ShaderSet set{vertices};
    for (const Stage stage : pso::allStages) {
        const std::string& entry = state.get("stage.#.entry", static_cast<int>(stage)).text;
        set.entryPoints[stage] = entry.empty() || !traits(state.api).namesEntryPoints ? "main" : entry;
    }
    if (vertices == Vertices::own)
        KILN_CHECK(addOwnVertices(set, shaders, state));
    else if (shaders.code[Stage::ps].empty())
        return cannotRun("It has no pixel shader.");

    Reflection pixels;
    if (!shaders.code[Stage::ps].empty()) {
        KILN_TRY(pixels, addPixelShader(set, shaders));
    }
    const Signal* color = state.isOff("targets.count") ? nullptr : pixels.colorOutput(0);
    if (color && color->type != NumberType::real)
        return cannotRun("Its pixel shader gives whole numbers, which are no colour.");
    set.writesColor = color != nullptr;
    if (vertices == Vertices::generated) {
        set.inputs = std::move(pixels.inputs);
        set.entryPoints[Stage::vs] = "main";
        KILN_TRY(set.code[Stage::vs], passThroughShader(set.inputs));
    }
    return set;
}

std::string ShaderSet::nameOf(const Signal& input) const
{
    const std::string place = fmt::format("location{}", input.location) +
                              (input.mask & 1 ? "" : fmt::format(".{}", "xyzw"[std::countr_zero(input.mask) & 3]));
    const bool isSoleUser = std::ranges::count(inputs, input.variable, &Signal::variable) == 1;
    return (vertices == Vertices::generated ? "ps." : "") + (!input.semantic.empty()                 ? input.semantic
                                                             : !input.variable.empty() && isSoleUser ? input.variable
                                                                                                     : place);
}

} // namespace psokiln
