#pragma once

#include "base/files.h"

class QSaveFile;

/// The one way in which a file gets written.
namespace psokiln {

struct Output {
    Path path;
    FileKind kind = FileKind::other;
    bool keepsBackup = true; ///< Keeps a copy of the file that it replaces, if that has other content.
    /// For a report or another export. It names what an existing file holds, such as "a recipe", if that is the user's
    /// work and must not be replaced. An export also replaces only its own kind of content: text, or a picture.
    std::string_view (*workIn)(const Path& path, const SharedBytes& content) = nullptr;
};

Path backupPathOf(const Path& output);

/// Refuses an output that is read-only, that would destroy other work or a file of the job's, or that has changed since
/// the job read it. Writing checks this too; call it to refuse before slow work, or before the first of several files.
Result<> checkOutput(const Output& output, const Job& job);

/// New content for a path, in a temporary file beside it. Without commit(), that goes again and the path is as it was.
class StagedFile {
public:
    static Result<StagedFile> write(const Output& output, std::span<const SharedBytes> pieces, Job& job);

    /// What the disk now holds. Drop it before commit(): Windows cannot rename a mapped file.
    Result<SharedBytes> readBack() const;
    /// The content that commit() would replace. Nothing if the path is unused.
    Result<std::optional<SharedBytes>> oldContent(Job& job);

    /// Syncs, keeps the backup, renames, and tells the job the new version. Gives the backup's path, or an empty one.
    /// Of several processes that read a file and commit over it, all but the first fail with Code::changedOnDisk.
    Result<Path> commit(Job& job);

private:
    explicit StagedFile(const Output& output);

    Result<std::optional<StagedFile>> stageBackup(Job& job);
    Result<> sync() const;
    Result<> rename(Job& job);

    friend Result<> replaceOwnFile(const Path& path, Bytes content);

    Output m_output;
    FileVersion m_old;
    std::optional<SharedBytes> m_oldContent;
    std::shared_ptr<QSaveFile> m_file;
};

Result<> writeFile(const Output& output, Bytes content, Job& job);

/// Makes the folder and its parents. It may exist already.
Result<> makeFolder(const Path& folder);

/// For the program's own files, such as caches and recovery copies: synced and renamed, with no lock and no backup.
Result<> replaceOwnFile(const Path& path, Bytes content);

} // namespace psokiln
