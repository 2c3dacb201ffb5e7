#include "bake/retarget.h"

#include "analysis/machine_stats.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "model/combine.h"
#include "pso/text.h"
#include "shader/compile/machine_code.h"
#include "state/field_diff.h"
#include "state/settings.h"

namespace psokiln {
namespace {

/// An edit takes away the CRC that a pipeline was read with.
bool isEdited(const Pipeline& pipeline)
{
    return !pipeline.isVariant() && !pipeline.checksum.stored;
}

std::vector<Stage> differingStages(const MachineCode& a, const MachineCode& b)
{
    return filtered(pso::allStages, [&](Stage stage) { return a[stage].code != b[stage].code; });
}

/// The fields without which the variant would have its base's code; failing that, those that change it alone.
std::vector<std::string> culprits(MachineCompiler& compiler, const MachineRequest& base, const MachineCode& baseCode,
                                  const MachineRequest& variant)
{
    const auto keepsCode = [&](MachineRequest trial, const Field& field, const Value& value) {
        trial.state.set(field, value);
        const auto code = compiler.compile(trial);
        return code && differingStages(*code, baseCode).empty();
    };
    std::vector<std::string> needed;
    std::vector<std::string> enough;
    std::vector<std::string> all;
    for (const FieldPair& pair : diffFields(base.state, variant.state, Comparison::effect)) {
        all.push_back(pair.to.path);
        if (pair.to.field && keepsCode(variant, *pair.to.field, pair.from.value))
            needed.push_back(pair.to.path);
        if (pair.to.field && !keepsCode(base, *pair.to.field, pair.to.value))
            enough.push_back(pair.to.path);
    }
    return !needed.empty() ? needed : !enough.empty() ? enough : all;
}

class Retargeter {
public:
    Retargeter(Archive& archive, const MachineTarget& target, const TargetOptions& options)
        : m_archive(archive),
          m_target(target),
          m_options(options),
          m_isCompiled(archive.target == target.name),
          m_outcomes(archive.size())
    {
    }

    Result<TargetReport> run(Job& job)
    {
        const auto needsCheck = [](const Pipeline& it) { return it.isVariant() || isEdited(it); };
        if (m_isCompiled && !(m_options.checksEdits && std::ranges::any_of(m_archive.pipelines(), needsCheck)))
            return m_report;
        const auto driver = MachineCompiler(m_target, job).probe();
        if (!driver && !m_isCompiled)
            return tl::unexpected(driver.error());
        if (!driver) {
            KILN_CHECK(mayGoUnchecked(driver.error()));
            m_report.whyUnchecked = driver.error().message;
            return m_report;
        }
        m_report.driver = *driver;
        m_report.wasSplit = m_options.split;
        for (const Round round : {Round::bases, Round::variants})
            KILN_CHECK(compileAll(round, job));
        KILN_CHECK(job.advance("Compiling", 1, 1)); // A cancel shows in the outcomes as a failure to compile.
        return assemble();
    }

private:
    struct Outcome {
        Result<MachineCode> code;
        bool wasCached = true;
        TargetReport::Divergence divergence;
    };

    enum class Round : std::uint8_t { bases, variants };

    /// Without a compile, an edit keeps its old code. That is known to go wrong with blending and with discarding.
    Result<> mayGoUnchecked(const Error& cause) const
    {
        for (PipelineIndex i = 0; i < m_archive.size() && m_options.split; ++i) {
            const Pipeline& pipeline = m_archive[i];
            const Pipeline& root = m_archive[m_archive.rootOf(i)];
            const auto discards = [&](const Pipeline& it) { return m_archive.state(it).isOn("raster.discard"); };
            const bool isRiskyVariant =
                !pipeline.checksum.stored && (pipeline.components[Slot::blend] != root.components[Slot::blend] ||
                                              discards(pipeline) != discards(root));
            if (isEdited(pipeline) || isRiskyVariant)
                return withAdvice(fail(Code::cannotConvert,
                                       "{} may need other machine code than it has, and cannot be compiled again. {}",
                                       pipeline.name, cause.message),
                                  "Bake it from its sources. To keep the code that it has, bake with --no-split.");
        }
        return {};
    }

    Result<> compileAll(Round round, Job& job)
    {
        const bool variants = round == Round::variants;
        std::vector<bool> isWanted(m_archive.size(), !m_isCompiled);
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            if (m_archive[i].isVariant() || isEdited(m_archive[i]))
                isWanted[i] = isWanted[m_archive.rootOf(i)] = true;
        }
        return forEachInParallel(m_archive.size(), variants ? "Checking variants" : "Compiling", job, [&] {
            return [&, compiler = std::make_shared<MachineCompiler>(m_target, job)](std::size_t index) {
                if (isWanted[index] && m_archive[index].isVariant() == variants)
                    compile(*compiler, static_cast<PipelineIndex>(index));
            };
        });
    }

    void compile(MachineCompiler& compiler, PipelineIndex index)
    {
        Outcome& outcome = m_outcomes[index];
        const auto request = machineRequestFor(m_archive, m_archive[index]);
        outcome.code =
            request.and_then([&](const MachineRequest& it) { return compiler.compile(it, &outcome.wasCached); });
        const PipelineIndex root = m_archive.rootOf(index);
        if (root == index || !outcome.code || !m_outcomes[root].code)
            return;
        if (auto stages = differingStages(*outcome.code, *m_outcomes[root].code); !stages.empty())
            outcome.divergence = {m_archive[index].name,
                                  culprits(compiler, machineRequestFor(m_archive, m_archive[root]).value(),
                                           *m_outcomes[root].code, *request),
                                  std::move(stages)};
    }

    void install(PipelineIndex which, const MachineCode& code)
    {
        Pipeline& pipeline = m_archive.edit(which);
        PipelineState state = stateAsBytecode(m_archive, pipeline);
        for (const Stage stage : pso::allStages) {
            const ComponentIndex bytecode = m_archive.bytecodeOf(pipeline, stage);
            if (bytecode == noComponent)
                continue;
            const int index = static_cast<int>(stage);
            state.set(pso::field("stage.#.bytecode", index), state.get("shader.#", index));
            for (const auto& [pattern, value] : code[stage].statistics)
                state.set(pso::field(pattern, index), Value::of(value));
            const ComponentIndex metadata = pipeline.components[pso::metadataSlot(stage)] =
                m_archive.addState(state.group(pso::metadataSlot(stage)));
            m_archive.components.edit(metadata).bytecode = bytecode;
            Provenance source = m_archive.provenance(bytecode).value_or(Provenance());
            if (const std::string* own = pipeline.ownSource(pso::instructionsSlot(stage)))
                source.source = *own;

            // A driver drops a stage that can have no effect.
            ComponentIndex& instructions = pipeline.components[pso::instructionsSlot(stage)] = noComponent;
            if (!code[stage].code.empty())
                instructions = m_archive.addComponent(ComponentKind::shader, SharedBytes(code[stage].code));
            m_archive.noteSource(which, pso::instructionsSlot(stage), source);
        }
    }

    /// Gives a variant its base's code, once the base has its own.
    void inheritCode(PipelineIndex index, std::vector<bool>& hasInherited)
    {
        if (hasInherited[index])
            return;
        hasInherited[index] = true;
        Pipeline& pipeline = m_archive.edit(index);
        Outcome& outcome = m_outcomes[index];
        if (pipeline.isVariant())
            inheritCode(pipeline.base, hasInherited);

        // A base that was split off has other code than the one that this variant was first compared with.
        const PipelineIndex root = m_archive.rootOf(index);
        if (pipeline.isVariant() && outcome.code && m_outcomes[root].code &&
            !m_outcomes[root].divergence.stages.empty()) {
            outcome.divergence = {pipeline.name, {}, differingStages(*outcome.code, *m_outcomes[root].code)};
            for (const Setting& setting : settingsOf(m_archive.overrides(pipeline)))
                outcome.divergence.fields.push_back(setting.field->path);
        }
        const bool standsAlone = m_options.split && !outcome.divergence.stages.empty();
        if (standsAlone) {
            pipeline.base = noPipeline;
            pipeline.overrides = noComponent;
        }
        if (pipeline.isVariant()) {
            std::copy_n(m_archive[pipeline.base].components.begin(), 2 * pso::stageCount, pipeline.components.begin());
        } else if (outcome.code && (standsAlone || !m_isCompiled || isEdited(pipeline))) {
            install(index, *outcome.code);
            if (!outcome.wasCached)
                m_report.compiled.push_back(pipeline.name);
        }
    }

    Result<TargetReport> assemble()
    {
        std::vector<bool> goes(m_archive.size());
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            const Outcome& outcome = m_outcomes[i];
            goes[i] = !outcome.code && !m_isCompiled && !m_archive[i].isVariant();
            if (goes[i])
                m_report.failures.push_back({m_archive[i].name, outcome.code.error().message});
            else if (!outcome.code && m_report.whyUnchecked.empty())
                m_report.whyUnchecked = fmt::format("{}: {}", m_archive[i].name, outcome.code.error().message);
        }
        if (m_isCompiled && !m_report.whyUnchecked.empty())
            KILN_CHECK(mayGoUnchecked({Code::unavailable, m_report.whyUnchecked}));
        includeVariants(m_archive, goes);
        if (!goes.empty() && std::ranges::count(goes, false) == 0)
            return withAdvice(fail(Code::cannotConvert, "No pipeline can be compiled for {}. {}: {}", m_target.name,
                                   m_report.failures[0].pipeline, m_report.failures[0].reason),
                              "Bake it without a target.");

        std::vector<bool> hasInherited(m_archive.size());
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            inheritCode(i, hasInherited);
            if (!m_outcomes[i].divergence.stages.empty())
                m_report.divergences.push_back(m_outcomes[i].divergence);
        }
        m_archive.removeIf([&](PipelineIndex i) { return goes[i]; });
        m_archive.target = m_target.name;
        return std::move(m_report);
    }

    Archive& m_archive;
    const MachineTarget& m_target;
    const TargetOptions& m_options;
    bool m_isCompiled; // For this target, so only variants and edits are compiled.
    std::vector<Outcome> m_outcomes;
    TargetReport m_report;
};

Result<> restoreBytecode(Archive& archive)
{
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        const PipelineState state = stateAsBytecode(archive, archive[i]);
        for (const Stage stage : pso::allStages) {
            const ComponentIndex bytecode = archive.bytecodeOf(archive[i], stage);
            if (state.hasStage(stage) && bytecode == noComponent)
                return inContext(Result<>(bytecodeWasStripped()), archive[i].name);
            archive.edit(i).components[pso::instructionsSlot(stage)] = bytecode;
            archive.edit(i).components[pso::metadataSlot(stage)] =
                archive.addState(state.group(pso::metadataSlot(stage)));
        }
    }
    archive.target = pso::bytecodeTarget;
    return {};
}

} // namespace

std::string TargetReport::Divergence::describe() const
{
    return fmt::format("{} would compile to another {} than its base has, because of {}.", variant,
                       fmt::join(mapped(stages, [](Stage stage) { return pso::lowerCase(label(stage)); }), " and "),
                       listed(fields, 4));
}

Result<TargetReport> retarget(Archive& archive, const TargetOptions& options, Job& job)
{
    const std::string wanted = options.name.value_or(archive.target);
    TargetReport report;
    if (const auto target = findMachineTarget(wanted)) {
        KILN_TRY(report, Retargeter(archive, **target, options).run(job));
    } else if (wanted != archive.target) {
        KILN_CHECK(wanted == pso::bytecodeTarget ? restoreBytecode(archive) : tl::unexpected(target.error()));
    }
    for (ComponentIndex i = 0; i < archive.components.size() && options.strip && archive.target != pso::bytecodeTarget;
         ++i) {
        archive.components.edit(i).bytecode = noComponent;
        archive.components.edit(i).isLoose = false;
    }
    return report;
}

} // namespace psokiln
