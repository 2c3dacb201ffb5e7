#pragma once

#include "bake/merge.h"
#include "commands.h"
#include "query/query.h"
#include "recipe/project.h"
#include "report/export.h"

#include <cstdio>
#include <deque>

/// What the commands have in common.
namespace psokiln::cli {

using Outcome = Result<ExitCode>;

void print(std::string output, std::FILE* stream = stdout);
/// One result in each form that a command can print it.
struct Report {
    using Form = std::function<std::string()>;

    Form json;
    Form text;
    Form csv; ///< Only for the commands that take --csv.
};
/// Prints the form that was asked for.
void report(const Arguments& arguments, const Report& forms);
void complain(const Error& error);
/// Turns a command's failure into a message and exit code 2.
ExitCode run(const Arguments& arguments, const std::function<Outcome(Job&)>& command);

std::vector<Path> pathsOf(const std::vector<std::string>& files);
Output outputOf(const Arguments& arguments, const std::string& path, FileKind kind = FileKind::other);
Preference preferenceOf(const Arguments& arguments);
BakeOptions bakeOptionsOf(const Arguments& arguments);
/// Ending the process frees a million pipelines faster than their destructors would.
template <typename T> T& neverFreed()
{
    static auto* const kept = new std::deque<T>;
    return kept->emplace_back();
}

Result<Project> open(const std::vector<std::string>& files, Job& job, Access access = Access::map,
                     const OpenOptions& options = {});
/// For a command that bakes.
Result<Project> openToBake(const Arguments& arguments, Job& job);
Result<const Pipeline*> pipelineNamed(const Archive& archive, const std::string& name);
/// For commands that describe an archive: damage is worth a line, and exit code 1.
ExitCode noteErrors(const Archive& archive);
Outcome bakeAndReport(const Project& project, const Arguments& arguments, std::span<const std::string> names, Job& job);

} // namespace psokiln::cli
