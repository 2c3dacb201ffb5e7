#pragma once

#include "lint/reflection_cache.h"
#include "state/state_cache.h"

namespace psokiln {

/// Each has a rule, which docs/lint.md lists. Pipelines with the same components share them, so they name no pipeline.
using SharedFindings = std::vector<std::shared_ptr<const Finding>>;

/// The rule against fixing a part of what is set at draw time. Only a bake breaks it: a running game can show that.
inline constexpr std::string_view partlyDynamicRule = "partly_dynamic";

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
    SharedFindings check(const Archive& archive, PipelineIndex index);

private:
    const ReflectedShader* shaderOf(const Archive& archive, const Pipeline& pipeline, Stage stage);
    const SharedFindings& findingsFrom(const lint::RuleSet& rules, const SlotSet& slots, const lint::Subject& subject);

    ReflectionCache& m_shaders;
    StateCache m_states;
    std::unordered_map<ContentId, const ReflectedShader*> m_reflections; // Saves decoding the name of the entry point.
    std::unordered_map<ContentId, SharedFindings> m_findings;
};

/// What the Linter finds, each with all its pipelines, and the pipelines with the same effect as an earlier one.
/// The worst come first.
Result<std::vector<Finding>> lintArchive(const Archive& archive, ReflectionCache& shaders, Job& job);

std::vector<std::string_view> allLintCodes();

} // namespace psokiln
