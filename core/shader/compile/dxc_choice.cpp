#include "shader/compile/dxc_choice.h"

#include "shader/compile/compiler.h"

#include <mutex>

namespace psokiln {
namespace {

struct DxcChoice {
    std::mutex mutex;
    Path library;
};

DxcChoice& dxcChoice()
{
    static DxcChoice choice;
    return choice;
}

QProcessEnvironment withDxc(QProcessEnvironment environment, const Path& library)
{
    if (!library.empty())
        environment.insert(dxcVariable, pathText(library));
    return environment;
}

} // namespace

void chooseDxc(const Path& library)
{
    const std::scoped_lock lock(dxcChoice().mutex);
    dxcChoice().library = library;
}

QProcessEnvironment compilerEnvironment()
{
    const std::scoped_lock lock(dxcChoice().mutex);
    return withDxc(QProcessEnvironment::systemEnvironment(), dxcChoice().library);
}

Result<std::string> probeDxc(const Path& library, const Job& job)
{
    return Worker(withDxc(compilerEnvironment(), library), compilerGuest)
        .ask<CompilerReply>(dxcCompiler.operation, CompilerRequest(), &job)
        .map(&CompilerReply::text);
}

} // namespace psokiln
