#include "live/recording.h"

#include "base/wording.h"
#include "state/vulkan_state.h"

#include <QString>

namespace psokiln::live {
namespace {

using Event = Timeline::Event;

/// A program may give any bytes as a name.
std::string cleanText(std::string_view text)
{
    QString clean = QString::fromUtf8(text.substr(0, 2 * News::Name::longest));
    std::ranges::replace_if(clean, [](QChar it) { return it.category() == QChar::Other_Control; }, ' ');
    return clean.trimmed().toStdString();
}

/// Programs name themselves and their shaders by paths, which say more about a machine than a recording should.
std::string withoutFolders(const std::string& path)
{
    return path.substr(path.find_last_of("/\\") + 1);
}

} // namespace

Recording::Entry* Recording::entryOf(Key key)
{
    const auto found = m_indexes.find(key);
    return found == m_indexes.end() ? nullptr : &m_entries[found->second];
}

Result<> Recording::addPipeline(Bytes manifestBytes)
{
    KILN_TRY(const pso::Manifest manifest, orFail(pso::Manifest::decode(manifestBytes), Code::invalidRequest));
    pso::ComponentLocations locations{};
    for (const Slot slot : pso::allSlots) {
        if (const auto found = m_components.find(manifest.records[slot].id); found != m_components.end())
            locations[slot] = found->second.view();
    }
    KILN_TRY(const auto checked, orFail(pso::BorrowingPipeline::deserialize(manifest, locations, pso::bytecodeTarget),
                                        Code::invalidRequest));
    KILN_TRY(PipelineState state, orFail(checked.state(), Code::invalidRequest));
    if (state.api != Api::vulkan || state.kind == PipelineKind::rayTracing)
        return fail(Code::invalidRequest, "It sent a pipeline of a kind that the layer does not record.");
    const Key key = keyOf(manifest, state.group(Slot::hints));
    if (entryOf(key)) // Another device has made the same.
        return {};

    Pipeline pipeline{.name = toString(key), .kind = manifest.kind, .api = manifest.api};
    for (const Slot slot : pso::allSlots) {
        if (slot != Slot::hints && !locations[slot].empty())
            pipeline.components[slot] =
                m_archive.addComponent(pso::kindOf(slot), m_components[manifest.records[slot].id]);
    }
    state.group(Slot::hints).setExtra({std::string(vulkan::paths::recorded), "true"});
    pipeline.components[Slot::hints] = m_archive.addState(state.group(Slot::hints));
    m_indexes.emplace(key, m_archive.add(std::move(pipeline)));
    m_entries.push_back({key, isLibrary(state)});
    return {};
}

void Recording::addName(const News::Name& name)
{
    Entry* entry = entryOf(name.key);
    const std::string text = cleanText(name.text);
    if (!entry || text.empty())
        return;
    const PipelineIndex index = m_indexes.at(name.key);
    if (name.of >= pso::stageCount) {
        // Several of the game's pipelines may be this one. The first name stays.
        std::string& kept = name.of == News::Name::ofPass ? entry->passLabel : entry->name;
        m_changes += kept.empty();
        kept = kept.empty() ? text : kept;
    } else if (const Slot slot{name.of};
               m_archive[index].components[slot] != noComponent && m_archive.sourceOf(m_archive[index], slot).empty()) {
        m_archive.noteSource(index, slot, {withoutFolders(text), m_archive.idOf(m_archive[index].components[slot])});
        ++m_changes;
    }
}

void Recording::addEvent(const Event& event)
{
    std::vector<Event>& events = m_timeline.events;
    if (events.size() < Timeline::mostEvents)
        events.insert(std::ranges::upper_bound(events, event.frame, {}, &Event::frame), event);
    else
        noteSkipped("A timeline has no room for more creations.");
}

Result<> Recording::add(const News& news)
{
    if (std::string name = withoutFolders(cleanText(news.program.name)); m_archive.size() == 0 && !name.empty())
        m_application = {std::move(name), {}, cleanText(news.program.engine)};
    for (const SharedBytes& component : news.components)
        m_components.try_emplace(pso::contentId(component.view()), component);
    for (const Blob& manifest : news.manifests)
        KILN_CHECK(addPipeline(manifest));

    const std::size_t firstFrame = frameCount();
    const std::size_t taken = std::min(news.frames.size(), Timeline::mostFrames - firstFrame);
    std::ranges::copy(std::span(news.frames).first(taken), std::back_inserter(m_timeline.frames));
    noteSkipped("A timeline has no room for more frames.", news.frames.size() - taken);
    const auto frameOf = [&](std::uint32_t inNews) {
        return static_cast<std::uint32_t>(std::min(firstFrame + inNews, frameCount()));
    };
    for (News::Creation creation : news.creations) {
        creation.frame = frameOf(creation.frame);
        addEvent({creation.key, creation.frame, Event::Kind::made, creation.end, creation.duration});
        if (Entry* entry = entryOf(creation.key)) {
            m_changes += !entry->firstCreation;
            entry->firstCreation = entry->firstCreation.value_or(creation);
            entry->slowestCreation = std::max(entry->slowestCreation, creation.duration);
        }
    }
    for (const auto& [key, whyNot] : news.answers) {
        if (Entry* entry = entryOf(key)) {
            entry->answer = cleanText(whyNot);
            entry->outdatedNews = 0;
            entry->hasShownWish = false;
        }
    }
    for (const News::Use& use : news.uses) {
        Entry* entry = entryOf(use.key);
        if (!entry)
            continue;
        if (entry->binds == 0)
            addEvent({use.key, frameOf(use.firstFrame), Event::Kind::firstBound});
        m_changes += entry->binds == 0;
        entry->binds += use.binds;
        entry->lastBound = frameOf(use.lastFrame);
        entry->hasShownWish |= use.binds > use.outdated;
        entry->outdatedNews = use.outdated > 0 ? entry->outdatedNews + 1 : 0;
    }
    for (const auto& [key, frame] : news.shown)
        addEvent({key, frameOf(frame), Event::Kind::editShown});
    std::ranges::for_each(news.names, [this](const News::Name& name) { addName(name); });
    for (const auto& [why, count] : news.skipped)
        noteSkipped(cleanText(why), count);
    return {};
}

void Recording::noteSkipped(const std::string& why, std::uint64_t count)
{
    constexpr std::size_t mostReasons = 100;
    if (count > 0)
        m_skipped[m_skipped.size() < mostReasons || m_skipped.contains(why) ? why : "There were other reasons too."] +=
            count;
}

std::function<bool(const Recording::Entry&)> Recording::drawnNowTest() const
{
    constexpr std::uint64_t latestMicroseconds = 500'000;
    std::size_t first = frameCount();
    for (std::uint64_t time = 0; first > 0 && (time < latestMicroseconds || first + 2 > frameCount());)
        time += m_timeline.frames[--first];
    return [first](const Entry& entry) { return entry.binds > 0 && entry.lastBound >= first; };
}

std::vector<PipelineIndex> Recording::drawnNow() const
{
    return indexesWhere(
        size(), [this, isDrawnNow = drawnNowTest()](PipelineIndex each) { return isDrawnNow(m_entries[each]); });
}

Timeline Recording::timeline() const
{
    Timeline timeline = m_timeline;
    for (const auto& [why, count] : m_skipped)
        timeline.notes.push_back(fmt::format("Left out {}: {}", count == 1 ? "once" : grouped(count) + " times", why));
    return timeline;
}

Archive Recording::archive() const
{
    Archive archive = m_archive;
    archive.timeline = std::make_shared<Timeline>(timeline());
    archive.onlyInItsFormat = {"Frame times, creation times, tags and use counts are left out."};
    std::map<Tag, std::shared_ptr<const Tag>> known;
    const auto share = [&](const Tag& tag) {
        return remembered(known, tag,
                          [&] { return archive.knownTags.emplace_back(KnownTag{std::make_shared<Tag>(tag)}).tag; });
    };
    Tags ofAll;
    if (!m_application.name.empty())
        ofAll.push_back(archive.applications.emplace_back(m_application).tag());

    const auto isDrawnNow = drawnNowTest();
    for (PipelineIndex i = 0; const Entry& entry : m_entries) {
        Tags tags = ofAll;
        for (const Tag& tag : {Tag{TagKind::material, entry.name}, Tag{TagKind::passLabel, entry.passLabel}}) {
            if (!tag.text.empty())
                tags.push_back(share(tag));
        }
        SharedAnnotations& shared = archive.edit(i++).annotations;
        Annotations own = shared ? *shared : Annotations();
        own.sharedTags = std::make_shared<Tags>(std::move(tags));
        own.recordedKey = entry.key;
        own.isDrawnNow = isDrawnNow(entry);
        own.measures[MeasureKind::firstFrame] = entry.firstCreation ? entry.firstCreation->frame : frameCount();
        own.measures[MeasureKind::thread] = entry.firstCreation ? entry.firstCreation->thread : 0;
        own.measures[MeasureKind::compileTime] = entry.slowestCreation;
        if (!entry.isLibrary)
            own.measures[MeasureKind::bindCount] = entry.binds;
        shared = std::make_shared<Annotations>(std::move(own));
    }
    return archive;
}

std::map<Key, std::string> Recording::obstacles(const Wishes& wishes) const
{
    constexpr std::uint32_t mostNewsInFlight = 8; // A game records its commands a few frames ahead.
    const auto isDrawnNow = drawnNowTest();
    std::map<Key, std::string> reasons;
    for (const auto& [key, wish] : wishes) {
        const auto found = m_indexes.find(key);
        const Entry* entry = found == m_indexes.end() ? nullptr : &m_entries[found->second];
        if (!entry)
            reasons[key] = "The game has not made this pipeline.";
        else if (!entry->answer.empty())
            reasons[key] = entry->answer;
        else if (entry->binds == 0)
            reasons[key] = "The game has not drawn with this pipeline.";
        else if (!isDrawnNow(*entry) && (wish.mark != Wish::Mark::none || !entry->hasShownWish))
            reasons[key] = "The game is not drawing with this pipeline now. Some draw again only when something moves.";
    }
    for (const Entry& entry : m_entries) { // Such commands also keep a wish that was taken back.
        if (entry.outdatedNews > mostNewsInFlight && isDrawnNow(entry))
            reasons.try_emplace(entry.key, "The game recorded its commands once, so it shows no change. Try resizing "
                                           "its window, or record again and start with your edits.");
    }
    return reasons;
}

} // namespace psokiln::live
