#pragma once

#include "shader/compile/source_compiler.h"
#include "shader/compile/source_scan.h"

/// What can be told of a shader's sources without compiling them.
namespace psokiln {

/// "LIGHTS" for "LIGHTS=4", and for "LIGHTS(x)=x".
std::string_view nameOfDefine(std::string_view define);

/// A shader's file and all that it could include, whatever is defined.
class SourceOutline {
public:
    /// Only the shader's file, include folders and compiler count. A file that cannot be read is passed over.
    explicit SourceOutline(const SourceShader& shader);

    /// The code of all the files, one after another.
    std::string code() const;
    const FileVersions& files() const { return m_files; }
    /// Drops the defines that no source mentions, since those cannot change what is compiled.
    std::vector<std::string> definesRead(std::vector<std::string> defines) const;

private:
    void add(const Path& file, const std::string& text, std::vector<Path> folders, SourceFiles& files, int depth);

    std::vector<std::shared_ptr<const SourceScan>> m_scans;
    FileVersions m_files;
    std::unordered_set<std::string> m_seen;
    std::string m_options;    // DXC's, which can define and name macros too.
    bool m_isComplete = true; // Otherwise a file that it has not seen may read any define.
};

} // namespace psokiln
