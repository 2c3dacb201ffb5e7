#pragma once

#include "live/layer/handle_table.h"
#include "live/layer/looks.h"
#include "live/link/channel.h"

#include <psokiln/runtime/vulkan/describer.h>

namespace psokiln::live {

/// All that the layer keeps for a device that is being recorded. A thread of its own talks to the recorder, and
/// compiles what that wishes for.
class Guest {
public:
    /// Waits a moment for the first wishes, so that they hold from the first pipeline on.
    Guest(Socket socket, News::Program program, const vulkan::Device& device, vulkan::Loader loader);
    Guest(const Guest&) = delete;
    Guest& operator=(const Guest&) = delete;
    ~Guest();

    /// False once the recorder has gone or the game is ending. No more pipelines are described then.
    bool isHeard() const { return m_isHeard && !m_isEnding; }
    /// Stops recording, and sends what is left, unless the recorder stalls.
    void finish();

    /// Keeps a shader module's debug name for the pipelines that will be made from it. An empty one removes it.
    void nameModule(std::uint64_t module, std::string_view name);
    std::string nameOfModule(std::uint64_t module);

    vulkan::Describer describer;
    Journal journal;
    Looks looks;
    HandleTable<Known, 16> pipelines;

private:
    void serve();
    /// False if nothing moved. It needs the lock of the channel.
    bool exchange();

    std::timed_mutex m_channelMutex;
    Channel m_channel;
    std::atomic<bool> m_isHeard = true;
    bool m_hasWishes = false;
    std::mutex m_mutex;
    std::unordered_map<std::uint64_t, std::string> m_moduleNames;
    std::atomic<bool> m_isEnding = false;
    std::thread m_thread;
};

} // namespace psokiln::live
