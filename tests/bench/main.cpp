#include "benchmarks.h"

#include <QCoreApplication>

#include <fmt/format.h>

#ifdef KILN_WINDOW
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

void psokiln::bench::printGoals(std::initializer_list<Goal> goals)
{
    fmt::print("| | Measured | At most | |\n|---|--:|--:|---|\n");
    for (const auto& [what, measured, atMost] : goals)
        fmt::print("| {} | {:.2f} | {} | {} |\n", what, measured, atMost, measured <= atMost ? "met" : "**missed**");
}

int main(int argc, char** argv)
try {
    using namespace psokiln::bench;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const Application application(argc, argv);
    const QStringList chosen = QCoreApplication::arguments().mid(1);
    const std::pair<const char*, void (*)()> benchmarks[] = {
        {"faults", faultCampaign},       {"diagnosis", diagnosisGrowth}, {"preview", previewLatency},
        {"engine", engineSide},          {"scale", ownFormat},           {"huge", pastFourGibibytes},
        {"fossilize", againstFossilize},
#ifdef KILN_WINDOW
        {"window", windowAtScale},       {"capture", windowOnCapture},
#endif
    };
    for (const auto& [name, run] : benchmarks) {
        if (chosen.isEmpty() || chosen.contains(name)) {
            fmt::print("\n## {}\n\n", name);
            run();
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
