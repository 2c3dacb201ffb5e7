#include "support/faults.h"

#include "bake/repair.h"
#include "formats/foz/record.h"
#include "integrity/crc_forensics.h"
#include "integrity/explain.h"
#include "model/combine.h"
#include "pso/text.h"
#include "support/fixtures.h"

#include <psokiln/pso/archive_layout.h>

#include <fmt/format.h>
#include <random>

namespace psokiln::test {
namespace {

struct Fault {
    Blob bytes;
    std::vector<Code> codes; ///< Any of these names it rightly.
    std::optional<std::uint64_t> offset;
};

/// Where the parts that a fault aims at lie, in either format.
struct Anatomy {
    std::vector<Place> contents;
    std::vector<Place> crcs;
    std::vector<Place> lengths;
    std::vector<Place> headers;
};

Anatomy anatomyOf(const Archive& archive)
{
    namespace layout = pso::layout;
    const Bytes file = archive.files[0].bytes.view();
    Anatomy parts;
    if (archive.format() == "foz") {
        parts.headers.push_back({0, foz::magic.size()});
        for (std::uint64_t at = foz::headerSize; at < file.size(); at = parts.contents.back().end()) {
            parts.contents.push_back({at + foz::Frame::size, foz::Frame::read(file, at).storedSize});
            parts.crcs.push_back({at + foz::Frame::crcOffset, 4});
            parts.lengths.push_back({at + foz::Frame::nameSize, 4});
            parts.headers.push_back({at, foz::Frame::nameSize});
        }
        return parts;
    }
    const auto header = layout::Header::read(file);
    const auto directory = *layout::Directory::read(
        header, file.subspan(layout::Header::size, header.sectionCount * layout::Section::size));
    parts.headers.push_back({0, directory.pipelines().offset});
    for (std::uint64_t at = directory.components().offset; at < directory.components().end();
         at += layout::ComponentRow::size) {
        const auto row = layout::ComponentRow::read(file.subspan(at));
        parts.contents.push_back({directory.data().offset + row.offset, row.storedSize});
        parts.crcs.push_back({at + layout::ComponentRow::size - 4, 4});
        parts.lengths.push_back({at + 8, 4});
    }
    return parts;
}

class Saboteur {
public:
    Saboteur(const Blob& sound, const Archive& archive, std::uint32_t seed)
        : m_sound(sound), m_parts(anatomyOf(archive)), m_random(seed)
    {
    }

    Fault contentByte() { return oneByte(pick(m_parts.contents), {Code::damagedByte}); }
    Fault anyByte()
    {
        return oneByte({16, m_sound.size() - 16},
                       {Code::damagedByte, Code::damagedCrc, Code::damagedLength, Code::damagedHeader});
    }
    Fault storedCrc() { return oneByte(pick(m_parts.crcs), {Code::damagedCrc}); }
    Fault length() { return oneByte(pick(m_parts.lengths), {Code::damagedLength, Code::damagedByte}); }
    Fault header() { return oneByte(pick(m_parts.headers), {Code::damagedHeader}); }
    Fault zeroed()
    {
        return range(Code::zeroedRange, [] { return 0; });
    }
    Fault overwritten()
    {
        return range(Code::overwrittenRange, [this] { return below(256); });
    }
    Fault lineEndings() { return {withCrLf(m_sound), {Code::lineEndings}}; }

    Fault cutTail()
    {
        constexpr std::uint64_t leastKept = 512; // Repair cannot tell which file a shorter stump is the start of.
        Place last;
        while (last.offset < leastKept)
            last = pick(m_parts.contents);
        return {{m_sound.begin(), m_sound.begin() + last.offset + below(last.size)}, {Code::cutTail}};
    }

    Fault trailing()
    {
        Fault fault{m_sound, {Code::trailingBytes}, m_sound.size()};
        std::generate_n(std::back_inserter(fault.bytes), 1 + below(300), [this] { return below(256); });
        return fault;
    }

    Fault swapped()
    {
        const auto [a, b] = twoOfOneSize();
        Fault fault{m_sound, {Code::swappedComponents}};
        std::swap_ranges(&fault.bytes[a.offset], &fault.bytes[a.offset] + a.size, &fault.bytes[b.offset]);
        return fault;
    }

    Fault foreign()
    {
        const auto [a, b] = twoOfOneSize();
        Fault fault{m_sound, {Code::foreignComponent}};
        std::copy_n(&m_sound[a.offset], a.size, &fault.bytes[b.offset]);
        return fault;
    }

private:
    std::uint64_t below(std::uint64_t limit) { return m_random() % limit; }
    Place pick(const std::vector<Place>& places) { return places[below(places.size())]; }

    Fault oneByte(const Place& within, std::vector<Code> codes)
    {
        Fault fault{m_sound, std::move(codes), within.offset + below(within.size)};
        fault.bytes[*fault.offset] ^= 1 + below(255);
        return fault;
    }

    Fault range(Code code, const std::function<std::uint8_t()>& next)
    {
        const std::uint64_t size = 64U << below(7);
        const Place start = pick(m_parts.contents);
        Fault fault{m_sound, {code}, std::min(start.offset + below(start.size), m_sound.size() - size)};
        std::generate_n(&fault.bytes[*fault.offset], size, next);
        fault.offset = *fault.offset + size / 2;
        return fault.bytes == m_sound ? range(code, next) : fault;
    }

    std::pair<Place, Place> twoOfOneSize()
    {
        for (;;) {
            const Place a = pick(m_parts.contents);
            const Place b = pick(m_parts.contents);
            if (a.size == b.size &&
                differingStretch(Bytes(m_sound).subspan(a.offset, a.size), Bytes(m_sound).subspan(b.offset, b.size))
                        .size > 1)
                return {a, b};
        }
    }

    const Blob& m_sound;
    Anatomy m_parts;
    std::mt19937 m_random;
};

bool isRightlyNamed(const Fault& fault, std::span<const Finding> findings)
{
    if (std::ranges::count(findings, Severity::error, &Finding::severity) != 1 ||
        !std::ranges::count(fault.codes, findings[0].code))
        return false;
    const auto& place = findings[0].place;
    const bool isRange = findings[0].code == Code::zeroedRange || findings[0].code == Code::overwrittenRange;
    return !fault.offset || isRange || (place && place->offset == *fault.offset);
}

enum class Repaired : std::uint8_t { partly, wholly, exactly, wrongly };

Repaired judgeRepair(const Archive& sound, const Blob& damaged, const Archive* donor)
{
    Job job;
    const auto plan = planRepair({"damaged", SharedBytes::copyOf(damaged)}, donor, job);
    if (!plan)
        return Repaired::partly;
    Blob bytes = joined(plan->pieces);
    if (pso::sameBytes(bytes, sound.files[0].bytes.view()))
        return Repaired::exactly;

    const auto result = readBytes(std::move(bytes));
    if (!result || anyDamage(result->findings))
        return Repaired::wrongly;
    PipelineIndex whole = 0;
    for (const Pipeline& pipeline : result->pipelines()) {
        const PipelineIndex original = sound.find(pipeline.name);
        if (isUsable(pipeline.status) &&
            (original == noPipeline || !sameComponents(sound, sound[original], *result, pipeline)))
            return Repaired::wrongly;
        whole += isUsable(pipeline.status);
    }
    return whole == sound.size() ? Repaired::wholly : plan->losesNothing() ? Repaired::wrongly : Repaired::partly;
}

void count(FaultTally& tally, const Fault& fault, std::span<const Finding> findings)
{
    const bool named = isRightlyNamed(fault, findings);
    tally.trials += 1;
    tally.detected += anyErrors(findings);
    tally.named += named;
    if (!named && tally.firstMiss.empty())
        tally.firstMiss =
            fmt::format("at {}: [{}] {}", fault.offset.value_or(0), codesOf(findings).join(' ').toStdString(),
                        findings.empty() ? "" : findings[0].message);
}

} // namespace

Blob withCrLf(Bytes file)
{
    const std::string text = pso::replaced(pso::asText(file), "\n", "\r\n");
    return {text.begin(), text.end()};
}

std::vector<FaultTally> damageFile(const Blob& sound, int trials, std::uint32_t seed)
{
    static constexpr std::pair<const char*, Fault (Saboteur::*)()> kinds[] = {
        {"one byte of content", &Saboteur::contentByte},
        {"one byte anywhere", &Saboteur::anyByte},
        {"stored CRC", &Saboteur::storedCrc},
        {"length", &Saboteur::length},
        {"header", &Saboteur::header},
        {"zeroed range", &Saboteur::zeroed},
        {"overwritten range", &Saboteur::overwritten},
        {"cut tail", &Saboteur::cutTail},
        {"trailing bytes", &Saboteur::trailing},
        {"line endings", &Saboteur::lineEndings},
        {"swapped components", &Saboteur::swapped},
        {"foreign component", &Saboteur::foreign},
    };
    const Archive archive = must(readBytes(sound));
    Saboteur saboteur(sound, archive, seed);
    std::vector<FaultTally> tallies;
    for (const auto& [kind, inflict] : kinds) {
        FaultTally& tally = tallies.emplace_back(FaultTally{kind});
        for (int i = 0; i < (inflict == &Saboteur::lineEndings ? 1 : trials); ++i) {
            const Fault fault = (saboteur.*inflict)();
            const auto damaged = readBytes(fault.bytes);
            count(tally, fault, damaged ? damaged->findings : std::vector{Finding::of(damaged.error())});

            const Repaired alone = judgeRepair(archive, fault.bytes, nullptr);
            const Repaired helped = alone == Repaired::exactly ? alone : judgeRepair(archive, fault.bytes, &archive);
            tally.restored += alone == Repaired::exactly;
            tally.restoredByCopy += helped == Repaired::exactly || helped == Repaired::wholly;
            tally.wrongRepairs += alone == Repaired::wrongly || helped == Repaired::wrongly;
        }
    }
    return tallies;
}

std::vector<FaultTally> damageBlobs(const Archive& archive, int trials, std::uint32_t seed)
{
    std::mt19937 random(seed);
    const auto anyWithPixels = [&]() -> const Pipeline& {
        for (;;) {
            if (const Pipeline& pipeline = archive[random() % archive.size()]; pipeline.hasStage(Stage::ps))
                return pipeline;
        }
    };
    using Blobs = pso::PerSlot<SharedBytes>;
    const auto foreign = [&](Blobs& blobs) {
        for (const SharedBytes own = blobs[Slot::ps]; pso::sameBytes(own.view(), blobs[Slot::ps].view());)
            blobs[Slot::ps] = archive.components[anyWithPixels().components[Slot::ps]].bytes();
    };
    const auto older = [&](Blobs& blobs) {
        State rasterizer = must(State::decode(blobs[Slot::rasterizer].view()));
        rasterizer.set(pso::field("raster.slope_bias"), Value::ofReal(0.37F + static_cast<float>(random() % 100)));
        blobs[Slot::rasterizer] = SharedBytes(rasterizer.encode());
    };
    const auto oneByte = [&](Blobs& blobs) {
        Blob bytes = joined({&blobs[Slot::ps], 1});
        bytes[random() % bytes.size()] ^= 1 + random() % 255;
        blobs[Slot::ps] = SharedBytes(std::move(bytes));
    };
    const std::tuple<const char*, Code, std::function<void(Blobs&)>> kinds[] = {
        {"swapped slots", Code::swappedComponents, [](Blobs& blobs) { std::swap(blobs[Slot::vs], blobs[Slot::ps]); }},
        {"another pipeline's", Code::foreignComponent, foreign},
        {"an older bake's", Code::olderComponent, older},
        {"metadata left out", Code::missingComponent, [](Blobs& blobs) { blobs[Slot::psMetadata] = {}; }},
        {"inactive stage given", Code::extraComponent, [](Blobs& blobs) { blobs[Slot::as] = blobs[Slot::vs]; }},
        {"one byte", Code::damagedByte, oneByte},
    };
    std::vector<FaultTally> tallies;
    for (const auto& [kind, code, inflict] : kinds) {
        FaultTally& tally = tallies.emplace_back(FaultTally{kind});
        for (int i = 0; i < trials; ++i) {
            const Pipeline& pipeline = anyWithPixels();
            SuppliedBlobs blobs = must(blobsOf(archive, pipeline));
            inflict(blobs.components);
            count(tally, {.codes = {code}}, must(explain(archive, pipeline, blobs)).findings);
        }
    }
    return tallies;
}

} // namespace psokiln::test
