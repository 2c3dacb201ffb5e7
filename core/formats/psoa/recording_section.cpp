#include "formats/psoa/recording_section.h"

namespace psokiln::psoa {
namespace {

void writeCounted(pso::ByteWriter& out, const auto& items, const auto& writeOne)
{
    out.u32(static_cast<std::uint32_t>(items.size()));
    std::ranges::for_each(items, writeOne);
}

void readCounted(pso::ByteReader& in, auto& items, const auto& readOne)
{
    for (std::uint32_t left = in.u32(); left > 0 && in.ok(); --left)
        items.push_back(readOne());
}

} // namespace

void RecordingSection::Entry::annotate(Annotations& annotations) const
{
    annotations.recordedKey = key;
    annotations.isDrawnNow = isDrawnNow;
    annotations.measures[MeasureKind::firstFrame] = firstFrame;
    annotations.measures[MeasureKind::thread] = thread;
    annotations.measures[MeasureKind::compileTime] = microseconds;
}

std::optional<RecordingSection> RecordingSection::decode(Bytes bytes)
{
    using Event = Timeline::Event;
    RecordingSection section;
    Timeline& timeline = section.timeline;
    pso::ByteReader in(bytes);
    readCounted(in, section.pipelines,
                [&] { return Entry{in.text(), ContentId{in.u64()}, in.u32(), in.u32(), in.u32(), in.u8() != 0}; });
    readCounted(in, timeline.frames, [&] { return in.u32(); });
    readCounted(in, timeline.events,
                [&] { return Event{ContentId{in.u64()}, in.u32(), Event::Kind{in.u8()}, in.u32(), in.u32()}; });
    readCounted(in, timeline.notes, [&] { return std::string(in.text()); });
    if (!in.finished() || !std::ranges::is_sorted(timeline.events, {}, &Event::frame))
        return std::nullopt;
    return section;
}

Blob RecordingSection::encode(const Archive& archive)
{
    if (!archive.timeline)
        return {};
    Blob bytes;
    pso::ByteWriter out(bytes);
    const auto isRecorded = [&](PipelineIndex each) { return archive[each].recordedKey() != ContentId(); };
    writeCounted(out, indexesWhere(archive.size(), isRecorded), [&](PipelineIndex each) {
        const Pipeline& pipeline = archive[each];
        out.text(pipeline.name);
        out.u64(static_cast<std::uint64_t>(pipeline.recordedKey()));
        for (const MeasureKind kind : {MeasureKind::firstFrame, MeasureKind::thread, MeasureKind::compileTime})
            out.u32(static_cast<std::uint32_t>(pipeline.measure(kind).value_or(0)));
        out.u8(pipeline.annotations->isDrawnNow);
    });
    writeCounted(out, archive.timeline->frames, [&](std::uint32_t frame) { out.u32(frame); });
    writeCounted(out, archive.timeline->events, [&](const Timeline::Event& event) {
        out.u64(static_cast<std::uint64_t>(event.key));
        out.u32(event.frame);
        out.u8(static_cast<std::uint8_t>(event.kind));
        out.u32(event.end);
        out.u32(event.duration);
    });
    writeCounted(out, archive.timeline->notes, [&](const std::string& note) { out.text(note); });
    return bytes;
}

} // namespace psokiln::psoa
