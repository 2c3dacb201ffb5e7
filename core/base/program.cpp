#include "base/program.h"

#include "base/worker.h"

#include <QCoreApplication>
#include <QProcess>
#include <QStandardPaths>

namespace psokiln {

namespace {

QString findProgram(std::span<const std::string> names)
{
    for (const std::string& name : names) {
        for (const QStringList& folders : {QStringList{programFolder()}, QStringList()}) {
            if (QString path = QStandardPaths::findExecutable(QString::fromStdString(name), folders); !path.isEmpty())
                return path;
        }
    }
    return {};
}

} // namespace

const QString& programFolder()
{
    static const QString folder = QCoreApplication::applicationDirPath();
    return folder;
}

Result<Program::Output> Program::run(const std::vector<std::string>& arguments, Bytes input,
                                     const std::vector<std::pair<const char*, const char*>>& environment) const
{
    constexpr int timeLimitSeconds = 120;
    const QString path = findProgram(names);
    if (path.isEmpty())
        return fail(Code::unavailable, "This needs {}, which is not on PATH.{}", fmt::join(names, " or "),
                    isWindows ? "" : fmt::format(" Debian has it in the package {}.", package));

    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), QString::fromStdString);
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : environment)
        variables.insert(name, value);

    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(path, words);
    process.write(toByteArray(input));
    process.closeWriteChannel();
    if (!process.waitForFinished(1000 * timeLimitSeconds) && process.state() != QProcess::NotRunning) {
        process.kill();
        process.waitForFinished();
        return fail(Code::unavailable, "{} was stopped after {} seconds.", names[0], timeLimitSeconds);
    }
    if (process.error() == QProcess::FailedToStart)
        return fail(Code::unavailable, "{} failed: {}.", names[0], process.errorString().toStdString());
    // What it printed before a crash may be all that was wanted.
    const bool crashed = process.exitStatus() != QProcess::NormalExit;
    return Output{crashed ? -1 : process.exitCode(), process.readAllStandardOutput().toStdString(),
                  (crashed ? names[0] + " crashed.\n" : "") +
                      process.readAllStandardError().replace("\r\n", "\n").toStdString()};
}

} // namespace psokiln
