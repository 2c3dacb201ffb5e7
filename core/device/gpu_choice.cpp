#include "device/gpu_choice.h"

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
    return Worker().ask<std::vector<std::string>>("gpus", NoRequest(), &job);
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
