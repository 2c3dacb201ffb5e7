#pragma once

#include "base/files.h"

#include <map>

namespace psokiln {

/// A shader's files as they were at some moment, to compile in place of those on disk.
using SourceTexts = std::map<Path, SharedBytes>;

/// A place where a compiler looked for a source. One where it found nothing counts too: a new file there would hide the
/// one that it went on to find.
struct SourceLookup {
    Path path;
    std::optional<ContentId> text; ///< Line endings do not count, so that every checkout bakes the same bytes.

    bool operator==(const SourceLookup&) const = default;
};

/// Reads sources for one run of a compiler, each once, and remembers where it has looked.
class SourceFiles {
public:
    /// Given `texts`, it reads those and not the disk.
    explicit SourceFiles(SourceTexts texts = {}) : m_given(std::move(texts)) {}

    /// The text in UTF-8, however an editor saved it. Null if there is no such file.
    Result<const std::string*> read(const Path& path);
    /// Like read(), but a missing file is an error.
    Result<const std::string*> require(const Path& path);
    /// The files that were looked for, in the order of the first look.
    const std::vector<SourceLookup>& lookups() const { return m_lookups; }

private:
    Result<std::optional<SharedBytes>> bytesOf(const Path& path) const;

    SourceTexts m_given;
    std::map<Path, std::optional<std::string>> m_texts;
    std::vector<SourceLookup> m_lookups;
};

} // namespace psokiln
