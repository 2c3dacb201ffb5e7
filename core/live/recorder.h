#pragma once

#include "live/launch.h"
#include "live/link/channel.h"
#include "live/recording.h"

#include <list>
#include <mutex>
#include <thread>

namespace psokiln::live {

struct RecordOptions {
    Path output;
    /// The program and its arguments. Empty where a launcher will start it, with the variables for launcherAddress().
    std::vector<std::string> command;
    Path folder; ///< Where the program starts. Empty for the present one.
    bool keepsBackup = true;
};

/// Listens to the layers in a running program, and keeps the output up to date with what they say. Each has a
/// thread of its own, so that a slow disk never holds up the game. The program outlives it.
class Recorder {
public:
    /// The output may replace none of the `inputs`. It is left alone until the first pipeline arrives.
    static Result<std::unique_ptr<Recorder>> start(RecordOptions options, Wishes wishes = {},
                                                   const FileVersions& inputs = {});
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    void setWishes(Wishes wishes);
    /// Gives what `look` makes of the Recording. News waits meanwhile.
    auto read(const auto& look) const
    {
        const std::scoped_lock lock(m_mutex);
        return std::invoke(look, m_recording);
    }
    std::map<Key, std::string> obstacles() const;

    struct Status {
        bool isConnected = false;
        bool isSaved = false;           ///< The output holds at least the first pipelines.
        std::optional<Error> saveError; ///< Why the last try at that failed. It goes on trying.
    };
    Status status() const;
    /// True once the program that it started has ended, with any that this one started. Only on the starting thread.
    bool hasProgramEnded();
    /// "game crashed or was killed." Empty if nothing went wrong with it. Only on the starting thread.
    std::string programTrouble() const;

    /// Takes what is still on its way, saves, and stops listening. Fails, with the reason, if no pipeline came. Any
    /// thread may call it, once.
    Result<> finish();

    const RecordOptions& options() const { return m_options; }

private:
    struct Peer {
        Channel channel;
        std::optional<int> wishesSent;
    };

    Recorder(RecordOptions options, std::unique_ptr<Listener> listener, Wishes wishes);
    void keepListening();
    void keepSaving();
    /// False if nothing moved.
    bool listen();
    bool takeNews(Peer& peer);
    Result<> save();
    Error whyEmpty() const;

    const RecordOptions m_options;
    std::optional<LaunchedProgram> m_program;
    std::unique_ptr<Listener> m_listener;
    std::list<Peer> m_peers;
    Job m_saving;

    mutable std::mutex m_mutex;
    Recording m_recording;
    Wishes m_wishes;
    int m_wishesVersion = 0;
    Status m_status;
    bool m_hasHadNews = false;
    std::string m_programTrouble;
    std::string m_linkError;

    std::atomic<bool> m_isEnding = false;
    std::thread m_listeningThread;
    std::thread m_savingThread;
};

} // namespace psokiln::live
