#include "support/fixtures.h"

#include "formats/reading.h"
#include "pso/text.h"
#include "query/query.h"
#include "support/containers.h"

#include <psokiln/pso/field_text.h>

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>

namespace psokiln::test {

bool hasPython()
{
    return !QStandardPaths::findExecutable("python3").isEmpty();
}

bool hasCorpus()
{
    return std::filesystem::exists(corpus("foz"));
}
Path corpus(std::string_view file)
{
    return resolvedPath(absolutePath(toPath(KILN_CORPUS)), toPath(file));
}
Path sample(std::string_view file)
{
    return resolvedPath(program(KILN_SAMPLE), toPath(file));
}
Path testData(std::string_view file)
{
    return sourceFile("tests/data") / file;
}
std::string unityFile()
{
    return std::string(pso::asText(contentOf(testData("v1/small.graphicsstate"))));
}

Path writeDirect3dGame(const Path& folder)
{
    const auto write = [&](const char* name, Bytes content) { must(replaceOwnFile(folder / name, content)); };
    write("mesh.vs.cso", madeUpShader(Stage::vs, "POSITION0>SV_Position0,COLOR0"));
    write("colors.ps.cso", madeUpShader(Stage::ps, "SV_Position0,COLOR0>SV_Target0"));
    write("textured.ps.cso", madeUpShader(Stage::ps, "SV_Position0,COLOR0>SV_Target0>t0"));
    write("mips.cs.cso", madeUpShader(Stage::cs, ">>t0,8x8x1"));
    write("game.rs", madeUpRootSignature("t0"));
    write("game.pso.json", pso::asBytes(R"({"version": 1,
        "defaults": {"root_signature": "game.rs", "vertex_layout": [{"semantic": "POSITION", "format": "R32G32B32A32_FLOAT"}],
                     "state": {"targets.rt0": "R8G8B8A8_UNORM", "targets.depth": "D32_FLOAT"}},
        "pipelines": [
          {"name": "colors/triangle", "shaders": {"vs": "mesh.vs.cso", "ps": "colors.ps.cso"}},
          {"name": "colors/line", "shaders": {"vs": "mesh.vs.cso", "ps": "colors.ps.cso"},
           "state": {"topology": "line", "blend.rt0.enable": true}},
          {"name": "textured", "shaders": {"vs": "mesh.vs.cso", "ps": "textured.ps.cso"}},
          {"name": "mips", "shaders": {"cs": "mips.cs.cso"}}]})"));
    return folder / "game.pso.json";
}

Blob madeUpArchive(std::string_view extension)
{
    if (extension == ".sodb")
        return encoded(openFile(writeDirect3dGame(Scratch().folder())), extension);
    if (extension == ".foz") {
        Archive archive = openFile(testData("v1/small.psoa"));
        archive.removeIf([&](PipelineIndex i) { return archive[i].name == "count/slow"; }); // It has only limits.
        return encoded(archive, extension);
    }
    return contentOf(testData("v1/small").concat(extension));
}

Path sourceFile(std::string_view file)
{
    return absolutePath(toPath(KILN_SOURCE)) / file;
}
Path program(std::string_view name)
{
    return absolutePath(toPath(KILN_BUILD)) / "bin" / name;
}

Scratch::Scratch() : m_folder(QDir::tempPath() + "/kiln tést XXXXXX") {}

Path Scratch::folder() const
{
    return pathOf(m_folder.path());
}

Path Scratch::write(std::string_view name, Bytes content) const
{
    Path path = *this / name;
    must(makeFolder(path.parent_path()));
    must(replaceOwnFile(path, content));
    return path;
}

Path Scratch::copy(const Path& file) const
{
    return write(fileName(file), contentOf(file));
}

void Scratch::copyFolder(const Path& source) const
{
    // MinGW's std::filesystem::copy takes any two folders of one drive for the same.
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
        if (entry.is_regular_file())
            write(toUtf8(entry.path().lexically_relative(source)), contentOf(entry.path()));
    }
}

Blob contentOf(const Path& path)
{
    return joined(std::array{must(readFile(path))});
}

Blob joined(std::span<const SharedBytes> pieces)
{
    Blob all;
    for (const SharedBytes& piece : pieces)
        pso::ByteWriter(all).bytes(piece.view());
    return all;
}

QJsonValue parseJson(const QByteArray& text)
{
    const QJsonDocument document = QJsonDocument::fromJson(text);
    return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

QJsonValue jsonOf(const Path& path)
{
    return parseJson(QByteArray::fromStdString(std::string(pso::asText(contentOf(path)))));
}

Result<Project> tryOpen(const Path& path)
{
    Job job;
    return Project::open(std::array{path}, Access::copy, job);
}

Project openProject(const Path& path)
{
    return must(tryOpen(path));
}
Archive openFile(const Path& path)
{
    return openProject(path).archive();
}

Archive drawingSample()
{
    Archive archive = openFile(sample("emberfall.psoa"));
    archive.removeIf([&](PipelineIndex i) { return archive[i].kind == PipelineKind::compute; });
    return archive;
}

Result<Archive> readBytes(Blob bytes)
{
    Job job;
    return readArchive({{"memory", SharedBytes(std::move(bytes))}}, job);
}

Project openBytes(Bytes bytes)
{
    return openProject(Scratch().write("archive", bytes));
}

Blob encoded(const Archive& archive, std::string_view extension, bool compress)
{
    Job job;
    const BakeOptions options{.output = Path("memory").replace_extension(extension), .compress = compress};
    return joined(must(planBake(archive, options, job)).encoded.pieces);
}

Pruning pruningOf(const Project& project, std::string_view keep, const BakeOptions& options, Job& job)
{
    return must(planPruning(project, must(Query::select(project.archive(), keep)), options, job));
}

Result<BakeResult> bakeTo(const Archive& archive, const Path& output)
{
    Job job;
    return bake(archive, {output}, job);
}

const Pipeline& pipelineOf(const Archive& archive, std::string_view name)
{
    return archive[must(archive.require(name))];
}

QString valueOf(const Archive& archive, std::string_view pipeline, std::string_view path)
{
    const Field& field = pso::field(path);
    return QString::fromStdString(pso::valueText(field, archive.state(pipelineOf(archive, pipeline)).get(field)));
}

Settings settings(std::string_view assignments)
{
    Settings all;
    for (const std::string_view assignment : pso::split(assignments, ' '))
        assign(all, must(Setting::parse(assignment)));
    return all;
}

QStringList namesOf(const Archive& archive, std::string_view query)
{
    QStringList names;
    for (const PipelineIndex index : must(Query::parse(query)).run(archive))
        names.append(QString::fromStdString(archive[index].name));
    return names;
}

QStringList codesOf(std::span<const Finding> findings)
{
    QStringList codes;
    for (const Finding& finding : findings)
        codes.append(QString::fromStdString(std::string(info(finding.code).name)));
    return codes;
}

QStringList toList(std::span<const std::string> texts)
{
    QStringList list;
    std::ranges::transform(texts, std::back_inserter(list), QString::fromStdString);
    return list;
}

Outcome run(const Path& executable, const std::vector<Argument>& arguments, const QStringList& environment)
{
    QStringList words;
    for (const Argument& argument : arguments) {
        const auto* text = std::get_if<std::string>(&argument);
        const auto* path = std::get_if<Path>(&argument);
        words.append(text ? QString::fromStdString(*text) : path ? pathText(*path) : std::get<const char*>(argument));
    }
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& assignment : environment)
        variables.insert(assignment.section('=', 0, 0), assignment.section('=', 1));

    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(pathText(executable), words);
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit)
        throw std::runtime_error(toUtf8(executable) +
                                 " did not finish: " + process.readAllStandardError().toStdString());
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

Outcome cli(const std::vector<Argument>& arguments, const QStringList& environment)
{
    return run(program("psokiln-cli"), arguments, environment);
}

std::vector<QStringList> childrenOf(qint64 process)
{
    std::vector<QStringList> children;
    for (const QString& each : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        QFile file("/proc/" + each + "/stat");
        const QStringList fields = QString(file.open(QIODevice::ReadOnly) ? file.readAll() : "").split(' ');
        if (fields.value(2) != "Z" && fields.value(3) == QString::number(process))
            children.push_back(fields);
    }
    return children;
}

bool passesSecondReader(const Path& foz)
{
    return run("python3", {"-B", corpus("../tools/foz.py"), "check", foz}).exitCode == 0;
}

} // namespace psokiln::test
