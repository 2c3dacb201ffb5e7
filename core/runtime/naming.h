#pragma once

#include <psokiln/pso/pipeline.h>

#include <fmt/format.h>

namespace psokiln::runtime {

/// The pipeline under its name, or else the error with that name in it.
inline pso::Result<pso::NamedPipeline> named(std::string_view name, pso::Result<pso::OwningPipeline> created)
{
    if (!created)
        return pso::fail(created.error().code, fmt::format("Pipeline \"{}\": {}", name, created.error().message),
                         created.error().slot);
    return pso::NamedPipeline{std::string(name), *created};
}

} // namespace psokiln::runtime
