#include "base/system.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>

#ifdef _WIN32
#include <cstdio>
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace psokiln {

#ifdef _WIN32

void useBinaryStreams()
{
    for (std::FILE* stream : {stdin, stdout, stderr})
        _setmode(_fileno(stream), _O_BINARY);
    static const UINT usersCodePage = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) // The console outlives this process.
        std::atexit([] { SetConsoleOutputCP(usersCodePage); });
}

void suppressCrashDialogs()
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

bool isHeldOpen(const Path& path)
{
    // The prefix lifts the limit of 260 characters.
    const QString whole = pathText(absolutePath(path));
    const QString name = QDir::toNativeSeparators(whole.startsWith("//") ? "//?/UNC" + whole.mid(1) : "//?/" + whole);
    const HANDLE file = CreateFileW(qUtf16Printable(name), DELETE, 0, nullptr, OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

#else

void useBinaryStreams() {}

void suppressCrashDialogs() {}

bool isHeldOpen(const Path&)
{
    return false;
}

#endif

int takeStandardOutput()
{
    const int taken = dup(fileno(stdout));
    dup2(fileno(stderr), fileno(stdout));
#ifdef _WIN32
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE)); // For DLLs that have a C library of their own.
#endif
    return taken;
}

void forwardOutputAsErrors(QProcess& process)
{
    process.setProcessChannelMode(QProcess::ForwardedChannels);
#ifdef _WIN32
    process.setCreateProcessArgumentsModifier(
        [](QProcess::CreateProcessArguments* it) { it->startupInfo->hStdOutput = it->startupInfo->hStdError; });
#else
    process.setChildProcessModifier([] { dup2(STDERR_FILENO, STDOUT_FILENO); });
#endif
}

namespace {

Path chosenFolder(const char* variable, const QString& usual)
{
    return pathOf(qEnvironmentVariableIsEmpty(variable) ? usual : qEnvironmentVariable(variable));
}

} // namespace

Path cacheFolder()
{
    return chosenFolder("PSOKILN_CACHE",
                        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/psokiln");
}

Path dataFolder()
{
    return chosenFolder("PSOKILN_DATA", QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation));
}

} // namespace psokiln
