#pragma once

#include "base/files.h"

class QProcess;

/// Getting the layer into a program.
namespace psokiln::live {

/// Where a recorder listens for a program that a launcher starts. It is always the same, so the launcher is set up
/// once.
std::string launcherAddress();
/// One for a single recording.
std::string newAddress();

using Variables = std::vector<std::pair<std::string, std::string>>;
/// Those that make a program load the layer, and the layer connect to this address.
Variables variablesFor(const std::string& address);
/// A line of NAME=VALUE for each.
std::string describe(const Variables& variables);
Result<> requireLayer();

/// A program that goes on running whatever becomes of this one. Its output goes to our standard error.
class LaunchedProgram {
public:
    /// `command` is the program and its arguments. An empty `folder` is ours.
    static Result<LaunchedProgram> start(std::span<const std::string> command, const Path& folder,
                                         const Variables& variables);

    /// Only on the thread that started it.
    bool hasEnded() const;
    /// "ended with exit code 3", or "crashed". Empty if it is running, or has ended well.
    std::string trouble() const;
    const std::string& name() const { return m_name; }

private:
    std::string m_name;
    std::shared_ptr<QProcess> m_process;
};

} // namespace psokiln::live
