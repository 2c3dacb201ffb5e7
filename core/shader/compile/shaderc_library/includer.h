#pragma once

#include "shader/compile/source_files.h"

#include <shaderc/shaderc.hpp>

namespace psokiln {

/// shaderc ignores "#pragma once", so each becomes the definition of a guard, which Includer tests. That leaves it to
/// the preprocessor to pass over one in a comment or under a false condition.
std::string withOnceAsDefine(const std::string& source, const Path& file);

/// Finds a quoted include beside the file that names it and then in the folders, and any other only in the folders.
class Includer final : public shaderc::CompileOptions::IncluderInterface {
public:
    Includer(SourceFiles& files, std::span<const Path> folders) : m_files(files), m_folders(folders) {}

    shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* includedFrom,
                                       std::size_t depth) override;
    void ReleaseInclude(shaderc_include_result* result) override;

private:
    struct Included;

    Result<Included> find(const Path& name, const std::optional<Path>& beside, std::size_t depth);

    SourceFiles& m_files;
    std::span<const Path> m_folders;
    std::uint64_t m_count = 0;
    std::uint64_t m_bytes = 0;
    bool m_isPastLimit = false;
};

} // namespace psokiln
