#include "live/launch.h"

#include "base/lists.h"
#include "base/program.h"
#include "base/wording.h"
#include "live/link/messages.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>
#include <QStandardPaths>

namespace psokiln::live {
namespace {

std::string addressNamed(const std::string& name)
{
    if (isWindows) // All users' pipes have one namespace.
        return fmt::format(R"(\\.\pipe\psokiln-{}-{})",
                           toString(pso::contentId(pso::asBytes(QDir::homePath().toStdString()))), name);
    return fmt::format("{}/psokiln-{}", QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation).toStdString(),
                       name);
}

Path layerFolder()
{
    return resolvedPath(pathOf(programFolder()), KILN_LAYER);
}

/// Destroying a QProcess would kill its program.
void letGo(QProcess* process)
{
    if (process->state() == QProcess::NotRunning)
        delete process;
    else
        QObject::connect(process, &QProcess::finished, process, &QObject::deleteLater);
}

} // namespace

std::string launcherAddress()
{
    return addressNamed("launcher");
}

std::string newAddress()
{
    static std::atomic<int> count = 0;
    return addressNamed(fmt::format("{}-{}", QCoreApplication::applicationPid(), ++count));
}

Variables variablesFor(const std::string& address)
{
    const auto before = [](const char* name, const QString& ours) {
        const QString theirs = qEnvironmentVariable(name);
        return Variables::value_type(name,
                                     (theirs.isEmpty() ? ours : ours + QDir::listSeparator() + theirs).toStdString());
    };
    // With the one set, Vulkan's loader ignores the other.
    const char* searchPath = qEnvironmentVariableIsEmpty("VK_LAYER_PATH") ? "VK_ADD_LAYER_PATH" : "VK_LAYER_PATH";
    return {before(searchPath, QDir::toNativeSeparators(pathText(layerFolder()))),
            before("VK_INSTANCE_LAYERS", layerName),
            {addressVariable, address}};
}

std::string describe(const Variables& variables)
{
    return joined(mapped(variables, [](const auto& it) { return it.first + '=' + it.second; }), "\n");
}

Result<> requireLayer()
{
    const Path manifest = layerFolder() / "psokiln-layer.json";
    if (FileStamp::of(manifest))
        return {};
    return withAdvice(
        fail(Code::unavailable, "Recording needs PSO Kiln's Vulkan layer, and {} is missing.", toUtf8(manifest)),
        "Install PSO Kiln again.");
}

Result<LaunchedProgram> LaunchedProgram::start(std::span<const std::string> command, const Path& folder,
                                               const Variables& variables)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : variables)
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    LaunchedProgram program;
    program.m_name = fileName(toPath(command.front()));
    program.m_process = {new QProcess, letGo};
    QProcess& process = *program.m_process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(pathText(folder));
    process.setInputChannelMode(QProcess::ForwardedInputChannel);
    forwardOutputAsErrors(process);
    QStringList arguments;
    std::ranges::transform(command.subspan(1), std::back_inserter(arguments), QString::fromStdString);
    process.start(QString::fromStdString(command.front()), arguments);
    if (!process.waitForStarted())
        return withAdvice(fail(Code::unavailable, "{} could not be started: {}", command.front(),
                               asSentence(process.errorString().section(": ", -1).toStdString())),
                          "Check its path, and that it is a program which you may run.");
    return program;
}

bool LaunchedProgram::hasEnded() const
{
    return m_process->state() == QProcess::NotRunning || m_process->waitForFinished(0);
}

std::string LaunchedProgram::trouble() const
{
    if (m_process->exitStatus() == QProcess::CrashExit)
        return "crashed or was killed";
    return m_process->exitCode() == 0 ? "" : fmt::format("ended with exit code {}", m_process->exitCode());
}

} // namespace psokiln::live
