#include "command.h"
#include "formats/reading.h"
#include "operations/merge.h"
#include "operations/repair.h"

namespace psokiln::cli {
namespace {

/// Gives the option for the output.
CLI::Option* addBakeFlags(Command& it, BakeOptions& options, Preference& preference)
{
    CLI::App& app = it.app;
    CLI::Option* output =
        it.addPath("-o,--output", options.output, "The archive to write; its extension picks the format");
    app.add_option("--target", options.target.name, "bytecode, amd-gfx7, amd-gfx8 or amd-gfx10.3");
    app.add_flag("--strip", options.target.strip, "Leave out the SPIR-V that machine code was compiled from");
    app.add_flag("--split,!--no-split", options.target.split,
                 "Bake a variant whose machine code would differ as a full pipeline, as is the default");
    auto* cache = app.add_flag_callback(
        "--driver-cache", [&] { options.driverCaches = CacheChoice::bake; },
        "Store what this GPU's driver compiles, so that an engine need not");
    app.add_option("--engine-settings", options.engineSettings, "For that, the words that the engine's loader names")
        ->needs(cache);
    app.add_flag_callback(
           "--no-driver-cache", [&] { options.driverCaches = CacheChoice::drop; },
           "Leave out the drivers' caches that it has")
        ->excludes(cache);
    auto* compress =
        app.add_flag_callback("--compress", [&] { options.compress = true; }, "Compress each component of a .psoa");
    app.add_flag_callback(
           "--no-compress", [&] { options.compress = false; }, "Do not, even if the input was compressed")
        ->excludes(compress);
    app.add_flag("--skip-damaged", options.skipDamaged, "Leave out damaged pipelines, where a bake would refuse");
    it.addChoice(
        "--prefer", {"first", "last"},
        [&](std::size_t i) { preference = i == 0 ? Preference::first : Preference::last; },
        "Which file wins a conflict");
    it.addGpu();
    app.callback([&] { options.keepsBackup = it.keepsBackup; });
    return output;
}

CLI::Option* addBuildFlags(Command& it, operations::BuildOptions& options, Preference& preference)
{
    it.app.add_flag_callback(
        "--ignore-budgets", [&] { options.checksBudgets = false; }, "Bake even if the recipe's budgets forbid it");
    return addBakeFlags(it, options.bake, preference);
}

Result<Project> openToBake(Command& it, const BakeOptions& options, Preference preference, Job& job)
{
    return it.open(it.files, job, {preference, options.output}, mapIfReplaceable);
}

/// Writes what `propose` gives to `output`, unless the command is given --dry-run.
void writesOrPreviews(Command& it, const Path& output, std::function<Result<operations::Proposal>(Job&)> propose)
{
    auto& isDryRun = it.keep<bool>();
    it.app.add_flag("--dry-run", isDryRun, "Check and report, but write nothing");
    it.does([&, propose = std::move(propose)](Job& job) -> Result<Report> {
        if (output.empty() && !isDryRun)
            return fail(Code::invalidRequest, "Say where to write with -o FILE, or only look with --dry-run.");
        auto& proposal = it.keep<operations::Proposal>();
        KILN_TRY(proposal, propose(job));
        if (!isDryRun && proposal.write)
            return proposal.write(output, job);
        proposal.report.say("Nothing was written.");
        return proposal.report;
    });
}

void addDerive(CommandLine& line)
{
    Command& it = line.add("derive", Command::Files::one, "Add variants, and bake",
                           "game.psoa --base opaque/rock --name rock/two-sided --set raster.cull=none -o game.psoa");
    auto& variants = it.keep<DeriveRequest>();
    auto& options = it.keep<operations::BuildOptions>();
    auto& preference = it.keep<Preference>();
    it.app.add_option("--base", variants.base, "The pipeline to derive from");
    it.app.add_option("--where", variants.where, "Or a query, for a variant of each match");
    it.app.add_option("--name", variants.name, "The variant's name; {base} stands for its base's");
    it.app.add_option("--set", variants.assignments, "PATH=VALUE, as many as needed");
    it.app.add_option("--preset", variants.presets, "A preset, such as additive or two-sided");
    it.addKeys();
    addBuildFlags(it, options, preference)->required();
    it.does([&](Job& job) -> Result<Report> {
        KILN_TRY(const Project project, openToBake(it, options.bake, preference, job));
        return operations::derive(project, variants, options, job);
    });
}

void addBake(CommandLine& line)
{
    Command& it = line.add("bake", Command::Files::set, "Write an archive from a recipe or from other archives",
                           "game.pso.json -o game.psoa");
    auto& options = it.keep<operations::BuildOptions>();
    auto& preference = it.keep<Preference>();
    addBuildFlags(it, options, preference);
    it.addPath("--depfile", options.depfile, "Write the files that were read, for Make or Ninja");
    it.app.add_flag("--fold", options.folds, "Turn each family into one base and its variants");
    it.does([&](Job& job) -> Result<Report> {
        KILN_TRY(const Project project, openToBake(it, options.bake, preference, job));
        return operations::bake(project, options, job);
    });
}

void addMerge(CommandLine& line)
{
    Command& it = line.add("merge", Command::Files::set, "Combine archives", "level1.foz level2.foz -o game.foz");
    auto& options = it.keep<operations::MergeOptions>();
    it.app.get_option("FILE")->description("Archives, or folders of them");
    addBakeFlags(it, options.bake, options.preference);
    writesOrPreviews(it, options.bake.output, [&](Job& job) { return operations::merge(it.files, options, job); });
}

void addPrune(CommandLine& line)
{
    Command& it = line.add("prune", Command::Files::set, "Drop unused components, or all but what a query selects",
                           "game.psoa --keep opaque/ -o opaque.psoa");
    auto& options = it.keep<operations::PruneOptions>();
    auto& preference = it.keep<Preference>();
    addBakeFlags(it, options.bake, preference);
    it.app.add_option("--keep", options.keep, "A query for the pipelines to keep, with their bases");
    it.app.add_flag("--drop-stale", options.dropsStale, "Drop entries whose shaders the .shk files lack");
    writesOrPreviews(it, options.bake.output, [&](Job& job) -> Result<operations::Proposal> {
        KILN_TRY(const Project project, openToBake(it, options.bake, preference, job));
        return operations::prune(project, options, job);
    });
}

void addRepair(CommandLine& line)
{
    Command& it = line.add("repair", Command::Files::one, "Write a repaired copy of a damaged archive",
                           "game.psoa --from backup.psoa -o fixed.psoa");
    auto& options = it.keep<operations::RepairOptions>();
    it.addPath("-o,--output", options.output, "The new file");
    it.addPath("--from", options.donor, "A good copy, another bake, or the recipe");
    writesOrPreviews(it, options.output, [&](Job& job) -> Result<operations::Proposal> {
        KILN_TRY(const auto damaged, readFiles(it.files, Access::map, job));
        if (damaged.size() > 1)
            return fail(Code::invalidRequest, "The folder holds several archives. Repair one at a time.");
        options.keepsBackup = it.keepsBackup;
        return operations::repair(damaged.front(), options, job);
    });
}

} // namespace

void addWritingCommands(CommandLine& line)
{
    for (const auto add : {addDerive, addBake, addMerge, addPrune, addRepair})
        add(line);
}

} // namespace psokiln::cli
