
#include "command.h"

#include <QCoreApplication>
#include <QLoggingCategory>

#include <csignal>
#include <cstring>
#include <iostream>

#ifdef SIGBUS
#include <unistd.h>
#endif

using namespace psokiln::cli;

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
    static auto* const line = new CommandLine;                     // It holds the open archives, which are never freed.
    const int exitCode = line->run(QCoreApplication::arguments()); // On Windows, argv is not UTF-8.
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
