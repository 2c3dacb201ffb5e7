#pragma once

#include "lint/reflection_cache.h"
#include "state/state_cache.h"

namespace psokiln {

/// State that a driver would refuse, or that is legal but probably not meant. docs/lint.md lists the rules.
struct Problem {
    std::string_view code;
    Severity severity = Severity::warning;
    PipelineIndex pipeline = noPipeline;
    const Field* field = nullptr; ///< The one to mark, if any.
    std::string message;
    pso::FieldValues fix; ///< Empty if no change of derivable state puts it right.
    bool isFixedByReset = false;

    bool hasFix() const { return !fix.empty() || isFixedByReset; }
    /// "Set Fill to Solid."
    std::string describeFix() const;
};

/// One cause, with every pipeline that has it. `pipeline` is the first of them.
struct SharedProblem : Problem {
    std::vector<PipelineIndex> pipelines;
};

namespace lint {
struct RuleSet;
struct Subject;
} // namespace lint

/// Applies the rules that look at one pipeline alone. Each runs once for each distinct combination of the components
/// that it reads, however many pipelines have it. For one thread.
class Linter {
public:
    explicit Linter(ReflectionCache& shaders) : m_shaders(shaders) {}

    /// Worst first.
    std::vector<Problem> check(const Archive& archive, PipelineIndex index);

private:
    const ReflectedShader* shaderOf(const Archive& archive, const Pipeline& pipeline, Stage stage);
    const std::vector<Problem>& problemsFrom(const lint::RuleSet& rules, const SlotSet& slots,
                                             const lint::Subject& subject);

    ReflectionCache& m_shaders;
    StateCache m_states;
    std::unordered_map<ContentId, const ReflectedShader*> m_reflections; // Saves decoding the name of the entry point.
    std::unordered_map<ContentId, std::vector<Problem>> m_problems;
};

/// The Linter's problems for every pipeline, and the pipelines with the same effect as an earlier one. Worst first.
Result<std::vector<SharedProblem>> lintArchive(const Archive& archive, ReflectionCache& shaders, Job& job);

std::vector<std::string_view> allLintCodes();

} // namespace psokiln
