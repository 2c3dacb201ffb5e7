#include "live/layer/looks.h"

namespace psokiln::live {

Looks::Looks(const vulkan::Device& device, vulkan::Loader loader, Journal& journal)
    : m_gpu(device, {}), m_loader(std::move(loader)), m_journal(journal)
{
}

void Looks::setWishes(Wishes wishes)
{
    const std::scoped_lock lock(m_mutex);
    const auto noteMissing = [this](const Wishes& some, const Wishes& others) {
        for (const auto& [key, wish] : some) {
            if (const auto other = others.find(key); other == others.end() || other->second != wish)
                m_changed.insert(key);
        }
    };
    noteMissing(wishes, m_wishes);
    noteMissing(m_wishes, wishes);
    m_wishes = std::move(wishes);
}

bool Looks::meetNextWish()
{
    std::unique_lock lock(m_mutex);
    if (m_changed.empty())
        return false;
    const Key key = m_changed.extract(m_changed.begin()).value();
    lock.unlock();
    if (Known* pipeline = m_journal.find(key))
        meetWishFor(*pipeline);
    return true;
}

void Looks::meetWishFor(Known& pipeline)
{
    const auto presentWish = [&] { return m_wishes.contains(pipeline.key) ? m_wishes.at(pipeline.key) : Wish(); };
    std::unique_lock lock(m_mutex);
    const Wish wish = presentWish();
    if (wish == Wish()) {
        pipeline.look = nullptr;
        return;
    }
    const std::pair name(pipeline.key, pso::contentId(toBytes(wish)));
    if (!m_looks.contains(name)) {
        lock.unlock(); // The driver may compile for a long time.
        pso::Result<Look> created = create(pipeline, wish);
        lock.lock();
        m_looks.try_emplace(name, std::move(created));
    }
    if (wish != presentWish()) // The newer one has its turn.
        return;
    const pso::Result<Look>& look = m_looks.at(name);
    const Look* now = look ? &*look : nullptr;
    if (pipeline.look.exchange(now) != now || !look) // A game may make the same pipeline again, which is no news.
        m_journal.noteAnswer(pipeline.key, look ? "" : look.error().message);
}

pso::Result<Look> Looks::create(const Known& pipeline, const Wish& wish) const
{
    KILN_TRY(const auto borrowed,
             pso::BorrowingPipeline::deserialize(pipeline.manifest, pipeline.components, pso::bytecodeTarget));
    KILN_TRY(const pso::PipelineDescription original, borrowed.description());
    KILN_TRY(LookPlan plan, planLook(original, wish));
    if (wish.mark == Wish::Mark::hidden)
        return Look{.isHidden = true};
    KILN_CHECK(checkOverrides(original.state, plan.overrides));
    Look look{.overrides = std::move(plan.overrides), .overridden = plan.overridden};
    if (plan.twin) {
        KILN_TRY(look.twin, m_loader.load(std::move(*plan.twin)));
    }
    return look;
}

/// A value needs the same features of the device at draw time as in a pipeline.
pso::Result<> Looks::checkOverrides(pso::PipelineState state, const pso::FieldValues& overrides) const
{
    for (const pso::Field& field : pso::allFields()) {
        if (const pso::Value* value = overrides.find(field.id);
            pso::isDerivable(state.kind, field.slot) && state.get(field).dynamic)
            state.set(field, value ? *value : pso::Value::of(field.defaultBits));
    }
    for (const vulkan::Unsupported& lack : m_loader.unsupportedIn(state)) {
        if (lack.field && overrides.find(lack.field->id))
            return pso::fail(pso::ErrorCode::unsupported, lack.message);
    }
    return {};
}

} // namespace psokiln::live
