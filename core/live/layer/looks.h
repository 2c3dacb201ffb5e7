#pragma once

#include "live/layer/journal.h"
#include "live/layer/look_plan.h"

#include <set>

namespace psokiln::live {

/// How a pipeline is drawn in place of how the game made it. Commands may be using it, so it lasts as long as the
/// device.
struct Look {
    bool isHidden = false;
    std::optional<vulkan::Pipeline> twin;
    pso::FieldValues overrides;
    vulkan::VariantStates::Set overridden = 0;
};

/// Turns the recorder's wishes into looks, and gives them to the pipelines. Any thread may call it.
class Looks {
public:
    Looks(const vulkan::Device& device, vulkan::Loader loader, Journal& journal);

    /// They take effect through meetNextWish().
    void setWishes(Wishes wishes);
    /// Does one pipeline whose wish has changed, which may take a compile. False if none is left.
    bool meetNextWish();
    void meetWishFor(Known& pipeline);

    /// Sets dynamic state in a command buffer.
    const vulkan::VariantStates& states() const { return m_states; }

private:
    pso::Result<Look> create(const Known& pipeline, const Wish& wish) const;
    pso::Result<> checkOverrides(pso::PipelineState state, const pso::FieldValues& overrides) const;

    const vulkan::Gpu m_gpu;
    const vulkan::VariantStates m_states{m_gpu};
    const vulkan::Loader m_loader;
    Journal& m_journal;
    std::mutex m_mutex;
    Wishes m_wishes;
    std::set<Key> m_changed;
    std::map<std::pair<Key, ContentId>, pso::Result<Look>> m_looks; // By pipeline and wish.
};

} // namespace psokiln::live
