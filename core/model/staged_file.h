#pragma once

#include "model/files.h"

class QSaveFile;

namespace psokiln {

/// New content for a path, in a temporary file beside it. Without commit(), that goes again and the path is as it was.
class StagedFile {
public:
    static Result<StagedFile> write(const Path& path, std::span<const SharedBytes> pieces, Job& job);

    /// What the disk now holds.
    Result<SharedBytes> readBack() const;

    Result<> commit(Job& job);

private:
    explicit StagedFile(const Path& path);

    Path m_path;
    std::shared_ptr<QSaveFile> m_file;
};

} // namespace psokiln
