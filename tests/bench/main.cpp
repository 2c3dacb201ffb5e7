#include "benchmarks.h"

#include <QCoreApplication>

#include <fmt/format.h>

int main(int argc, char** argv)
try {
    using namespace psokiln::bench;
    const QCoreApplication application(argc, argv);
    const QStringList chosen = QCoreApplication::arguments().mid(1);
    const std::pair<const char*, void (*)()> benchmarks[] = {
        {"faults", faultCampaign}, {"diagnosis", diagnosisGrowth}, {"preview", previewLatency},
        {"engine", engineSide},    {"scale", ownFormat},           {"fossilize", againstFossilize},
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
