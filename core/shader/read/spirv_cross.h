#pragma once

#include "shader/read/newer_spirv.h"
#include "shader/read/reflection.h"

#include <spirv_cross_c.h>

namespace psokiln {

/// A module that SPIRV-Cross has parsed, with one entry point chosen. Private to this library.
class CrossCompiler {
public:
    /// Validates first: SPIRV-Cross is safe only on valid modules.
    static Result<CrossCompiler> open(Bytes spirv, Stage stage, std::string_view entry, spvc_backend backend);

    spvc_compiler get() const { return m_compiler; }
    const KnownSpirv& source() const { return m_source; }
    /// The variables that the entry point uses.
    Result<spvc_resources> activeResources() const;
    tl::unexpected<Error> error() const;

private:
    KnownSpirv m_source;
    std::shared_ptr<spvc_context_s> m_context;
    spvc_compiler m_compiler = nullptr;
};

std::span<const spvc_reflected_resource> listOf(spvc_resources resources, spvc_resource_type type);
NumberType numberTypeOf(spvc_type type);

} // namespace psokiln
