#include "command.h"

#include "device/gpu_choice.h"
#include "operations/misses.h"
#include "progress.h"
#include "report/findings.h"
#include "report/render.h"
#include "workspace/exports.h"

#include <QStringList>

namespace psokiln::cli {
namespace {

/// Control characters in a file's names must not reach a terminal.
void print(std::string text, std::FILE* stream)
{
    progress::erase();
    std::ranges::replace_if(
        text, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; }, '?');
    std::fwrite(text.data(), 1, text.size(), stream); // main() reports a failure, once it has flushed.
}

void complain(const std::string& text)
{
    print("psokiln-cli: " + text + (text.ends_with('\n') ? "" : "\n"), stderr);
}

} // namespace

Command::Command(CLI::App& program, const std::string& name, Files count, const std::string& description,
                 const std::string& example)
    : app(*program.add_subcommand(name, description))
{
    if (count == Files::set)
        addPaths("FILE", "An archive or a recipe, or several archives as one set")->required();
    else if (count == Files::one)
        app.add_option_function<std::string>(
               "FILE", [this](const std::string& it) { files.push_back(toPath(it)); }, "An archive or a recipe")
            ->required();
    auto* json = app.add_flag_callback("--json", [this] { m_form = Form::json; }, "Print JSON");
    app.add_flag_callback("--csv", [this] { m_form = Form::csv; }, "Print the main table as CSV")->excludes(json);
    addPath("--report", m_report, "Save the report too, as .html, .json, .csv or .txt");
    app.add_flag_callback("--no-backup", [this] { keepsBackup = false; }, "Keep no copy of a file that it replaces");
    app.footer("Example: psokiln-cli " + name + ' ' + example);
}

CLI::Option* Command::addPath(const std::string& name, Path& path, const std::string& description)
{
    return app.add_option_function<std::string>(
        name, [&path](const std::string& it) { path = toPath(it); }, description);
}

CLI::Option* Command::addPaths(const std::string& name, const std::string& description)
{
    const auto take = [this](const std::vector<std::string>& all) {
        std::ranges::transform(all, std::back_inserter(files), toPath);
    };
    return app.add_option_function<std::vector<std::string>>(name, take, description);
}

CLI::Option* Command::addChoice(const std::string& flag, std::vector<std::string> names,
                                std::function<void(std::size_t)> choose, const std::string& description)
{
    const auto take = [names, choose = std::move(choose)](const std::string& name) {
        choose(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
    };
    return app.add_option_function<std::string>(flag, take, description)
        ->transform(CLI::IsMember(std::move(names), CLI::ignore_case));
}

void Command::addPipelineName(std::string& name)
{
    app.add_option("NAME", name, "A pipeline, as \"list\" names it")->required();
}

void Command::addKeys()
{
    addPaths("--keys", "Unreal's .shk files, if they are not beside the cache");
}

void Command::addGpu()
{
    app.add_option_function<std::string>("--gpu", chooseGpu, "A part of the name of the GPU to use");
}

void Command::addLog()
{
    addPath("--log", m_log, "Unity's Player.log, whose times become compile_ms");
}

void Command::does(std::function<Result<Report>(const Project&, Job&)> work, const OpenOptions& options)
{
    m_work = [this, work = std::move(work), options](Job& job) {
        const auto withTimes = [&](const Project& it) {
            return m_log.empty() ? it : operations::withLoggedTimes(it, m_log, job);
        };
        return open(files, job, options).and_then(withTimes).and_then([&](const Project& project) {
            return work(project, job);
        });
    };
}

Result<Project> Command::open(const std::vector<Path>& paths, Job& job, const OpenOptions& options, Access access)
{
    return Project::open(paths, access, job, options).map([this](const Project& it) { return keep<Project>() = it; });
}

Result<ExitCode> Command::runAndPrint(Job& job)
{
    const Output saved = exportTo(m_report, keepsBackup);
    if (!m_report.empty()) // Refusing it after a bake would look as if the bake had failed.
        KILN_CHECK(checkOutput(saved, job));
    auto& report = keep<Report>();
    KILN_TRY(report, m_work(job));
    if (!m_report.empty())
        KILN_CHECK(writeFile(saved, pso::asBytes(render(report, formOfFile(m_report))), job));
    const std::vector<std::string> complaints = std::exchange(report.complaints, {});
    print(render(report, m_form), stdout);
    std::ranges::for_each(complaints, complain);
    return report.foundSomething ? foundSomething : fine;
}

ExitCode Command::run()
{
    Job job(progress::observer());
    const Result<ExitCode> outcome = catchingExceptions([&] { return runAndPrint(job); });
    if (outcome)
        return *outcome;
    const Error& error = outcome.error();
    complain((error.message + '\n').append(error.nextStep()));
    if (m_form == Form::json) {
        Report failure;
        failure.add(findingsTable({Finding::of(error)}));
        print(renderJson(failure), stdout);
    }
    return error.code == Code::mergeConflict || error.code == Code::overBudget ? foundSomething : couldNot;
}

CommandLine::CommandLine()
{
    m_app.require_subcommand(1);
    m_app.allow_windows_style_options(false); // What starts with a slash is a path.
    m_app.set_version_flag("--version", "PSO Kiln " KILN_VERSION);
    m_app.footer("FILE is an archive (.psoa, .foz, .upipelinecache, .graphicsstate, .sodb), a folder of them or a "
                 "recipe (.pso.json).\nEach command has its own --help.\n"
                 "Exit codes: 0 fine; 1 errors or differences found; 2 could not do the job.");
    addReadingCommands(*this);
    addComparingCommands(*this);
    addWritingCommands(*this);
    addEngineCommands(*this);
    addLiveCommands(*this);
}

int CommandLine::run(const QStringList& words)
{
    std::vector<std::string> reversed; // CLI11 takes them last first, and without the program's name.
    std::transform(words.rbegin(), words.rend() - 1, std::back_inserter(reversed), std::mem_fn(&QString::toStdString));
    try {
        m_app.parse(reversed);
    } catch (const CLI::ParseError& error) {
        return m_app.exit(error) == 0 ? fine : couldNot;
    }
    return std::ranges::find_if(m_commands, [](const Command& it) { return it.app.parsed(); })->run();
}

} // namespace psokiln::cli
