#include "recipe/pipeline_factory.h"

#include "base/parallel.h"
#include "recipe/vertex_layout.h"
#include "shader/read/d3d_container.h"
#include "shader/read/newer_spirv.h"

#include <psokiln/pso/bytecode.h>
#include <psokiln/pso/pixel_formats.h>

#include <set>

namespace psokiln {
namespace {

tl::unexpected<Error> mistake(std::string message)
{
    return fail(Code::invalidRecipe, std::move(message));
}

/// Why a pipeline of this kind and API cannot have the field. Empty if it can.
std::string whyNotApplicable(const PipelineState& state, const Field& field)
{
    if (field.type == FieldType::component || field.slot == Slot::vertexLayout || pso::stageOf(field.slot))
        return "It follows from \"shaders\", \"root_signature\", \"bindings\" or \"vertex_layout\".";
    if (!field.existsIn(state.api))
        return fmt::format("{} pipelines have no such field.", label(state.api));
    if (state.get(field).isAbsent() && field.slot == Slot::limits)
        return "The pipeline has no such stage.";
    if (state.get(field).isAbsent() && state.kind == PipelineKind::compute)
        return "Compute pipelines have no such field.";
    if (state.get(field).isAbsent() && field.slot == Slot::blend)
        return "The pipeline has no such colour target, or Vulkan has this once, on target 0.";
    return {};
}

Result<int> countTargets(const Settings& settings, Api api)
{
    int count = 0;
    for (const Setting& setting : settings) {
        if (setting.field->path == "targets.count")
            return std::stoi(setting.value);
        if (setting.field->path.starts_with("targets.rt")) {
            KILN_TRY(const Value format, setting.valueFor(api));
            count = pso::PixelFormat(format.bits).isNone() ? count : std::max(count, setting.field->index + 1);
        }
    }
    return count;
}

/// What Vulkan spells out and D3D12 implies, so that one recipe reads the same for both.
void completeForVulkan(PipelineState& state, const Settings& settings, int targets)
{
    const auto isGiven = [&](const Field& field) { return findSetting(settings, field.path) != nullptr; };
    const Setting* independent = findSetting(settings, "blend.independent");
    for (int target = 1; target < targets && !(independent && independent->value == "true"); ++target) {
        for (const Field* field : pso::fieldsOf(Slot::blend)) {
            if (field->index == target && field->path.starts_with("blend.rt") && state.get(*field).stored &&
                !isGiven(*field))
                state.set(*field, state.get(*pso::findField(static_cast<pso::FieldId>(field->id - target))));
        }
    }
    const pso::PixelFormat depth(state.get("targets.depth").bits);
    if (depth.hasStencil() && !isGiven(pso::field("targets.stencil")))
        state.set(pso::field("targets.stencil"), Value::of(depth.bits()));
    if (const Field& points = pso::field("tessellation.control_points"); state.hasStage(Stage::hs) && !isGiven(points))
        state.set(points, Value::of(points.defaultBits));
    state.deriveImpliedSwitches();
}

/// Defaults that do not apply to a pipeline are passed over; its own settings must.
Result<> applyState(PipelineState& state, const Settings& own, const Settings& all, int targets)
{
    pso::FieldValues values;
    for (const Setting& setting : all) {
        if (const std::string reason = whyNotApplicable(state, *setting.field); !reason.empty()) {
            if (findSetting(own, setting.field->path))
                return mistake(fmt::format("{} cannot be set. {}", setting.field->path, reason));
            continue;
        }
        KILN_TRY(Value value, setting.valueFor(state.api));
        const bool isSpareTarget = setting.field->path.starts_with("targets.rt") && setting.field->index >= targets;
        if (!isSpareTarget || !pso::PixelFormat(value.bits).isNone())
            values.set(setting.field->id, std::move(value));
    }
    applyOverrides(state, values);
    if (traits(state.api).knowsItsPass && state.kind == PipelineKind::graphics)
        completeForVulkan(state, all, targets);
    return {};
}

} // namespace

std::optional<SourceShader> sourceOf(const Recipe& recipe, const ShaderSource& shader)
{
    SourceShader source{recipe.pathOf(shader.file), shader.stage, shader.entry, shader.defines, {},
                        shader.targetEnvironment,   recipe.hlsl};
    for (const auto* folders : {&shader.include, &recipe.include})
        std::ranges::transform(*folders, std::back_inserter(source.includeFolders),
                               [&](const std::string& folder) { return recipe.pathOf(folder); });
    return isShaderSource(source.file) ? std::optional(std::move(source)) : std::nullopt;
}

Result<SharedBytes> PipelineFactory::load(const Path& path)
{
    if (!m_files.contains(path)) {
        std::unique_lock held(m_listsMutex);
        m_filesRead.add(FileVersion::current(path, FileKind::other)); // A file that fails is still watched.
        held.unlock();
        KILN_TRY(SharedBytes bytes, readFile(path));
        if (pso::inspectBytecode(bytes.view()) && pso::asText(bytes.view()).starts_with("DXBC") &&
            checkDigest(bytes.view()) == DigestStatus::mismatch)
            return fail(Code::damagedShader, "{} does not match the digest that its compiler gave it.", fileName(path));
        held.lock();
        m_files.emplace(path, std::move(bytes));
    }
    return m_files.at(path);
}

Result<SharedBytes> PipelineFactory::bindingsFor(const Recipe& recipe, const PipelineEntry& entry,
                                                 const pso::PipelineDescription& description)
{
    if (!traits(description.state.api).hasRootSignature) {
        if (!entry.rootSignature.empty())
            return mistake("SPIR-V pipelines have no root signature. Give \"bindings\", or leave them to reflection.");
        const std::uint32_t arrayCount = entry.arrayCount ? entry.arrayCount : recipe.defaults.arrayCount;
        const auto& given = entry.bindings ? entry.bindings : recipe.defaults.bindings;
        VulkanLayout reflected;
        for (const ShaderSource& shader : given ? std::span<const ShaderSource>() : std::span(entry.shaders)) {
            Result<Reflection> interface = reflectionOf(description.shaders[shader.stage], shader);
            if (!interface && interface.error().code == Code::newerShader)
                interface.error().advice = "Give the pipeline's \"bindings\" in the recipe.";
            KILN_CHECK(inContext(
                interface.and_then([&](const Reflection& it) { return reflected.add(it, arrayCount); }), shader.file));
        }
        return SharedBytes(given.value_or(reflected).encode());
    }
    if (entry.bindings)
        return mistake("DXBC and DXIL pipelines take a \"root_signature\", not \"bindings\".");
    if (const std::string& file = entry.rootSignature.empty() ? recipe.defaults.rootSignature : entry.rootSignature;
        !file.empty()) {
        KILN_TRY(const SharedBytes bytes, load(recipe.pathOf(file)));
        if (pso::containerPart(bytes.view(), "RTS0").empty())
            return mistake(fmt::format("{} holds no root signature.", file));
        return pso::inspectBytecode(bytes.view()) ? SharedBytes(embeddedRootSignature(bytes.view())) : bytes;
    }
    Blob embedded;
    for (const ShaderSource& shader : entry.shaders) {
        Blob its = embeddedRootSignature(description.shaders[shader.stage].view());
        if (!its.empty() && !embedded.empty() && its != embedded)
            return mistake("Its shaders embed different root signatures. Give a \"root_signature\".");
        if (!its.empty())
            embedded = std::move(its);
    }
    return SharedBytes(std::move(embedded));
}

const Result<Reflection>& PipelineFactory::reflectionOf(const SharedBytes& spirv, const ShaderSource& shader)
{
    const std::tuple key(pso::contentId(spirv.view()), shader.stage, shader.entry);
    if (!m_reflections.contains(key))
        m_reflections.emplace(key, reflect(spirv.view(), shader.stage, shader.entry));
    return m_reflections.at(key);
}

Result<> PipelineFactory::linkStages(const Recipe& recipe, const PipelineEntry& entry,
                                     pso::PerStage<SharedBytes>& shaders)
{
    if (recipe.hlsl.route == HlslRoute::dxcToDxil) // DXIL has its semantics in its signatures, where lint checks them.
        return {};
    const Result<Reflection>* previous = nullptr;
    for (const Stage stage : stagesInOrder) {
        const auto shader = std::ranges::find(entry.shaders, stage, &ShaderSource::stage);
        if (shader == entry.shaders.end())
            continue;
        const Result<Reflection>& own = reflectionOf(shaders[stage], *shader);
        if (const auto source = sourceOf(recipe, *shader)) {
            if (own && previous && *previous) {
                auto linked = linkBySemantic(shaders[stage], *own, m_compiled.at(*source).fixedLocations, **previous);
                if (!linked)
                    return mistake(fmt::format("{} {}", source->label(), linked.error().message));
                shaders[stage] = std::move(*linked);
            }
            shaders[stage] = withoutSemantics(shaders[stage].view());
        }
        previous = &own;
    }
    return {};
}

std::vector<std::string> PipelineFactory::notesOn(const PipelineEntry& entry,
                                                  const pso::PipelineDescription& description)
{
    std::vector<std::string> notes;
    for (const ShaderSource& shader : entry.shaders) {
        const Result<Reflection>& interface = reflectionOf(description.shaders[shader.stage], shader);
        if (interface && !interface->newerFeatures.empty())
            notes.push_back(
                fmt::format("{} {}. It is baked as it is.", shader.file, describeNewer(interface->newerFeatures)));
        else if (!interface && interface.error().code == Code::newerShader)
            notes.push_back(fmt::format("{}: {} It is baked as it is.", shader.file, interface.error().message));
    }
    return notes;
}

Result<pso::PipelineDescription> PipelineFactory::describe(const Recipe& recipe, const PipelineEntry& entry)
{
    pso::PipelineDescription description;
    std::optional<Api> api;
    for (const ShaderSource& shader : entry.shaders) {
        const auto source = sourceOf(recipe, shader);
        if (source && m_failed.contains(*source))
            return tl::unexpected(m_failed.at(*source));
        if (!source && !(shader.defines.empty() && shader.include.empty() && shader.targetEnvironment.empty()))
            return mistake(
                fmt::format("{} is compiled already, so it takes no defines, includes or target_env.", shader.file));
        KILN_TRY(description.shaders[shader.stage],
                 source ? m_compiled.at(*source).bytecode : load(recipe.pathOf(shader.file)));
        KILN_TRY(const auto info,
                 inContext(orFail(pso::inspectBytecode(description.shaders[shader.stage].view()), Code::invalidRecipe),
                           shader.file));
        if (api.value_or(info.api()) != info.api())
            return mistake("SPIR-V cannot share a pipeline with DXBC or DXIL.");
        api = info.api();
    }
    if (!api)
        return mistake("It has no shaders.");

    Settings all = recipe.defaults.state;
    for (const Setting& setting : entry.state)
        assign(all, setting);
    KILN_TRY(const int targets, countTargets(all, *api));
    PipelineState& state = description.state = PipelineState::defaults(
        description.shaders[Stage::cs].empty() ? PipelineKind::graphics : PipelineKind::compute, *api, targets);
    for (const ShaderSource& shader : entry.shaders) {
        state.setComponent(pso::instructionsSlot(shader.stage), {}); // This only marks the stage as active.
        if (!shader.entry.empty() && traits(*api).namesEntryPoints)
            state.set(pso::field("stage.#.entry", static_cast<int>(shader.stage)), Value::ofText(shader.entry));
    }
    KILN_CHECK(applyState(state, entry.state, all, targets));
    if (const auto& layout = entry.vertexLayout ? entry.vertexLayout : recipe.defaults.vertexLayout;
        layout && state.hasStage(Stage::vs)) {
        const auto& vertices = reflectionOf(description.shaders[Stage::vs],
                                            *std::ranges::find(entry.shaders, Stage::vs, &ShaderSource::stage));
        KILN_CHECK(
            applyVertexLayout(state, *layout, vertices ? std::span(vertices->inputs) : std::span<const Signal>()));
    }
    KILN_CHECK(linkStages(recipe, entry, description.shaders));
    KILN_TRY(description.bindings, bindingsFor(recipe, entry, description));
    return description;
}

Result<const PipelineFactory::Made*> PipelineFactory::serialize(const Recipe& recipe, const PipelineEntry& entry)
{
    if (const auto common = std::tie(recipe.defaults, recipe.include, recipe.hlsl); common != m_madeWith) {
        m_made.clear();
        m_madeWith = common;
    }
    if (const auto found = m_made.find(entry.name); found != m_made.end() && found->second.entry == entry)
        return &found->second;

    KILN_TRY(const auto description, describe(recipe, entry));
    pso::BytecodeCompiler compiler;
    const auto created = pso::OwningPipeline::create(description, compiler);
    if (!created) {
        const auto source = std::ranges::find_if(entry.shaders, [&](const ShaderSource& each) {
            return pso::instructionsSlot(each.stage) == created.error().slot;
        });
        return mistake(source == entry.shaders.end() ? created.error().message
                                                     : fmt::format("{}: {}", source->file, created.error().message));
    }
    KILN_TRY(auto serialized, orFail(created->serialize(pso::SerializeFlags::none), Code::invalidRecipe));
    return &(m_made[entry.name] = {entry, std::move(serialized), notesOn(entry, description)});
}

const CompiledShader* PipelineFactory::compiled(const SourceShader& source) const
{
    const std::scoped_lock held(m_listsMutex);
    const auto found = m_compiled.find(source);
    return found == m_compiled.end() ? nullptr : &found->second;
}

const SharedBytes& PipelineFactory::withNames(const SourceShader& source) const
{
    const CompiledShader* baked = compiled(source);
    return m_named.get(pso::contentIdOf(std::array{reinterpret_cast<std::uintptr_t>(baked)}), [&] {
        SourceShader again = source;
        again.keepsNames = true;
        if (!baked || source.hlsl.route == HlslRoute::dxcToDxil)
            return SharedBytes();
        SourceTexts texts; // Its files may have been saved since, perhaps with an error.
        for (const std::scoped_lock held(m_listsMutex); const Path& file : baked->sources)
            texts.emplace(file, m_files.at(file));
        const auto named = SourceCompiler(nullptr, std::move(texts)).compile(again);
        return named ? named->bytecode : SharedBytes();
    });
}

FileVersions PipelineFactory::filesRead() const
{
    const std::scoped_lock held(m_listsMutex);
    return m_filesRead;
}

std::vector<std::string> PipelineFactory::takeShadersCompiled()
{
    const std::scoped_lock held(m_listsMutex);
    return std::exchange(m_shadersCompiled, {});
}

Result<> PipelineFactory::compileSources(const Recipe& recipe, Job& job)
{
    m_failed.clear(); // They may have been mended.
    std::set<SourceShader> missing;
    for (const PipelineEntry& entry : recipe.pipelines) {
        for (const ShaderSource& shader : entry.shaders) {
            if (auto source = sourceOf(recipe, shader); source && !m_compiled.contains(*source))
                missing.insert(std::move(*source));
        }
    }
    const std::vector sources(missing.begin(), missing.end());
    std::vector<Result<CompiledShader>> results(sources.size());
    KILN_CHECK(forEachInParallel(sources.size(), "Compiling shaders", job, [&] {
        return [&, compiler = std::make_shared<SourceCompiler>(&job)](std::size_t i) {
            results[i] = compiler->compile(sources[i]);
            const std::scoped_lock held(m_listsMutex);
            m_filesRead.add(compiler->takeFilesRead());
        };
    }));
    if (job.isCancelled())
        return Job::cancellation();

    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (!results[i]) {
            m_failed.emplace(sources[i], std::move(results[i].error()));
            continue;
        }
        CompiledShader& compiled = *results[i];
        const std::scoped_lock held(m_listsMutex);
        for (const Path& source : compiled.sources) {
            if (!m_files.contains(source))
                m_files.emplace(source, readFile(source).value_or(SharedBytes()));
        }
        if (!compiled.wasCached)
            m_shadersCompiled.push_back(sources[i].label());
        m_compiled.emplace(sources[i], std::move(compiled));
    }
    return {};
}

std::optional<Provenance> PipelineFactory::provenanceOf(const Recipe& recipe, const ShaderSource& shader) const
{
    const auto source = sourceOf(recipe, shader);
    return source ? std::optional(
                        Provenance{source->label(), m_compiled.at(*source).sourceId, m_compiled.at(*source).compiler})
                  : std::nullopt;
}

} // namespace psokiln
