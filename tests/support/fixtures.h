#pragma once

#include "bake/merge.h"
#include "formats/reading.h"
#include "recipe/project.h"

#include <QJsonValue>
#include <QTemporaryDir>

#include <stdexcept>

#define REQUIRE_CORPUS() \
    if (!psokiln::test::hasCorpus()) \
    QSKIP("The corpus of real files is not here. Set KILN_CORPUS to run this.")

#define REQUIRE_PYTHON() \
    if (!psokiln::test::hasPython()) \
    QSKIP("This needs python3.")

#define REQUIRE_LINUX(reason) \
    if (psokiln::isWindows) \
    QSKIP("This needs " reason ", which Windows lacks.")

namespace psokiln::test {

bool hasPython();
bool hasCorpus();
Path corpus(std::string_view file);
/// A file of the sample project, as built.
Path sample(std::string_view file);
/// A file under tests/data.
Path testData(std::string_view file);
/// The text of a small, made-up Unity file.
std::string unityFile();
/// The recipe of a small, made-up Direct3D 12 game, written with its shaders into a folder.
Path writeDirect3dGame(const Path& folder);
/// A small archive in the format of this extension, made without the corpus.
Blob madeUpArchive(std::string_view extension);
Path sourceFile(std::string_view file);
Path program(std::string_view name);

/// The value of a result that a test depends on. A failure ends the test with its message.
template <typename T, typename Error> T must(tl::expected<T, Error> result)
{
    if (!result)
        throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// The message of an error, or nothing on success.
template <typename T, typename Error> QString errorOf(const tl::expected<T, Error>& result)
{
    return result ? QString() : QString::fromStdString(result.error().message);
}

/// A folder that goes when the test ends. Its name has a space and an accent, as users' folders do.
class Scratch {
public:
    Scratch();
    Path folder() const;
    Path operator/(std::string_view name) const { return folder() / toPath(name); }
    Path write(std::string_view name, Bytes content) const;
    Path write(std::string_view name, std::string_view text) const { return write(name, pso::asBytes(text)); }
    Path copy(const Path& file) const;
    void copyFolder(const Path& source) const;

private:
    QTemporaryDir m_folder;
};

Blob contentOf(const Path& path);
Blob joined(std::span<const SharedBytes> pieces);
QJsonValue parseJson(const QByteArray& text);
QJsonValue jsonOf(const Path& path);

Result<Project> tryOpen(const Path& path);
Project openProject(const Path& path);
Archive openFile(const Path& path);
/// The sample without its compute pipelines, whose limits a .foz cannot hold.
Archive drawingSample();
Result<Archive> readBytes(Blob bytes);
/// Of a file with this content, which is gone afterwards.
Project openBytes(Bytes bytes);
/// The file that a bake would write.
Blob encoded(const Archive& archive, std::string_view extension, bool compress = false);
/// Keeps the matches of a query.
Pruning pruningOf(const Project& project, std::string_view keep, const BakeOptions& options, Job& job);
Result<BakeResult> bakeTo(const Archive& archive, const Path& output);

const Pipeline& pipelineOf(const Archive& archive, std::string_view name);
/// A field as a recipe would spell it.
QString valueOf(const Archive& archive, std::string_view pipeline, std::string_view path);
/// From "raster.cull=none depth.test=false".
Settings settings(std::string_view assignments);
QStringList namesOf(const Archive& archive, std::string_view query = {});
QStringList codesOf(std::span<const Finding> findings);
QStringList toList(std::span<const std::string> texts);

struct Outcome {
    int exitCode = 0;
    QByteArray output;
    QString errors;

    QJsonValue json() const { return parseJson(output); }
};
using Argument = std::variant<const char*, std::string, Path>;
Outcome run(const Path& executable, const std::vector<Argument>& arguments, const QStringList& environment = {});
Outcome cli(const std::vector<Argument>& arguments, const QStringList& environment = {});
/// The fields of /proc/PID/stat, of each process that is still running and was started by this one.
std::vector<QStringList> childrenOf(qint64 process);
/// True if the corpus's own, separate reader accepts the file.
bool passesSecondReader(const Path& foz);

} // namespace psokiln::test
