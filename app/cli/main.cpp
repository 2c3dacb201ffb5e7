#include "analysis/shader_view.h"
#include "commands.h"
#include "device/gpu_choice.h"

#include <QCoreApplication>
#include <QLoggingCategory>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstring>
#include <iostream>

#ifdef SIGBUS
#include <unistd.h>
#endif

namespace {

using namespace psokiln::cli;

class CommandLine {
public:
    CommandLine()
    {
        m_app.require_subcommand(1);
        m_app.allow_windows_style_options(false); // What starts with a slash is a path.
        m_app.set_version_flag("--version", "PSO Kiln " KILN_VERSION);
        m_app.footer("FILE is an archive (.psoa, .foz, .upipelinecache, .graphicsstate, .sodb), a folder of them or a "
                     "recipe (.pso.json).\nEach command "
                     "has its own --help.\n"
                     "Exit codes: 0 fine; 1 errors or differences found; 2 could not do the job.");
        addReadingCommands();
        addWritingCommands();
        addCheckingCommands();
        addComparingCommands();
        addEngineCommands();
        for (const char* name : {"info", "list", "show", "verify", "lint", "diff", "nearest", "causes", "replay"})
            m_app.get_subcommand(name)
                ->add_flag("--csv", m_arguments.csv, "Print the table as CSV")
                ->excludes("--json");
        for (const char* name : {"derive", "bake", "merge", "prune", "repair", "verify", "shader", "preview", "causes"})
            m_app.get_subcommand(name)->add_flag("--no-backup", m_arguments.noBackup,
                                                 "Keep no copy of the file that it replaces");
        for (const char* name : {"show", "shader", "derive"})
            m_app.get_subcommand(name)->add_option("--keys", m_arguments.keys,
                                                   "Unreal's .shk files, if they are not beside the cache");
        for (const char* name : {"bake", "merge", "prune", "derive"})
            m_app.get_subcommand(name)
                ->add_option("--prefer", m_arguments.preference, "Which file wins a conflict")
                ->check(CLI::IsMember({"first", "last"}));
        for (const char* name : {"preview", "replay", "causes", "bake", "derive", "merge", "prune"})
            m_app.get_subcommand(name)->add_option("--gpu", m_arguments.gpu, "A part of the name of the GPU to use");
    }

    int run(const QStringList& words)
    {
        std::vector<std::string> reversed; // As CLI11 takes them, and without the program's name.
        std::transform(words.rbegin(), words.rend() - 1, std::back_inserter(reversed),
                       std::mem_fn(&QString::toStdString));
        try {
            m_app.parse(reversed);
        } catch (const CLI::ParseError& error) {
            return m_app.exit(error) == 0 ? fine : couldNot;
        }
        m_arguments.files.insert(m_arguments.files.end(), m_arguments.keys.begin(), m_arguments.keys.end());
        psokiln::chooseGpu(m_arguments.gpu);
        return m_chosen(m_arguments);
    }

private:
    enum class Files : std::uint8_t { one, set };
    using Command = ExitCode (*)(const Arguments&);

    CLI::App& add(const std::string& name, Command command, Files files, const std::string& description,
                  const std::string& example)
    {
        CLI::App& app = *m_app.add_subcommand(name, description);
        if (files == Files::set)
            app.add_option("FILE", m_arguments.files, "An archive or a recipe, or several archives as one set")
                ->required();
        else
            app.add_option_function<std::string>(
                   "FILE", [this](const std::string& file) { m_arguments.files = {file}; }, "An archive or a recipe")
                ->required();
        app.add_flag("--json", m_arguments.json, "Print JSON");
        app.footer("Example: psokiln-cli " + name + ' ' + example);
        app.callback([this, command] { m_chosen = command; });
        return app;
    }

    void addName(CLI::App& app)
    {
        app.add_option("NAME", m_arguments.name, "A pipeline, as \"list\" names it")->required();
    }

    void addReadingCommands()
    {
        add("info", info, Files::set, "Count pipelines and shared components", "game.psoa");

        auto& listing =
            add("list", list, Files::set, "List pipelines", "game.psoa --where \"raster.cull=none status=good\"");
        listing.add_option("--where", m_arguments.where, "A query: words that must all hold");
        listing.add_option("--columns", m_arguments.columns, "Fields, tags or measures to show, with commas between")
            ->delimiter(',')
            ->allow_extra_args(false);
        listing.add_option("--sort", m_arguments.sort, "A column. A measure puts the greatest first");

        auto& ranking =
            add("causes", causes, Files::set, "Rank what multiplies pipelines by what cutting it would save",
                "game.graphicsstate --report cuts.html");
        ranking.add_option("--where", m_arguments.where, "A query: look only at these pipelines");
        ranking.add_flag("--exact", m_arguments.exact, "Count every stored value, even one that has no effect");
        ranking.add_option("--together", m_arguments.together, "Axes whose joint saving to give, with commas between")
            ->delimiter(',')
            ->allow_extra_args(false);
        ranking.add_flag("--replay", m_arguments.replays,
                         "Create the pipelines on this GPU, and give the time that each cut saves");
        ranking.add_option("--report", m_arguments.report, "Save it as .html or .json");

        addName(add("show", show, Files::one, "Show every field of a pipeline", "game.psoa opaque/rock"));

        auto& reading = add("shader", shader, Files::one, "Show a shader: its interface, its cost and its code",
                            "game.psoa opaque/rock --stage ps --target amd-gfx8");
        addName(reading);
        reading.add_option("--stage", m_arguments.stage, "By default the pixel or compute shader")
            ->transform(CLI::IsMember({"vs", "hs", "ds", "gs", "ps", "as", "ms", "cs"}, CLI::ignore_case));
        reading
            .add_option("--as", m_arguments.form,
                        "By default machine code where there is a listing, or else disassembly")
            ->transform(CLI::IsMember(
                std::vector<std::string>(psokiln::shaderFormNames.begin(), psokiln::shaderFormNames.end()),
                CLI::ignore_case));
        reading.add_option("--target", m_arguments.target, "Compile it aside for amd-gfx7, amd-gfx8 or amd-gfx10.3");
        reading.add_option("--diff", m_arguments.base, "Show how it differs from this pipeline's");
        reading.add_option("-o,--output", m_arguments.output, "Write the code to a file");

        auto& verifying = add("verify", verify, Files::set, "Check every CRC and reference, and explain what is wrong",
                              "game.psoa --report bug.html");
        verifying.add_option("--recipe", m_arguments.source,
                             "Also check that the archive is up to date with this recipe");
        verifying.add_option("--target", m_arguments.target, "Also check that it was baked for this target");
        verifying.add_option("--report", m_arguments.report, "Save the findings as .html or .json");
    }

    enum class Need : std::uint8_t { required, optional };

    void addBakeOptions(CLI::App& app, Need output)
    {
        app.add_option("-o,--output", m_arguments.output, "The archive to write; its extension picks the format")
            ->required(output == Need::required);
        app.add_option("--target", m_arguments.target, "bytecode, amd-gfx7, amd-gfx8 or amd-gfx10.3");
        app.add_flag("--strip", m_arguments.strip, "Leave out the SPIR-V that machine code was compiled from");
        app.add_flag("--split,!--no-split", m_arguments.split,
                     "Bake a variant whose machine code would differ as a full pipeline, as is the default");
        auto* cache = app.add_flag("--driver-cache", m_arguments.driverCache,
                                   "Store what this GPU's driver compiles, so that an engine need not");
        app.add_option("--engine-settings", m_arguments.engineSettings,
                       "For that, the words that the engine's loader names")
            ->needs(cache);
        app.add_flag("--no-driver-cache", m_arguments.noDriverCache, "Leave out the drivers' caches that it has")
            ->excludes(cache);
        auto* compress = app.add_flag("--compress", m_arguments.compress, "Compress each component of a .psoa");
        app.add_flag("--no-compress", m_arguments.noCompress, "Do not, even if the input was compressed")
            ->excludes(compress);
        app.add_flag("--skip-damaged", m_arguments.skipDamaged,
                     "Leave out damaged pipelines, where a bake would refuse");
    }

    void addWritingCommands()
    {
        auto& deriving = add("derive", derive, Files::one, "Add variants, and bake",
                             "game.psoa --base opaque/rock --name rock/two-sided --set raster.cull=none -o game.psoa");
        deriving.add_option("--base", m_arguments.base, "The pipeline to derive from");
        deriving.add_option("--where", m_arguments.where, "Or a query, for a variant of each match");
        deriving.add_option("--name", m_arguments.name, "The variant's name; {base} stands for its base's");
        deriving.add_option("--set", m_arguments.settings, "PATH=VALUE, as many as needed");
        deriving.add_option("--preset", m_arguments.presets, "A preset, such as additive or two-sided");
        addBakeOptions(deriving, Need::required);

        auto& baking = add("bake", bake, Files::set, "Write an archive from a recipe or from other archives",
                           "game.pso.json -o game.psoa");
        addBakeOptions(baking, Need::optional);
        baking.add_option("--depfile", m_arguments.depfile, "Write the files that were read, for Make or Ninja");
        baking.add_flag("--fold", m_arguments.fold, "Turn each family into one base and its variants");

        auto& repairing = add("repair", repair, Files::one, "Write a repaired copy of a damaged archive",
                              "game.psoa --from backup.psoa -o fixed.psoa");
        repairing.add_option("-o,--output", m_arguments.output, "The new file");
        repairing.add_option("--from", m_arguments.source, "A good copy, another bake, or the recipe");
        repairing.add_flag("--dry-run", m_arguments.dryRun, "Only say what a repair would do");
    }

    template <typename Enum, typename Target>
    static void addChoice(CLI::App& app, const std::string& flag, Target& target,
                          std::span<const psokiln::ViewChoice> choices, const std::string& description)
    {
        std::vector<std::string> names;
        std::ranges::transform(choices, std::back_inserter(names), &psokiln::ViewChoice::name);
        const auto choose = [&target, names](const std::string& name) {
            target = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
        };
        app.add_option_function<std::string>(flag, choose, description)
            ->transform(CLI::IsMember(names, CLI::ignore_case));
    }

    void addCheckingCommands()
    {
        using namespace psokiln;
        add("lint", cli::lint, Files::set, "Find state that a driver would refuse, or that is probably not meant",
            "game.pso.json");

        auto& drawing = add("preview", preview, Files::one,
                            "Draw a pipeline with its own shaders, or a variant, its base and their difference",
                            "game.psoa opaque/rock/decal -o decal.png");
        drawing.add_option("NAME", m_arguments.name, "A pipeline");
        drawing.add_option("--where", m_arguments.where, "Or a query, for a contact sheet of up to 64");
        drawing.add_option("-o,--output", m_arguments.output, "The PNG file")->required();
        addChoice<Scene>(drawing, "--scene", m_arguments.view.scene, sceneChoices,
                         "Its own shaders, or a built-in scene with its state");
        addChoice<Backdrop>(drawing, "--backdrop", m_arguments.view.backdrop, backdropChoices, "What lies behind it");
        addChoice<Channel>(drawing, "--channel", m_arguments.view.channel, channelChoices,
                           "What to show of the targets");
        drawing.add_option("--yaw", m_arguments.view.yaw, "Degrees to the right")->check(CLI::Range(-360, 360));
        drawing.add_option("--pitch", m_arguments.view.pitch, "Degrees upwards")->check(CLI::Range(-89, 89));
        drawing.add_option("--zoom", m_arguments.view.zoom, "1 fits the mesh")->check(CLI::Range(leastZoom, mostZoom));
        drawing.add_option("--time", m_arguments.view.time, "Seconds, for shaders that ask")
            ->check(CLI::Range(0.0, 1e6));
        const auto resize = [this](int size) { m_arguments.view.width = m_arguments.view.height = size; };
        drawing.add_option_function<int>("--size", resize, "Of each picture, in pixels")
            ->check(CLI::Range(16, largestPreview));

        const auto addSetting = [&](const char* flag, ParameterKind kind, const char* description) {
            const auto take = [this, kind](const std::vector<std::string>& values) {
                for (const std::string& value : values)
                    m_arguments.material.emplace_back(kind, value);
            };
            drawing.add_option_function<std::vector<std::string>>(flag, take, description)->allow_extra_args(false);
        };
        addSetting("--mesh", ParameterKind::mesh, "A glTF file, or sphere, cube, cylinder, torus, quad or screen");
        addSetting("--vertex-shader", ParameterKind::vertexShader, "own, generated or auto");
        addSetting("--input", ParameterKind::input, "NAME=VALUE, as in TEXCOORD1=normal");
        addSetting("--texture", ParameterKind::texture, "NAME=FILE, a PNG or a JPEG");
        addSetting("--constant", ParameterKind::constant, "NAME=VALUE, as in tint=1,0.5,0");
    }

    void addComparingCommands()
    {
        auto& comparing = add("diff", diff, Files::one,
                              "Compare two archives or drivers' caches, or two pipelines of one", "old.psoa new.psoa");
        comparing.add_option("LATER", m_arguments.source, "The archive to compare it with");
        comparing.add_option("--pipelines", m_arguments.names, "Or two pipelines of FILE")->expected(2);
        comparing.add_flag("--exact", m_arguments.exact, "Compare every stored value, not only those with an effect");

        auto& seeking = add("nearest", nearest, Files::one, "Say why pipelines of a capture are not in another archive",
                            "capture.foz --in shipped.foz");
        seeking.add_option("NAME", m_arguments.name, "One pipeline of FILE; without it, all of them");
        seeking.add_option("--in", m_arguments.source, "The archive to look in")->required();
        seeking.add_option("--count", m_arguments.count, "How many of the closest to show for NAME")
            ->check(CLI::Range(1, 1000));

        auto& missing = *m_app.add_subcommand("misses", "Explain the pipelines that an Unreal log says were not ready");
        missing.add_option("LOG", m_arguments.log, "The game's log")->required();
        missing.add_option("--in", m_arguments.files, "The recording of that run, and its .shk files")->required();
        missing.add_option("--bundle", m_arguments.source, "The cache that the game shipped with");
        missing.add_flag("--json", m_arguments.json, "Print JSON");
        missing.footer(
            "Example: psokiln-cli misses Game.log --in run.rec.upipelinecache --bundle Game.stable.upipelinecache");
        missing.callback([this] { m_chosen = misses; });

        auto& merging = add("merge", merge, Files::set, "Combine archives", "level1.foz level2.foz -o game.foz");
        merging.get_option("FILE")->description("Archives, or folders of them");
        addBakeOptions(merging, Need::optional);
        merging.add_flag("--dry-run", m_arguments.dryRun, "Check and count, but write nothing");

        auto& pruning = add("prune", prune, Files::set, "Drop unused components, or all but what a query selects",
                            "game.psoa --keep opaque/ -o opaque.psoa");
        addBakeOptions(pruning, Need::optional);
        pruning.add_option("--keep", m_arguments.where, "A query for the pipelines to keep, with their bases");
        pruning.add_flag("--drop-stale", m_arguments.dropStale, "Drop entries whose shaders the .shk files lack");
        pruning.add_flag("--dry-run", m_arguments.dryRun, "Only show the bytes that would be saved");
    }

    void addEngineCommands()
    {
        auto& extracting =
            add("extract", extract, Files::one, "Write a pipeline's manifest and components as loose files",
                "game.psoa opaque/rock -o blobs");
        addName(extracting);
        extracting.add_option("-o,--output", m_arguments.output, "The folder")->required();

        auto& explaining = add("explain", explain, Files::one,
                               "Say why a pipeline did not load in an engine, from its dump or its blobs",
                               "rock.psodump, or game.psoa rock.psodump, or game.psoa opaque/rock blobs");
        explaining.add_option("NAME", m_arguments.name, "A pipeline, or a dump if FILE is its archive");
        explaining.add_option("FOLDER", m_arguments.folder, "The blobs, named as \"extract\" names them");

        add("replay", replay, Files::set, "Create each pipeline on this GPU, and report failures and compile times",
            "game.psoa --where opaque/")
            .add_option("--where", m_arguments.where, "A query: create only these pipelines");
    }

    CLI::App m_app{"Inspects, verifies and bakes archives of GPU pipeline state objects.", "psokiln-cli"};
    Arguments m_arguments;
    Command m_chosen = nullptr;
};

} // namespace

int main(int argc, char** argv)
try {
#ifdef SIGBUS
    std::signal(SIGBUS, [](int) { // Inputs are mapped.
        constexpr std::string_view message =
            "psokiln-cli: An input was shortened while it was being read. Try again.\n";
        [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
        std::_Exit(couldNot);
    });
#endif

    QLoggingCategory::setFilterRules("default.warning=false"); // Qt warns of the C locale, which build servers have.
    const QCoreApplication application(argc, argv);
    psokiln::useBinaryStreams();
    const int exitCode = CommandLine().run(QCoreApplication::arguments()); // On Windows, argv is not UTF-8.
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
        if (errno != EPIPE) // A reader such as head has seen enough.
            std::cerr << "psokiln-cli: Cannot write to standard output: " << std::strerror(errno) << ".\n";
        return couldNot;
    }
    return exitCode;
} catch (const std::exception& error) {
    std::cerr << "psokiln-cli: " << error.what() << '\n';
    return couldNot;
}
