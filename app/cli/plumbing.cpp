#include "plumbing.h"

#include "analysis/query.h"
#include "bake/validation.h"
#include "report/json_report.h"
#include "report/text_report.h"

#include <fmt/format.h>

namespace psokiln::cli {

void print(std::string output, std::FILE* stream)
{
    fmt::print(stream, "{}", text::printable(std::move(output)));
}

ExitCode run(const Arguments& arguments, const std::function<Outcome(Job&)>& command)
{
    Job job;
    const Outcome outcome = command(job);
    if (outcome)
        return *outcome;
    const Finding& error = outcome.error();
    print(fmt::format("psokiln-cli: {}\n{}{}", error.message, error.nextStep(), error.nextStep().empty() ? "" : "\n"),
          stderr);
    if (arguments.json)
        print(json::findings({&error, 1}, {}));
    return couldNot;
}

Result<Project> open(const std::vector<std::string>& files, Job& job)
{
    std::vector<Path> paths(files.size());
    std::ranges::transform(files, paths.begin(), toPath);
    return Project::open(paths, Access::map, job);
}

ExitCode noteErrors(const Archive& archive)
{
    if (!anyErrors(archive.findings))
        return fine;
    print(fmt::format("psokiln-cli: {} \"verify\" says more.\n", archive.findings.front().message), stderr);
    return foundSomething;
}

Result<std::vector<PipelineIndex>> select(const Archive& archive, const std::string& query)
{
    return Query::parse(query).map([&](const Query& parsed) { return parsed.run(archive); });
}

Result<const Pipeline*> pipelineNamed(const Archive& archive, const std::string& name)
{
    return archive.require(name).map([&](PipelineIndex index) { return &archive[index]; });
}

Outcome bakeAndReport(const Project& project, const Arguments& arguments, std::span<const std::string> names, Job& job)
{
    BakeOptions options{
        .output = toPath(arguments.output), .target = arguments.target, .skipDamaged = arguments.skipDamaged};
    if (arguments.compress || arguments.noCompress)
        options.compress = arguments.compress;
    if (options.output.empty() && project.recipe().output.empty())
        return fail(Code::invalidRequest, "Say where to write, with -o FILE or with \"output\" in the recipe.");
    if (options.output.empty())
        options.output = project.defaultOutput();
    KILN_TRY(const BakePlan plan, planBake(project, options, job));
    KILN_TRY(const BakeReport report, commitBake(plan, job));
    print(arguments.json ? json::bake(report, names) : text::bake(report, names));
    return report.leftOut.empty() ? fine : foundSomething;
}

} // namespace psokiln::cli
