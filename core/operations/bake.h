#pragma once

#include "bake/bake.h"
#include "recipe/derive.h"
#include "report/report.h"

namespace psokiln::operations {

struct BuildOptions {
    BakeOptions bake;   ///< If it has no output, the recipe's is used.
    bool folds = false; ///< Turns each family into one base and its variants.
    Path depfile;       ///< Lists the files that were read, for Make or Ninja. Optional.
    bool checksBudgets = true;
};

/// Writes the project's archive.
Result<Report> bake(const Project& project, const BuildOptions& options, Job& job);
/// Adds variants, and bakes.
Result<Report> derive(const Project& project, const DeriveRequest& variants, BuildOptions options, Job& job);

/// A job that is worked out but has written nothing, so that it can be shown first.
struct Proposal {
    Report report; ///< Says what the bake would do.
    const Format* format = nullptr;
    /// Empty if the inputs disagree, so that nothing can be written.
    std::function<Result<Report>(const Path& output, Job& job)> write;
};

/// Tells people what a bake wrote.
void describeBake(Report& report, const BakeResult& baked);
/// The same in a line, with counts in place of names.
std::string summary(const BakeResult& baked);
/// Tells people of each pipeline that does not compile, and of each variant whose code would differ.
void describeTarget(Report& report, const TargetReport& target);
/// Tells people of each copy that a bake made of what it replaced.
void describeKeptFiles(Report& report, const BakeResult& baked);

} // namespace psokiln::operations
