#include "device/gpu_choice.h"

#include <QCborArray>

#include <mutex>

namespace psokiln {
namespace {

struct GpuChoice {
    std::mutex mutex;
    std::string name;
};

GpuChoice& gpuChoice()
{
    static GpuChoice choice;
    return choice;
}

} // namespace

Result<std::vector<std::string>> listGpus(Job& job)
{
    KILN_TRY(const QCborMap reply, Worker().ask("gpus", {}, &job));
    std::vector<std::string> names;
    for (const auto& name : reply[QLatin1String("names")].toArray())
        names.push_back(name.toString().toStdString());
    return names;
}

void chooseGpu(std::string name)
{
    const std::scoped_lock lock(gpuChoice().mutex);
    gpuChoice().name = std::move(name);
}

std::string chosenGpu()
{
    const std::scoped_lock lock(gpuChoice().mutex);
    return gpuChoice().name;
}

QProcessEnvironment withChosenGpu(QProcessEnvironment environment)
{
    if (const std::string name = chosenGpu(); !name.empty())
        environment.insert(gpuVariable, QString::fromStdString(name));
    return environment;
}

} // namespace psokiln
