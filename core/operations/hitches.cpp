#include "operations/hitches.h"

#include "base/wording.h"
#include "query/annotation_text.h"
#include "query/names.h"
#include "report/fields.h"

#include <numeric>

namespace psokiln::operations {
namespace {

struct Blamed {
    std::uint32_t frame;
    FrameBlame::Suspect suspect;
    std::string name;    ///< Empty if the archive does not have it.
    std::string verdict; ///< Empty without a shipped archive, like the next two.
    std::string base;
    std::string shipping;
};

Table blamedTable(std::vector<Blamed> rows, const LazyNames& names, bool hasShipped)
{
    TableOf table("blamed", std::move(rows));
    table.column("frame", "Frame", &Blamed::frame, Table::Type::count)
        .data("name", [](const Blamed& it) { return textOrNull(it.name); })
        .shown("Pipeline", [names](const Blamed& it) { return it.name.empty() ? "Not in this file" : names(it.name); })
        .data("made", [](const Blamed& it) { return it.suspect.wasMade; })
        .data("first_bound", [](const Blamed& it) { return it.suspect.wasFirstBound; })
        .data("edit_shown", [](const Blamed& it) { return it.suspect.wasEditShown; })
        .data("ms", [](const Blamed& it) { return milliseconds(it.suspect.creation); })
        .shown("In this frame", [](const Blamed& it) { return describeEvents(it.suspect); });
    if (hasShipped)
        table.data("verdict", [](const Blamed& it) { return textOrNull(it.verdict); })
            .data("base", [](const Blamed& it) { return textOrNull(it.base); })
            .shown("In the shipped archive", &Blamed::shipping);
    return table;
}

} // namespace

Result<Report> hitches(const Project& project, const HitchOptions& options, Job& job)
{
    if (const auto& timeline = project.archive().timeline; timeline && timeline->frames.empty())
        return withAdvice(fail(Code::invalidRequest, describeFrames(*timeline, 0, 0)),
                          "Record it while it draws to a window.");
    return describeRun(project, options, job);
}

Result<Report> describeRun(const Project& project, const HitchOptions& options, Job& job)
{
    const Archive& archive = project.archive();
    if (!archive.timeline)
        return withAdvice(fail(Code::invalidRequest, "This archive is no recording, so it has no frame times."),
                          "Make one with \"record\", or with File > Record a program.");
    const std::uint32_t target = frameTimeFor(options.framesPerSecond);
    const std::vector<FrameBlame> found =
        mapped(findHitches(*archive.timeline, target), std::bind_front(&Blame::of, Blame(archive, archive.timeline)));
    Coverage coverage;
    if (options.shipped) {
        KILN_TRY(coverage, coverageOf(options.shipped->archive(), archive, job));
    }
    const LazyNames shippedNames(options.shipped.value_or(project).sharedArchive());
    std::vector<Blamed> blamed;
    for (const FrameBlame& hitch : found) {
        for (const FrameBlame::Suspect& suspect : hitch.suspects) {
            Blamed& row = blamed.emplace_back(Blamed{hitch.frame, suspect});
            if (suspect.pipeline == noPipeline)
                continue;
            row.name = archive[suspect.pipeline].name;
            if (!options.shipped)
                continue;
            const Neighbour& nearest = coverage.closest[suspect.pipeline];
            row.verdict = name(nearest.verdict);
            row.base = nearest.verdict == Verdict::derivable ? options.shipped->archive()[nearest.pipeline].name : "";
            row.shipping = describeShipping(nearest, [&](PipelineIndex it) { return shippedNames.get()[it]; });
        }
    }

    Report report("Hitches");
    report.set("pipelines", archive.size());
    report.set("frames", archive.timeline->frames.size());
    report.set("left_out", archive.timeline->notes);
    report.say(describeFrames(*archive.timeline, found.size(), target));
    for (const std::string& note : archive.timeline->notes)
        report.say(note);
    if (options.shipped)
        report.say(describeCoverage(coverage));
    const auto namesIn = [all = project.sharedArchive()](const FrameBlame& hitch) {
        const auto held = filtered(hitch.suspects, [](const auto& it) { return it.pipeline != noPipeline; });
        return all->namesOf(mapped(held, &FrameBlame::Suspect::pipeline));
    };
    report.add(TableOf("hitches", found)
                   .column("frame", "Frame", &FrameBlame::frame, Table::Type::count)
                   .data("ms", [](const FrameBlame& it) { return milliseconds(it.duration); })
                   .data("usual_ms", [](const FrameBlame& it) { return milliseconds(it.usual); })
                   .data("creating_ms", [](const FrameBlame& it) { return milliseconds(it.creating); })
                   .data("percent_explained", &FrameBlame::percentExplained)
                   .data("pipelines", namesIn)
                   .shown("Took", &FrameBlame::duration, Table::Type::microseconds)
                   .shown("Usual", &FrameBlame::usual, Table::Type::microseconds)
                   .shown("Why", &FrameBlame::verdict));
    report.add(blamedTable(std::move(blamed), LazyNames(project.sharedArchive()), options.shipped.has_value()),
               forPeople | Form::json);
    report.noteDamage(archive);
    if (options.shipped)
        report.noteDamage(options.shipped->archive());
    return report;
}

std::string describeFrames(const Timeline& timeline, std::size_t hitches, std::uint32_t target)
{
    const std::vector<std::uint32_t>& frames = timeline.frames;
    if (frames.empty())
        return "The program has shown no frame, so hitches cannot be looked for.";
    return fmt::format("{} in {}, with {}. {} % met the target of {:.1f} ms.", counted(frames.size(), "frame"),
                       duration(std::accumulate(frames.begin(), frames.end(), std::uint64_t{0})),
                       hitches == 0 ? "no hitch" : counted(hitches, "hitch", "hitches"),
                       100 * std::ranges::count_if(frames, std::bind_front(keepsTo, target)) / std::ssize(frames),
                       milliseconds(target));
}

std::string describeEvents(const FrameBlame::Suspect& suspect)
{
    if (!suspect.wasMade)
        return suspect.wasFirstBound ? "First bound" : "Edit first shown";
    return fmt::format("Made in {}{}", duration(suspect.creation), suspect.wasFirstBound ? ", first bound" : "");
}

std::string describeCoverage(const Coverage& coverage)
{
    const std::uint64_t derivable = coverage.counts[Verdict::derivable];
    return fmt::format("Of {}, the shipped archive lacks {}.{}", counted(coverage.closest.size(), "pipeline"),
                       grouped(coverage.misses().size()),
                       derivable == 0 ? ""
                                      : fmt::format(" Variants of its pipelines would cover {}.", grouped(derivable)));
}

std::string describeShipping(const Neighbour& nearest, const std::function<std::string(PipelineIndex)>& nameOfShipped)
{
    if (nearest.verdict == Verdict::derivable)
        return fmt::format("Missing; a variant of {} would cover it", nameOfShipped(nearest.pipeline));
    return nearest.verdict == Verdict::covered ? "Shipped" : "Missing";
}

} // namespace psokiln::operations
