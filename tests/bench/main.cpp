#include "benchmarks.h"

#include <QCoreApplication>
#include <QProcess>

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
        {"faults", faultCampaign},       {"diagnosis", diagnosisGrowth}, {"coverage", previewCoverage},
        {"engine", engineSide},          {"scale", ownFormat},           {"huge", pastFourGibibytes},
        {"fossilize", againstFossilize}, {"recipes", recipesAndRules},   {"features", bakingFeatures},
        {"unreal", unrealAtScale},       {"loading", loadingOnGpu},      {"adoption", describingAndLoading},
        {"growth", growthOfMatching},    {"unity", unityProjectAtScale}, {"live", liveLayer},
#ifdef KILN_WINDOW
        {"window", windowAtScale},       {"capture", windowOnCapture},   {"editing", windowOnRecipe},
        {"containers", ownContainers},   {"preview", previewLatency},    {"gallery", galleryFilling},
        {"saving", savingWithFeatures},
#endif
    };
    for (const auto& [name, run] : benchmarks) {
        if (chosen == QStringList{name}) {
            fmt::print("\n## {}\n\n", name);
            run();
        } else if (chosen.isEmpty() || chosen.contains(name)) {
            // Each in a process of its own, or its memory would include what the heap keeps from the one before.
            if (QProcess::execute(QCoreApplication::applicationFilePath(), {name}) != 0)
                return 1;
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
