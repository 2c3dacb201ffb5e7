#include "live/recorder.h"

#include "bake/bake.h"

#include <QElapsedTimer>

namespace psokiln::live {

using namespace std::chrono_literals;

Recorder::Recorder(RecordOptions options, std::unique_ptr<Listener> listener, Wishes wishes)
    : m_options(std::move(options)),
      m_listener(std::move(listener)),
      m_recording(m_options.command.empty() ? "" : fileName(toPath(m_options.command.front()))),
      m_wishes(std::move(wishes))
{
}

Result<std::unique_ptr<Recorder>> Recorder::start(RecordOptions options, Wishes wishes, const FileVersions& inputs)
{
    KILN_CHECK(requireLayer());
    KILN_TRY(const Format* format, formatForWriting(options.output));
    if (!format->isNative)
        return withAdvice(fail(Code::invalidRequest, "Only a .psoa can hold a recording's frame times."),
                          "Record to a .psoa, and then bake that to the other format.");
    if (inputs.find(options.output))
        return withAdvice(fail(Code::invalidRequest, "{} is in use, so the new recording cannot replace it.",
                               fileName(options.output)),
                          "Give the new recording another name.");
    if (const Path folder = absolutePath(options.output).parent_path(); !isFolder(folder))
        return withAdvice(fail(Code::cannotWrite, "Cannot write {}: there is no folder {}.", fileName(options.output),
                               toUtf8(folder)),
                          "Create that folder, or choose another.");

    const std::string address = options.command.empty() ? launcherAddress() : newAddress();
    KILN_TRY(auto listener, orFail(Listener::open(address), Code::invalidRequest));
    std::unique_ptr<Recorder> recorder(new Recorder(std::move(options), std::move(listener), std::move(wishes)));
    const RecordOptions& chosen = recorder->m_options;
    recorder->m_saving.files() = inputs;
    KILN_CHECK(checkOutput({chosen.output, FileKind::archive, chosen.keepsBackup}, recorder->m_saving));
    if (!chosen.command.empty()) {
        KILN_TRY(recorder->m_program, LaunchedProgram::start(chosen.command, chosen.folder, variablesFor(address)));
    }
    recorder->m_listeningThread = std::thread(&Recorder::keepListening, recorder.get());
    recorder->m_savingThread = std::thread(&Recorder::keepSaving, recorder.get());
    return recorder;
}

Recorder::~Recorder()
{
    if (m_savingThread.joinable())
        std::ignore = finish(); // Nobody is left to tell.
}

void Recorder::setWishes(Wishes wishes)
{
    const std::scoped_lock lock(m_mutex);
    m_wishesVersion += wishes != m_wishes;
    m_wishes = std::move(wishes);
}

std::map<Key, std::string> Recorder::obstacles() const
{
    const std::scoped_lock lock(m_mutex);
    return m_recording.obstacles(m_wishes);
}

Recorder::Status Recorder::status() const
{
    const std::scoped_lock lock(m_mutex);
    return m_status;
}

bool Recorder::hasProgramEnded()
{
    if (!m_program || !m_program->hasEnded())
        return false;
    const std::scoped_lock lock(m_mutex);
    m_programTrouble = m_program->trouble();
    return !m_status.isConnected;
}

std::string Recorder::programTrouble() const
{
    const std::scoped_lock lock(m_mutex);
    return m_programTrouble.empty() ? "" : fmt::format("{} {}.", m_program->name(), m_programTrouble);
}

/// False if the peer has to go.
bool Recorder::takeNews(Peer& peer)
{
    for (;;) {
        const auto news = orFail(peer.channel.inbox.take<News>(), Code::invalidRequest);
        const std::scoped_lock lock(m_mutex);
        if (news && !*news) {
            if (!peer.channel.isOpen() && !peer.channel.inbox.isEmpty())
                m_recording.noteSkipped("A program ended before it had sent its last pipelines and frames.");
            return peer.channel.isOpen();
        }
        const Result<> added = news.and_then(
            [this](const std::optional<News>& it) { return catchingExceptions([&] { return m_recording.add(*it); }); });
        if (!added) {
            m_linkError = added.error().message;
            m_recording.noteSkipped("A program was no longer listened to. " + m_linkError);
            return false;
        }
        m_hasHadNews = true;
    }
}

bool Recorder::listen()
{
    while (auto socket = m_listener->accept())
        m_peers.push_back({Channel(std::move(*socket))});
    bool hasMoved = false;
    m_peers.remove_if([&](Peer& peer) {
        if (const std::scoped_lock lock(m_mutex); peer.channel.isIdle() && peer.wishesSent != m_wishesVersion) {
            peer.channel.send(m_wishes);
            peer.wishesSent = m_wishesVersion;
        }
        hasMoved |= peer.channel.exchange();
        return !takeNews(peer);
    });
    const std::scoped_lock lock(m_mutex);
    m_status.isConnected = !m_peers.empty();
    return hasMoved;
}

void Recorder::keepListening()
{
    while (!m_isEnding) {
        if (!listen())
            std::this_thread::sleep_for(4ms);
    }
    // A game that is still running never falls silent.
    for (const auto end = std::chrono::steady_clock::now() + 1s; listen() && std::chrono::steady_clock::now() < end;) {
    }
    m_peers.clear();
    m_listener.reset();
}

void Recorder::keepSaving()
{
    // Each save writes the whole file, so a large recording is saved less often, to leave the machine to the game.
    constexpr qint64 shortestPauseMs = 1000;
    constexpr int pauseAfterPipelines = 10;
    constexpr int pauseAfterFrames = 100;
    std::pair<PipelineIndex, std::size_t> saved;
    QElapsedTimer sinceSave;
    qint64 costMs = 0;
    for (; !m_isEnding; std::this_thread::sleep_for(20ms)) {
        const auto held = read([](const Recording& it) { return std::pair(it.size(), it.frameCount()); });
        const qint64 pauseMs = costMs * (held.first != saved.first ? pauseAfterPipelines : pauseAfterFrames);
        if (held.first == 0 || held == saved ||
            (sinceSave.isValid() && !sinceSave.hasExpired(std::max(pauseMs, shortestPauseMs))))
            continue;
        sinceSave.start();
        if (save())
            saved = held;
        costMs = sinceSave.restart();
    }
}

Result<> Recorder::save()
{
    // No bake could make a recording again, so one that is replaced gets a lasting copy.
    const BakeOptions options{
        .output = m_options.output, .keepsBackup = m_options.keepsBackup && !status().isSaved, .hasOwnEdits = true};
    const Result<BakeResult> baked =
        catchingExceptions([&] { return bake(read(&Recording::archive), options, m_saving); });
    const std::scoped_lock lock(m_mutex);
    m_status.isSaved |= baked.has_value();
    m_status.saveError = baked ? std::nullopt : std::optional(baked.error());
    return baked.map([](const BakeResult&) {});
}

Error Recorder::whyEmpty() const
{
    const std::string name = m_program ? m_program->name() : "The program";
    const auto because = [](std::string what, std::string advice) {
        return Error{.code = Code::unavailable,
                     .message = "Nothing was recorded. " + std::move(what),
                     .advice = std::move(advice)};
    };
    if (!m_linkError.empty())
        return because("A program connected, and was not understood. " + m_linkError,
                       "Give the program the variables of this PSO Kiln.");
    if (m_hasHadNews)
        return because(fmt::format("{} made a Vulkan device, but no pipeline that can be recorded. {}", name,
                                   fmt::join(m_recording.timeline().notes, " ")),
                       "Let it run until it has drawn something.");
    const std::string unseen = " On Windows, a game that runs as administrator cannot be seen, since Vulkan keeps the "
                               "layer out of it. Start it, and whatever starts it, as an ordinary user.";
    if (!m_program)
        return because("No program with PSO Kiln's variables made a Vulkan device.",
                       "Set them in the launcher, and start the game after the recording has begun." + unseen);
    if (!m_programTrouble.empty())
        return because(fmt::format("{} started, but {} before it made a Vulkan device.", name, m_programTrouble),
                       "Run it by itself, and see what it says.");
    return because(
        name + " ran, but made no Vulkan device that PSO Kiln could see.",
        "Tell it to use Vulkan: -vulkan in Unreal, -force-vulkan in Unity, --rendering-driver vulkan in Godot. "
        "If it only hands over to a launcher, have the recording wait for a launcher's program instead." +
            unseen);
}

Result<> Recorder::finish()
{
    m_isEnding = true;
    m_listeningThread.join();
    m_savingThread.join();
    if (read(&Recording::size) == 0)
        return tl::unexpected(whyEmpty());
    return save();
}

} // namespace psokiln::live
