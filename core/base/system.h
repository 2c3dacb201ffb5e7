#pragma once

#include "base/path.h"

class QProcess;

/// What differs between Windows and other systems.
namespace psokiln {

#ifdef _WIN32
inline constexpr bool isWindows = true;
#else
inline constexpr bool isWindows = false;
#endif

/// Makes the standard streams pass bytes unchanged, and a console show them as UTF-8.
void useBinaryStreams();
/// Gives a descriptor for what was the standard output. Whatever a library prints from then on goes to standard error.
int takeStandardOutput();
/// All that the process prints goes straight to our standard error, through no pipe that would break if we ended first.
void forwardOutputAsErrors(QProcess& process);

/// From here on, a crash or a missing DLL ends this process and those that it starts without a dialog.
void suppressCrashDialogs();

/// True while a file cannot be replaced because some program has it open. Only Windows has that rule.
bool isHeldOpen(const Path& path);

/// Where results are kept that can be made again. PSOKILN_CACHE names another.
Path cacheFolder();
/// Where unsaved edits and the user's copy of the sample are kept. PSOKILN_DATA names another.
Path dataFolder();

} // namespace psokiln
