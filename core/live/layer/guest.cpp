#include "live/layer/guest.h"

namespace psokiln::live {
namespace {

using namespace std::chrono_literals;
using Clock = Journal::Clock;

constexpr auto turn = 4ms;
constexpr auto betweenNews = 50ms;
/// The longest that a stalled recorder holds up the game, as it creates its device and as it ends.
constexpr auto patience = 1s;

} // namespace

Guest::Guest(Socket socket, News::Program program, const vulkan::Device& device, vulkan::Loader loader)
    : journal(std::move(program)), looks(device, std::move(loader), journal), m_channel(std::move(socket))
{
    for (const auto end = Clock::now() + patience; m_isHeard && !m_hasWishes && Clock::now() < end;) {
        if (!exchange())
            std::this_thread::sleep_for(1ms);
    }
    m_thread = std::thread(&Guest::serve, this);
}

Guest::~Guest()
{
    finish();
    m_thread.join();
}

bool Guest::exchange()
{
    const bool hasMoved = m_channel.exchange();
    auto wishes = m_channel.inbox.take<Wishes>();
    for (; wishes && *wishes; wishes = m_channel.inbox.take<Wishes>()) {
        looks.setWishes(std::move(**wishes));
        m_hasWishes = true;
    }
    if (!wishes || !m_channel.isOpen()) {
        looks.setWishes({});
        m_isHeard = false;
    }
    return hasMoved;
}

void Guest::serve()
{
    for (Clock::time_point nextNews; isHeard();) {
        std::unique_lock lock(m_channelMutex);
        if (m_channel.isIdle() && (Clock::now() >= nextNews || journal.hasUnsentPipelines())) {
            m_channel.send(journal.take());
            nextNews = Clock::now() + betweenNews;
        }
        const bool isSending = exchange() && !m_channel.isIdle();
        lock.unlock();
        const Clock::time_point endOfTurn = Clock::now() + turn;
        while (looks.meetNextWish() && (!m_isHeard || Clock::now() < endOfTurn)) {
        }
        if (!isSending)
            std::this_thread::sleep_until(endOfTurn);
    }
}

void Guest::finish()
{
    m_isEnding = true;
    // A thread that holds a lock may be gone: Windows ends them all before this runs, and a forked child has none.
    const std::unique_lock lock(m_channelMutex, patience);
    if (!lock || !m_isHeard || journal.isStuck(patience))
        return;
    bool hasTakenAll = false;
    for (Clock::time_point moved = Clock::now(); m_channel.isOpen() && Clock::now() < moved + patience;) {
        if (m_channel.isIdle() && hasTakenAll)
            return;
        if (m_channel.isIdle()) {
            m_channel.send(journal.take());
            hasTakenAll = !journal.hasUnsentPipelines();
        }
        if (m_channel.exchange())
            moved = Clock::now();
        else
            std::this_thread::sleep_for(1ms);
    }
}

void Guest::nameModule(std::uint64_t module, std::string_view name)
{
    const std::scoped_lock lock(m_mutex);
    if (name.empty())
        m_moduleNames.erase(module);
    else
        m_moduleNames[module] = name;
}

std::string Guest::nameOfModule(std::uint64_t module)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_moduleNames.find(module);
    return found == m_moduleNames.end() ? "" : found->second;
}

} // namespace psokiln::live
