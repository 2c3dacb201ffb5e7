#include "operations/record.h"

#include "bake/bake.h"
#include "base/wording.h"

namespace psokiln::operations {
namespace {

/// A run cannot be made again, so if its output cannot be written, it goes to a new file beside that.
Result<> finishOrRescue(live::Recorder& recorder, Job& job)
{
    Result<> finished = recorder.finish();
    if (finished || recorder.read(&live::Recording::size) == 0)
        return finished;
    Path spare;
    for (int number = 2; spare.empty() || FileStamp::of(spare); ++number)
        spare = Path(recorder.options().output).replace_extension() += fmt::format("-{}.psoa", number);
    if (bake(recorder.read(&live::Recording::archive), {.output = spare}, job))
        finished.error().advice = fmt::format("Nothing is lost: the recording is in {} instead.", toUtf8(spare));
    return finished;
}

} // namespace

Result<live::Request> editsToApply(const Path& path, Job& job)
{
    KILN_TRY(const Project project, Project::open(std::array{path}, Access::copy, job));
    KILN_TRY(live::Request request, live::editsOf(project, job));
    if (request.wishes.empty() && request.refusals.empty())
        return withAdvice(
            fail(Code::invalidRequest, "{} edits no recorded pipeline.", fileName(path)),
            "Open a recording, change a pipeline's own state, and save the recipe. The game does not use variants.");
    return request;
}

Result<Report> record(const RecordOptions& options, Job& job)
{
    live::Request edits;
    if (!options.edits.empty()) {
        KILN_TRY(edits, editsToApply(options.edits, job));
    }
    KILN_TRY(const auto recorder, live::Recorder::start(options.recorder, edits.wishes, job.files()));
    while (!recorder->hasProgramEnded() && !(options.isStopped && options.isStopped()))
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    KILN_CHECK(finishOrRescue(*recorder, job));

    KILN_TRY(const Project recorded, Project::open(std::array{options.recorder.output}, Access::copy, job));
    KILN_TRY(Report report, describeRun(recorded, options.hitches, job));
    report.say("Recorded {} to {}.", counted(recorded.archive().size(), "pipeline"), toUtf8(options.recorder.output));
    if (const std::string trouble = recorder->programTrouble(); !trouble.empty())
        report.complaints.push_back(trouble + " What it did until then is recorded.");

    std::map<live::Key, std::string> unshown = edits.refusals;
    unshown.merge(recorder->obstacles());
    using Unshown = std::pair<live::Key, std::string>;
    if (!options.edits.empty())
        report.add(TableOf("edits_not_shown", std::vector<Unshown>(unshown.begin(), unshown.end()))
                       .column("name", "Edit not shown", [](const Unshown& it) { return toString(it.first); })
                       .column("why", "Why", &Unshown::second),
                   forPeople | Form::json);
    report.foundSomething = !unshown.empty();
    return report;
}

} // namespace psokiln::operations
