#include "live/layer/commands.h"

namespace psokiln::live {

HandleTable<HookedDevice, 4>& allDevices()
{
    static auto& table = *new HandleTable<HookedDevice, 4>;
    return table;
}

HandleTable<Commands, 12>& allCommands()
{
    static auto& table = *new HandleTable<Commands, 12>;
    return table;
}

void Commands::begin()
{
    labels.clear();
    values.blend.attachmentCount = 0;
    m_binds.clear();
    m_labelled.clear();
    m_look = nullptr;
    m_setByGame = 0;
}

VkPipeline Commands::beforeBind(VkPipelineBindPoint point, VkPipeline pipeline)
{
    Known* known = device.guest->pipelines.find(pipeline);
    const Look* look = known ? known->look.load(std::memory_order_acquire) : nullptr;
    if (known) {
        m_binds.push_back({known, look});
        if (!labels.empty() && !known->hasLabel.load(std::memory_order_relaxed))
            m_labelled.emplace_back(known, labels.back());
    }
    if (point != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return pipeline;
    // The next pipeline may count on what the game set earlier. It may also forbid setting that once it is bound.
    if (const Look* before = std::exchange(m_look, look))
        device.guest->looks.states().record(handle, values, before->overridden & m_setByGame);
    return look && look->twin ? look->twin->handle() : pipeline;
}

void Commands::afterSet(VkDynamicState state)
{
    const auto set = vulkan::VariantStates::setWith(state);
    m_setByGame |= set;
    override(set);
}

void Commands::override(vulkan::VariantStates::Set states) const
{
    if (!m_look || !(m_look->overridden & states))
        return;
    vulkan::FixedFunction edited = values;
    edited.read([this](const pso::Field& field) { return m_look->overrides.find(field.id); });
    device.guest->looks.states().record(handle, edited, m_look->overridden & states);
}

void Commands::execute(const Commands& secondary)
{
    m_binds.insert(m_binds.end(), secondary.m_binds.begin(), secondary.m_binds.end());
    m_labelled.insert(m_labelled.end(), secondary.m_labelled.begin(), secondary.m_labelled.end());
    for (const Bind& bind : labels.empty() ? std::span<const Bind>() : secondary.m_binds) {
        if (!bind.pipeline->hasLabel)
            m_labelled.emplace_back(bind.pipeline, labels.back());
    }
    m_look = nullptr; // The game has to bind a pipeline again.
}

void Commands::submit() const
{
    Journal& journal = device.guest->journal;
    journal.noteSubmitted(m_binds);
    for (const auto& [pipeline, label] : m_labelled) {
        if (!pipeline->hasLabel.exchange(true))
            journal.noteName(pipeline->key, News::Name::ofPass, label);
    }
}

} // namespace psokiln::live
