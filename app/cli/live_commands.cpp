#include "command.h"
#include "operations/record.h"

#include <csignal>

namespace psokiln::cli {
namespace {

/// Gives what reads the flags, once the command runs.
std::function<Result<operations::HitchOptions>(Job&)> addHitchFlags(Command& it)
{
    auto& options = it.keep<operations::HitchOptions>();
    auto& shipped = it.keep<Path>();
    it.app.add_option("--fps", options.framesPerSecond, "The frame rate to aim for")
        ->check(CLI::Range(1, highestFrameRate))
        ->capture_default_str();
    it.addPath("--against", shipped, "The shipped archive, to say which pipelines it lacks");
    return [&](Job& job) -> Result<operations::HitchOptions> {
        if (!shipped.empty()) {
            KILN_TRY(options.shipped, it.open({shipped}, job, {}, Access::copy));
        }
        return options;
    };
}

void addRecord(CommandLine& line)
{
    Command& it =
        line.add("record", Command::Files::none, "Run a Vulkan program, and record its pipelines and frame times",
                 "-o run.psoa -- ./game -vulkan");
    auto& options = it.keep<operations::RecordOptions>();
    it.addPath("-o,--output", options.recorder.output, "The .psoa to record to")->required();
    it.addPath("--apply", options.edits, "A recipe with edits of an earlier recording, for the program to show");
    it.app.add_option("PROGRAM", it.keep<std::vector<std::string>>(),
                      "After --, with its arguments. Without it, this waits for a launcher to start one");
    it.does([&, hitchOptions = addHitchFlags(it)](Job& job) -> Result<Report> {
        static std::atomic<bool> isInterrupted = false;
        for (const int signal : {SIGINT, SIGTERM})
            std::signal(signal, [](int) { isInterrupted = true; });
        options.isStopped = [] { return isInterrupted.load(); };
        options.recorder.command = it.app.get_option("PROGRAM")->results();
        options.recorder.keepsBackup = it.keepsBackup;
        KILN_TRY(options.hitches, hitchOptions(job));
        if (options.recorder.command.empty()) {
            fmt::print(stderr, "Start the program with these variables. Ctrl+C ends the recording.\n{}\n",
                       live::describe(live::variablesFor(live::launcherAddress())));
            std::ignore = std::fflush(stderr); // Windows holds it back from a script that reads it.
        }
        return operations::record(options, job);
    });
}

void addHitches(CommandLine& line)
{
    Command& it = line.add("hitches", Command::Files::one, "List a recording's hitches, and the pipelines behind each",
                           "run.psoa --against shipped.psoa");
    it.does([hitchOptions = addHitchFlags(it)](const Project& project, Job& job) {
        return hitchOptions(job).and_then(
            [&](const auto& options) { return operations::hitches(project, options, job); });
    });
}

} // namespace

void addLiveCommands(CommandLine& line)
{
    addRecord(line);
    addHitches(line);
}

} // namespace psokiln::cli
