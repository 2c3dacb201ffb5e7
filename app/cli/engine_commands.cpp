#include "command.h"
#include "integrity/engine_dump.h"
#include "operations/blobs.h"
#include "operations/preview.h"
#include "operations/replay.h"
#include "query/query.h"

namespace psokiln::cli {
namespace {

void addExtract(CommandLine& line)
{
    Command& it = line.add("extract", Command::Files::one, "Write a pipeline's manifest and components as loose files",
                           "game.psoa opaque/rock -o blobs");
    auto& options = it.keep<operations::BlobOptions>();
    it.addPipelineName(options.pipeline);
    it.addPath("-o,--output", options.folder, "The folder")->required();
    it.does([&](const Project& project, Job& job) { return operations::extract(project, options, job); });
}

void addExplain(CommandLine& line)
{
    Command& it = line.add("explain", Command::Files::one,
                           "Say why a pipeline did not load in an engine, from its dump or its blobs",
                           "rock.psodump, or game.psoa rock.psodump, or game.psoa opaque/rock blobs");
    auto& options = it.keep<operations::BlobOptions>();
    it.app.add_option("NAME", options.pipeline, "A pipeline, or a dump if FILE is its archive");
    it.addPath("FOLDER", options.folder, "The blobs, named as \"extract\" names them");
    it.does([&](Job& job) -> Result<Report> {
        // A dump is the last argument. Before it may stand its archive, and the pipeline's name.
        const operations::DumpOptions dump =
            !options.folder.empty()     ? operations::DumpOptions{options.folder, it.files[0], options.pipeline}
            : !options.pipeline.empty() ? operations::DumpOptions{toPath(options.pipeline), it.files[0]}
                                        : operations::DumpOptions{it.files[0]};
        const auto reportOf = [](operations::Explained explained) { return std::move(explained.report); };
        if (isDumpPath(dump.dump) || (FileStamp::of(dump.dump) && !isFolder(dump.dump)))
            return operations::explain(dump, job).map(reportOf);
        if (options.folder.empty())
            return fail(Code::invalidRequest,
                        "Give an engine's dump, or an archive with a pipeline's NAME and a FOLDER of blobs.");
        KILN_TRY(const Project project, it.open(it.files, job));
        return operations::explain(project, options).map(reportOf);
    });
}

void addReplay(CommandLine& line)
{
    Command& it = line.add("replay", Command::Files::set,
                           "Create each pipeline on this GPU, and report failures and compile times",
                           "game.psoa --where opaque/");
    auto& where = it.keep<std::string>();
    it.app.add_option("--where", where, "A query: create only these pipelines");
    it.addGpu();
    it.does([&](const Project& project, Job& job) -> Result<Report> {
        KILN_TRY(operations::Replayed replayed, operations::replay(project, where, job));
        return std::move(replayed.report);
    });
}

void addViewFlags(Command& it, View& view)
{
    const auto addChoice = [&it]<typename Enum>(const char* flag, Enum& chosen, std::span<const ViewChoice> choices,
                                                const char* description) {
        it.addChoice(
            flag, mapped<std::string>(choices, &ViewChoice::name),
            [&chosen](std::size_t i) { chosen = static_cast<Enum>(i); }, description);
    };
    addChoice("--scene", view.scene, sceneChoices, "Its own shaders, or a built-in scene with its state");
    addChoice("--backdrop", view.backdrop, backdropChoices, "What lies behind it");
    addChoice("--channel", view.channel, channelChoices, "What to show of the targets");
    it.app.add_option("--yaw", view.yaw, "Degrees to the right")->check(CLI::Range(-360, 360));
    it.app.add_option("--pitch", view.pitch, "Degrees upwards")->check(CLI::Range(-89, 89));
    it.app.add_option("--zoom", view.zoom, "1 fits the mesh")->check(CLI::Range(leastZoom, mostZoom));
    it.app.add_option("--time", view.time, "Seconds, for shaders that ask")->check(CLI::Range(0.0, 1e6));
    it.app
        .add_option_function<int>(
            "--size", [&view](int size) { view.width = view.height = size; }, "Of each picture, in pixels")
        ->check(CLI::Range(16, largestPreview));
}

void addPreview(CommandLine& line)
{
    Command& it = line.add("preview", Command::Files::one,
                           "Draw a pipeline with its own shaders, or a variant, its base and their difference",
                           "game.psoa opaque/rock/decal -o decal.png");
    auto& options = it.keep<operations::PreviewOptions>();
    auto& name = it.keep<std::string>();
    auto& where = it.keep<std::optional<std::string>>();
    it.app.add_option("NAME", name, "A pipeline");
    it.app.add_option("--where", where, "Or a query, for a contact sheet of up to 64");
    it.addPath("-o,--output", options.output, "The PNG file")->required();
    addViewFlags(it, options.view);
    const auto addSetting = [&](const char* flag, ParameterKind kind, const char* description) {
        const auto take = [&options, kind](const std::vector<std::string>& values) {
            for (const std::string& value : values)
                options.material.emplace_back(kind, value);
        };
        it.app.add_option_function<std::vector<std::string>>(flag, take, description)->allow_extra_args(false);
    };
    addSetting("--mesh", ParameterKind::mesh,
               "An FBX, OBJ or glTF file, or sphere, cube, cylinder, torus, quad or screen");
    addSetting("--vertex-shader", ParameterKind::vertexShader, "own, generated or auto");
    addSetting("--input", ParameterKind::input, "NAME=VALUE, as in TEXCOORD1=normal");
    addSetting("--texture", ParameterKind::texture, "NAME=FILE: PNG, JPEG, TGA, BMP, PSD, TIFF, DDS, EXR or HDR");
    addSetting("--sampler", ParameterKind::sampler, "NAME=MODE[,FILTER], as in rampSampler=clamp,point");
    addSetting("--constant", ParameterKind::constant, "NAME=VALUE, as in tint=1,0.5,0");
    it.addGpu();
    it.does([&](const Project& project, Job& job) -> Result<Report> {
        if (name.empty() != where.has_value())
            return fail(Code::invalidRequest, "Give either a pipeline's NAME, or --where QUERY for a contact sheet.");
        KILN_TRY(options.pipelines,
                 where ? Query::select(project.archive(), *where)
                       : project.archive().require(name).map([](PipelineIndex one) { return std::vector{one}; }));
        options.keepsBackup = it.keepsBackup;
        return operations::preview(project, options, job);
    });
}

} // namespace

void addEngineCommands(CommandLine& line)
{
    for (const auto add : {addPreview, addReplay, addExtract, addExplain})
        add(line);
}

} // namespace psokiln::cli
