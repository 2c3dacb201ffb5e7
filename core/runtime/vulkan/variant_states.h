#pragma once

#include "runtime/vulkan/fixed_function.h"

namespace psokiln::vulkan {

/// The features that a dynamic state needs, with spaces between. Nothing if this library does not know the state.
std::optional<std::string_view> needsOfDynamicState(std::uint32_t number);

/// The dynamic states through which variants share a pipeline on one device.
class VariantStates {
public:
    /// Some of those states, a bit for each.
    using Set = std::uint32_t;
    /// The values that remain in a pipeline, in order of field.
    using Remainder = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

    explicit VariantStates(const Gpu& gpu);

    /// Zero for a state that only an engine sets.
    static Set setWith(VkDynamicState number);

    /// All that the device has, but for those that the pipeline leaves to the engine or cannot use.
    Set chooseFor(const PipelineState& state) const;
    /// Of the groups that a variant may change. Pipelines that agree in this and in all other groups are one.
    Remainder remainderOf(const PipelineState& state, Set set) const;
    /// Puts defaults in place of what the states will set. A driver's cache then knows the pipeline, whichever of the
    /// variants is loaded first.
    void clear(PipelineState& state, Set set) const;
    std::vector<VkDynamicState> numbersOf(Set set) const;
    void record(VkCommandBuffer commands, const FixedFunction& values, Set set) const;

    /// The names of the features in use.
    std::set<std::string_view> features() const;
    /// From now on it uses only those among these words.
    void limitTo(std::string_view settings);
    /// A sentence on why a variant that changes the field needs a pipeline of its own.
    std::string whyCompiledIn(const Field& field) const;

private:
    const Gpu& m_gpu;
    Set m_available = 0;
    std::vector<const Field*> m_firstFields; // By state.
    std::vector<Set> m_stateOfField;         // By FieldId.
};

} // namespace psokiln::vulkan
