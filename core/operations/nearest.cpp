#include "operations/nearest.h"

#include "base/numbering.h"
#include "base/wording.h"
#include "pso/text.h"
#include "query/names.h"
#include "report/fields.h"

namespace psokiln::operations {
namespace {

std::vector<std::string> assignmentsOf(const Neighbour& neighbour)
{
    std::vector<std::string> assignments(neighbour.variant.size());
    std::ranges::transform(neighbour.variant, assignments.begin(),
                           [](const Setting& it) { return it.field->path + '=' + it.value; });
    return assignments;
}

auto nameIn(const Project& shipped)
{
    return [archive = shipped.sharedArchive()](const Neighbour& it) {
        return it.pipeline == noPipeline ? "" : (*archive)[it.pipeline].name;
    };
}

/// `neighbourOf` gives a row's Neighbour.
void addNeighbourColumns(auto& table, const char* nameKey, const Project& shipped, const auto& neighbourOf)
{
    const auto of = [&](const auto& cellOf) { return [=](const auto& row) { return cellOf(neighbourOf(row)); }; };
    table.data(nameKey, of([name = nameIn(shipped)](const Neighbour& it) { return textOrNull(name(it)); }))
        .data("verdict", of([](const Neighbour& it) { return name(it.verdict); }))
        .data("fields", Form::json, of([](const Neighbour& it) { return differencesJson(it.fields); }))
        .data("fields", Form::csv, of([](const Neighbour& it) { return differencesCsv(it.fields); }))
        .data("variant", of(assignmentsOf));
}

Result<Report> neighboursOfOne(const Archive& capture, const Project& shipped, const NearestOptions& options)
{
    KILN_TRY(const PipelineIndex wanted, capture.require(options.name));
    if (!capture[wanted].isReadable)
        return fail(Code::damagedInput, options.name + " is damaged, so there is nothing to look for.");
    const auto verdict = [name = nameIn(shipped), names = LazyNames(shipped.sharedArchive())](const Neighbour& it) {
        return fmt::format("{}: {}", names(name(it)),
                           it.verdict == Verdict::covered     ? "has the same effect"
                           : it.verdict == Verdict::derivable ? fmt::format("a variant would cover it, with --set {}",
                                                                            fmt::join(assignmentsOf(it), " --set "))
                                                              : "needs a compile");
    };
    const auto fields = [](const Neighbour& it) {
        const std::vector<std::string> parts = mapped(it.fields, [](const FieldPair& pair) {
            return fmt::format("{}: {:.24} -> {:.24}", pair.to.path, pair.from.text(), pair.to.text());
        });
        return listed(parts, 4);
    };
    TableOf table("", psokiln::nearest(shipped.archive(), capture, capture[wanted], options.count));
    table.isRecords = true;
    addNeighbourColumns(table, "name", shipped, std::identity());
    Report report("The closest to " + options.name);
    report.say(table.rowCount == 0 ? "There is nothing to compare it with." : "");
    report.add(table.shown("", verdict).shown("", fields));
    return report;
}

Result<Report> neighboursOfAll(const Project& capture, const Project& shipped, Job& job)
{
    using Cause = Coverage::Cause;
    KILN_TRY(Coverage found, coverageOf(shipped.archive(), capture.archive(), job));
    const auto coverage = std::make_shared<const Coverage>(std::move(found));
    const auto closestTo = [coverage](PipelineIndex each) -> const Neighbour& { return coverage->closest[each]; };
    const auto nameOf = [archive = capture.sharedArchive()](PipelineIndex each) { return (*archive)[each].name; };

    Report report("What the shipped archive lacks");
    TableOf all("pipelines", countUpTo(coverage->closest.size()));
    addNeighbourColumns(all.data("name", nameOf), "closest", shipped, closestTo);
    report.add(all);
    report.foundSomething = coverage->counts[Verdict::covered] < coverage->closest.size();
    report.add(
        TableOf("", coverage->misses())
            .shown("Pipeline",
                   [=, names = LazyNames(capture.sharedArchive())](PipelineIndex it) { return names(nameOf(it)); })
            .shown("Verdict", [=](PipelineIndex it) { return pso::replaced(name(closestTo(it).verdict), "_", " a "); })
            .shown("Closest", [=, name = nameIn(shipped), names = LazyNames(shipped.sharedArchive())](
                                  PipelineIndex it) { return names(name(closestTo(it))); }));
    report.add(
        TableOf("causes", coverage->causes)
            .shown("Misses", &Cause::misses, Table::Type::count)
            .column("path", "Cause", &Cause::path)
            .data("misses", &Cause::misses)
            .data("needs_compile", &Cause::needsCompile)
            .shown("", [](const Cause& it) { return it.needsCompile ? "needs a compile" : "a variant covers it"; }));
    for (const Verdict verdict : {Verdict::covered, Verdict::derivable, Verdict::needsCompile})
        report.set(std::string(name(verdict)), coverage->counts[verdict]);
    report.say(summary(*coverage));
    return report;
}

} // namespace

Result<Report> nearest(const Project& capture, const Project& shipped, const NearestOptions& options, Job& job)
{
    KILN_TRY(Report report, options.name.empty() ? neighboursOfAll(capture, shipped, job)
                                                 : neighboursOfOne(capture.archive(), shipped, options));
    report.noteDamage(capture.archive());
    report.noteDamage(shipped.archive());
    return report;
}

std::string summary(const Coverage& coverage)
{
    const std::uint64_t derivable = coverage.counts[Verdict::derivable];
    return fmt::format("Of {}: {} covered, {}{} a compile.", counted(coverage.closest.size(), "pipeline"),
                       grouped(coverage.counts[Verdict::covered]),
                       derivable > 0 ? counted(derivable, "needs", "need") + " only a variant, " : "",
                       counted(coverage.counts[Verdict::needsCompile], "needs", "need"));
}

} // namespace psokiln::operations
