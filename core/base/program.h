#pragma once

#include "base/files.h"

namespace psokiln {

/// Where this program is. Unlike QCoreApplication::applicationDirPath(), which fills its cache without a lock, any
/// thread may ask.
const QString& programFolder();

/// A compiler or disassembler that PSO Kiln can do without.
struct Program {
    std::vector<std::string> names; ///< The first of these that is beside this program or on PATH is used.
    std::string_view package;       ///< Where Debian has it.

    struct Output {
        int exitCode = 0;
        std::string standard;
        std::string errors;
    };

    /// Runs it with no shell, under a time limit. Fails only if it is missing, crashes or takes too long.
    Result<Output> run(const std::vector<std::string>& arguments, Bytes input = {},
                       const std::vector<std::pair<const char*, const char*>>& environment = {}) const;
};

} // namespace psokiln
