#include "plumbing.h"

#include "bake/validation.h"
#include "progress.h"
#include "report/json_report.h"
#include "report/shader_report.h"
#include "report/text_report.h"

#include <fmt/format.h>

namespace psokiln::cli {

void print(std::string output, std::FILE* stream)
{
    progress::erase();
    output = text::printable(std::move(output));
    std::fwrite(output.data(), 1, output.size(), stream); // main() reports a failure, once it has flushed.
}

void report(const Arguments& arguments, const Report& forms)
{
    print(arguments.csv ? forms.csv() : arguments.json ? forms.json() : forms.text());
}

void complain(const Error& error)
{
    print(fmt::format("psokiln-cli: {}\n{}{}", error.message, error.nextStep(), error.nextStep().empty() ? "" : "\n"),
          stderr);
}

ExitCode run(const Arguments& arguments, const std::function<Outcome(Job&)>& command)
{
    Job job(progress::observer());
    const Outcome outcome = catchingExceptions([&] { return command(job); });
    progress::erase();
    if (outcome)
        return *outcome;
    const Error& error = outcome.error();
    complain(error);
    if (arguments.json)
        print(json::findings(std::array{Finding::of(error)}, {}));
    return error.code == Code::mergeConflict ? foundSomething : couldNot;
}

std::vector<Path> pathsOf(const std::vector<std::string>& files)
{
    std::vector<Path> paths(files.size());
    std::ranges::transform(files, paths.begin(), toPath);
    return paths;
}

Output outputOf(const Arguments& arguments, const std::string& path, FileKind kind)
{
    return {toPath(path), kind, !arguments.noBackup};
}

Preference preferenceOf(const Arguments& arguments)
{
    if (arguments.preference.empty())
        return Preference::neither;
    return arguments.preference == "first" ? Preference::first : Preference::last;
}

BakeOptions bakeOptionsOf(const Arguments& arguments)
{
    BakeOptions options{.output = toPath(arguments.output),
                        .target = {arguments.target, arguments.strip, arguments.split},
                        .skipDamaged = arguments.skipDamaged,
                        .keepsBackup = !arguments.noBackup,
                        .driverCaches = arguments.driverCache     ? CacheChoice::bake
                                        : arguments.noDriverCache ? CacheChoice::drop
                                                                  : CacheChoice::keep,
                        .engineSettings = arguments.engineSettings};
    if (arguments.compress || arguments.noCompress)
        options.compress = arguments.compress;
    return options;
}

Result<Project> open(const std::vector<std::string>& files, Job& job, Access access, const OpenOptions& options)
{
    return Project::open(pathsOf(files), access, job, options).map([](const Project& project) {
        return neverFreed<Project>() = project;
    });
}

Result<Project> openToBake(const Arguments& arguments, Job& job)
{
    return open(arguments.files, job, mapIfReplaceable, {preferenceOf(arguments), toPath(arguments.output)});
}

ExitCode noteErrors(const Archive& archive)
{
    if (!anyErrors(archive.findings))
        return fine;
    print(fmt::format("psokiln-cli: {} \"verify\" says more.\n", archive.findings.front().message), stderr);
    return foundSomething;
}

Result<const Pipeline*> pipelineNamed(const Archive& archive, const std::string& name)
{
    return archive.require(name).map([&](PipelineIndex index) { return &archive[index]; });
}

Outcome bakeAndReport(const Project& project, const Arguments& arguments, std::span<const std::string> names, Job& job)
{
    BakeOptions options = bakeOptionsOf(arguments);
    options.hasOwnEdits = !names.empty();
    if (options.output.empty() && project.recipe().output.empty())
        return fail(Code::invalidRequest, "Say where to write, with -o FILE or with \"output\" in the recipe.");
    if (options.output.empty())
        options.output = project.defaultOutput();
    const Output depfile = outputOf(arguments, arguments.depfile);
    if (!depfile.path.empty()) {
        Job bothOutputs;
        bothOutputs.files().add(job.files());
        for (const Path& path : {options.output, backupPathOf(options.output)})
            bothOutputs.files().add(FileVersion::current(path, FileKind::archive));
        KILN_CHECK(checkExport(depfile, bothOutputs));
    }
    KILN_TRY(const BakePlan plan, planBake(project, options, job));
    KILN_TRY(const BakeReport report, commitBake(plan, job));
    if (!depfile.path.empty())
        KILN_CHECK(
            exportFile(depfile, pso::asBytes(text::depfile(depfile.path, options.output, project.inputs())), job));
    print(arguments.json ? json::bake(report, names) : text::bake(report, names));
    return report.leftOut.empty() ? fine : foundSomething;
}

} // namespace psokiln::cli
