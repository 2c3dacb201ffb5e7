#pragma once

#include "live/link/messages.h"
#include "model/archive.h"

namespace psokiln::live {

/// Gathers the layers' news into an archive.
class Recording {
public:
    /// `program` names it where its layer does not.
    explicit Recording(std::string program = {}) : m_application{std::move(program)} {}

    /// An error means that the sender cannot be trusted any further. What it sent before stays.
    Result<> add(const News& news);
    /// `why` is a sentence.
    void noteSkipped(const std::string& why, std::uint64_t count = 1);

    Archive archive() const;
    Timeline timeline() const;
    PipelineIndex size() const { return m_archive.size(); }
    std::size_t frameCount() const { return m_timeline.frames.size(); }
    /// Goes up with each new pipeline, name and first bind, and not with each frame.
    std::uint64_t revision() const { return m_changes; }
    std::vector<PipelineIndex> drawnNow() const;
    /// Why the game does not draw as wished, for each pipeline that has a reason.
    std::map<Key, std::string> obstacles(const Wishes& wishes) const;

private:
    struct Entry {
        Key key{};
        bool isLibrary = false;
        std::optional<News::Creation> firstCreation;
        std::uint32_t slowestCreation = 0;
        std::uint64_t binds = 0;
        std::uint32_t lastBound = 0;
        std::uint32_t outdatedNews = 0; ///< How many in a row had binds from before its present wish.
        bool hasShownWish = false;
        std::string name;
        std::string passLabel;
        std::string answer;
    };

    Result<> addPipeline(Bytes manifest);
    void addName(const News::Name& name);
    void addEvent(const Timeline::Event& event);
    /// Null for a key that no manifest has had.
    Entry* entryOf(Key key);
    std::function<bool(const Entry&)> drawnNowTest() const;

    Application m_application;
    Archive m_archive; // Without what the entries have.
    std::vector<Entry> m_entries;
    std::unordered_map<Key, PipelineIndex> m_indexes;
    std::unordered_map<ContentId, SharedBytes> m_components;
    Timeline m_timeline;
    std::map<std::string, std::uint64_t> m_skipped;
    std::uint64_t m_changes = 0;
};

} // namespace psokiln::live
