#pragma once

#include "operations/bake.h"

#include <CLI/CLI.hpp>
#include <deque>

namespace psokiln::cli {

enum ExitCode : int { fine = 0, foundSomething = 1, couldNot = 2 }; // NOLINT(performance-enum-size): main returns it

/// One command: its flags fill an operation's options, and its work calls that operation. It has the flags that all
/// commands share, and prints and saves the report as those ask.
class Command {
public:
    enum class Files : std::uint8_t { none, one, set };
    using Work = std::function<Result<Report>(Job&)>;

    Command(CLI::App& program, const std::string& name, Files count, const std::string& description,
            const std::string& example);

    /// Makes a struct for flags to fill, which lives as long as the command.
    template <typename Options> Options& keep()
    {
        return *static_cast<Options*>(m_kept.emplace_back(std::make_shared<Options>()).get());
    }
    CLI::Option* addPath(const std::string& name, Path& path, const std::string& description);
    CLI::Option* addPaths(const std::string& name, const std::string& description);
    /// Gives the place of the chosen name, whatever its letter case.
    CLI::Option* addChoice(const std::string& flag, std::vector<std::string> names,
                           std::function<void(std::size_t)> choose, const std::string& description);
    void addPipelineName(std::string& name);
    void addKeys();
    void addGpu();
    void addLog();

    void does(Work work) { m_work = std::move(work); }
    /// The same for work on the command's files, opened as one project.
    void does(std::function<Result<Report>(const Project&, Job&)> work, const OpenOptions& options = {});
    /// Keeps the project until the process ends, which frees a million pipelines faster than their destructors would.
    Result<Project> open(const std::vector<Path>& paths, Job& job, const OpenOptions& options = {},
                         Access access = Access::map);

    /// Turns a failure into a message and exit code 2.
    ExitCode run();

    CLI::App& app;
    std::vector<Path> files;
    bool keepsBackup = true;

private:
    Result<ExitCode> runAndPrint(Job& job);

    std::vector<std::shared_ptr<void>> m_kept;
    Work m_work;
    Form m_form = Form::text;
    Path m_report;
    Path m_log;
};

class CommandLine {
public:
    CommandLine();

    Command& add(const std::string& name, Command::Files count, const std::string& description,
                 const std::string& example)
    {
        return m_commands.emplace_back(m_app, name, count, description, example);
    }
    int run(const QStringList& words);

private:
    CLI::App m_app{"Inspects, verifies and bakes archives of GPU pipeline state objects.", "psokiln-cli"};
    std::deque<Command> m_commands;
};

void addReadingCommands(CommandLine& line);
void addComparingCommands(CommandLine& line);
void addWritingCommands(CommandLine& line);
void addEngineCommands(CommandLine& line);
void addLiveCommands(CommandLine& line);

} // namespace psokiln::cli
