#include "base/wording.h"
#include "integrity/engine_dump.h"
#include "plumbing.h"
#include "report/gpu_report.h"
#include "report/json_report.h"
#include "report/text_report.h"

#include <fmt/format.h>

namespace psokiln::cli {
namespace {

Result<Explanation> explainFolder(const Arguments& arguments, Job& job)
{
    KILN_TRY(const Project project, open(arguments.files, job));
    KILN_TRY(const Pipeline* pipeline, pipelineNamed(project.archive(), arguments.name));
    KILN_TRY(const SuppliedBlobs blobs, readBlobs(toPath(arguments.folder)));
    return psokiln::explain(project.archive(), *pipeline, blobs);
}

/// The dump is the last argument. Before it may stand its archive, and the pipeline's name.
Result<Explanation> explainDump(const Arguments& arguments, const Path& path, Job& job)
{
    KILN_TRY(EngineDump dump, readDump(path));
    if (!arguments.folder.empty() && dump.pipeline != arguments.name)
        return fail(Code::invalidRequest, fmt::format("The dump is of {}, not of {}.", dump.pipeline, arguments.name));
    const std::optional<Path> archive = arguments.name.empty() ? dump.archiveBeside() : toPath(arguments.files[0]);
    if (!arguments.json)
        print(fmt::format("The engine's dump of {}, {}.\n", dump.pipeline,
                          archive ? "against " + fileName(*archive) : "without its archive"));
    if (!archive)
        return psokiln::explain(dump, nullptr);
    KILN_TRY(const Project project, open({toUtf8(*archive)}, job));
    return psokiln::explain(dump, &project.archive());
}

} // namespace

ExitCode extract(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const Pipeline* pipeline, pipelineNamed(project.archive(), arguments.name));
        KILN_TRY(const auto files, extractBlobs(project.archive(), *pipeline, toPath(arguments.output), job));
        report(arguments,
               {.json = [&] { return json::extracted(files); },
                .text =
                    [&] { return fmt::format("Wrote {} into {}.\n", listed(files, files.size()), arguments.output); }});
        return fine;
    });
}

ExitCode explain(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        const Path last = toPath(!arguments.folder.empty() ? arguments.folder
                                 : !arguments.name.empty() ? arguments.name
                                                           : arguments.files[0]);
        const bool isDump = isDumpPath(last) || (FileStamp::of(last) && !isFolder(last));
        if (!isDump && arguments.folder.empty())
            return fail(Code::invalidRequest,
                        "Give an engine's dump, or an archive with a pipeline's NAME and a FOLDER of blobs.");
        KILN_TRY(const Explanation explanation,
                 isDump ? explainDump(arguments, last, job) : explainFolder(arguments, job));
        report(arguments, {.json = [&] { return json::explanation(explanation); },
                           .text = [&] { return text::explanation(explanation); }});
        return explanation.findings.empty() ? fine : foundSomething;
    });
}

ExitCode replay(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        const Archive& archive = project.archive();
        KILN_TRY(const auto matches, Query::select(archive, arguments.where.value_or("")));
        KILN_TRY(const Replay created, psokiln::replay(archive, matches, job));
        report(arguments, {.json = [&] { return json::replay(archive, created); },
                           .text = [&] { return text::replay(archive, created); },
                           .csv = [&] { return csv::replay(archive, created); }});
        return std::max(noteErrors(archive), created.failures() == 0 ? fine : foundSomething);
    });
}

} // namespace psokiln::cli
