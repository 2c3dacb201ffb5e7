#include "base/output.h"

#include "base/wording.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QLockFile>
#include <QSaveFile>
#include <QThread>

#include <fcntl.h>
#ifdef Q_OS_WIN
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace psokiln {
namespace {

tl::unexpected<Error> cannotWrite(const Path& path, const QString& cause)
{
    return fail(Code::cannotWrite, "Cannot write {}: {}", toUtf8(path), asSentence(cause.toStdString()));
}

tl::unexpected<Error> changedOnDisk(const Path& path)
{
    return fail(Code::changedOnDisk, "Nothing was written: another program changed {} after it was read here.",
                fileName(path));
}

tl::unexpected<Error> holdsOtherWork(const Path& path, std::string_view what)
{
    return fail(Code::invalidRequest, "{} is {}, and this would write something else over it. Choose another name.",
                toUtf8(path), what);
}

std::string_view kindOfContent(Bytes content)
{
    constexpr std::size_t sniffedBytes = 4096;
    const std::string_view start = pso::asText(content).substr(0, sniffedBytes);
    if (start.starts_with("\x89PNG"))
        return "a picture";
    return start.find('\0') == std::string_view::npos ? "text" : "binary data";
}

/// Sets the disk to work without waiting for it, so that the sync has less left to do.
void startWriteBack([[maybe_unused]] const QFileDevice& file)
{
#ifdef Q_OS_LINUX
    sync_file_range(file.handle(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

/// A program that starts meanwhile would inherit what dup() gives, and on Windows keep the file locked until it ends.
int duplicatePrivately(int descriptor)
{
#ifdef Q_OS_WIN
    HANDLE copy = nullptr;
    return DuplicateHandle(GetCurrentProcess(), reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)),
                           GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)
               ? _open_osfhandle(reinterpret_cast<std::intptr_t>(copy), _O_RDONLY | _O_NOINHERIT)
               : -1;
#else
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
#endif
}

/// Beside the file that the path leads to, so that every name for that file has the same lock.
QString lockPathOf(const Path& path)
{
    const QFileInfo file(path);
    const QFileInfo target = file.isSymbolicLink() ? QFileInfo(file.symLinkTarget()) : file;
    return target.dir().filePath('.' + target.fileName() + ".kiln-lock");
}

/// Virus scanners and indexers open a file for a moment, so it is worth a wait.
Result<> waitUntilReplaceable(const Path& path)
{
    for (const QDeadlineTimer patience(std::chrono::seconds(2)); isHeldOpen(path); QThread::msleep(50)) {
        if (patience.hasExpired())
            return cannotWrite(path, "another program has it open. Close it there, and try again");
    }
    return {};
}

/// Gathers small pieces and splits large ones. Qt's own buffer makes writes of 16 KiB, which are slower.
Result<> inEvenParts(std::span<const SharedBytes> pieces, std::size_t size, const std::function<Result<>(Bytes)>& take)
{
    Blob gathered;
    for (const SharedBytes& piece : pieces) {
        for (pso::ByteReader rest(piece.view()); rest.remaining() > 0;) {
            const Bytes part = rest.take(std::min(rest.remaining(), size - gathered.size()));
            if (part.size() < size)
                pso::ByteWriter(gathered).bytes(part);
            if (part.size() == size || gathered.size() == size) {
                KILN_CHECK(take(gathered.empty() ? part : gathered));
                gathered.clear();
            }
        }
    }
    return take(gathered);
}

} // namespace

Path backupPathOf(const Path& output)
{
    return Path(output) += ".bak";
}

Result<> checkOutput(const Output& output, const Job& job)
{
    const Path& path = output.path;
    const QFileInfo existing(path);
    // Version control marks files so, and not even an administrator means to write over one.
    if (existing.exists() && !existing.permission(QFile::WriteOwner))
        return cannotWrite(path, "it is read-only. If it is under version control, check it out first");
    if (const FileVersion* known = job.files().find(path)) {
        if (known->kind != output.kind || output.kind == FileKind::other)
            return fail(Code::invalidRequest,
                        "{} is an input or another output of this job, so it cannot be written over. "
                        "Choose another name.",
                        toUtf8(path));
        if (known->wasReplaced())
            return changedOnDisk(path);
    }
    if (output.keepsBackup && existing.exists() && job.files().find(backupPathOf(path)))
        return fail(Code::invalidRequest,
                    "The old {0} would be kept as {0}.bak, which is an input of this job. Choose another "
                    "name, or rename that input.",
                    fileName(path));
    if (!output.workIn || !FileStamp::of(path))
        return {};
    KILN_TRY(const SharedBytes old, readFile(path, Access::map));
    const std::string_view work = output.workIn(path, old);
    return work.empty() ? Result<>() : holdsOtherWork(path, work);
}

StagedFile::StagedFile(const Output& output)
    : m_output(output),
      m_old(FileVersion::current(output.path, output.kind)),
      m_file(std::make_shared<QSaveFile>(pathText(output.path)))
{
}

Result<StagedFile> StagedFile::write(const Output& output, std::span<const SharedBytes> pieces, Job& job)
{
    const Path& path = output.path;
    StagedFile staged(output);
    KILN_CHECK(checkOutput(output, job));
    if (const SharedBytes old = output.workIn ? readFile(path, Access::map).value_or(SharedBytes()) : SharedBytes();
        !old.empty() && kindOfContent(old.view()) != kindOfContent(pieces.front().view()))
        return holdsOtherWork(path, kindOfContent(old.view()));
    QSaveFile& file = *staged.m_file;
    if (!file.open(QIODevice::WriteOnly))
        return cannotWrite(path, file.errorString());

    // Of a write that only partly fits, Qt says "Unknown error".
    const auto shortWrite = [&] { return cannotWrite(path, qt_error_string()); };
    constexpr std::size_t mostAtOnce = 1U << 20; // So that a cancel is noticed.
    constexpr std::uint64_t writeBackEvery = 16 * mostAtOnce;
    const std::uint64_t total = totalSize(pieces);
    std::uint64_t done = 0;
    const auto writePart = [&](Bytes part) -> Result<> {
        KILN_CHECK(job.advance("Writing", done, total));
        if (file.write(QByteArrayView(part).data(), std::ssize(part)) != std::ssize(part))
            return shortWrite();
        if ((done + part.size()) / writeBackEvery > done / writeBackEvery)
            startWriteBack(file);
        done += part.size();
        return {};
    };
    KILN_CHECK(inEvenParts(pieces, mostAtOnce, writePart));
    if (!file.flush())
        return shortWrite();
    startWriteBack(file);
    return staged;
}

Result<SharedBytes> StagedFile::readBack() const
{
    // The temporary file has no name to open it by, and on Windows Qt maps a stream but not a descriptor.
    std::FILE* stream = fdopen(duplicatePrivately(m_file->handle()), "rb");
    if (!stream)
        return cannotWrite(m_output.path, qt_error_string());
    auto file = std::make_shared<QFile>();
    if (!file->open(stream, QIODevice::ReadOnly, QFile::AutoCloseHandle))
        return cannotWrite(m_output.path, file->errorString());
    const qint64 size = file->size();
    const uchar* mapped = size > 0 ? file->map(0, size) : nullptr;
    if (size > 0 && !mapped)
        return cannotWrite(m_output.path, file->errorString());
    return SharedBytes(std::move(file), Bytes(mapped, static_cast<std::size_t>(size)));
}

Result<std::optional<SharedBytes>> StagedFile::oldContent(Job& job)
{
    if (m_old.stamp && !m_oldContent) {
        KILN_TRY(m_oldContent, readFile(m_old.path, Access::copy, job));
    }
    return m_oldContent;
}

Result<std::optional<StagedFile>> StagedFile::stageBackup(Job& job)
{
    if (!m_output.keepsBackup)
        return std::nullopt;
    KILN_TRY(const auto old, oldContent(job));
    KILN_TRY(const SharedBytes written, readBack());
    if (!old || pso::sameBytes(old->view(), written.view())) // The backup of the last real change is worth more.
        return std::nullopt;
    const Path path = backupPathOf(m_output.path);
    // Writing would follow a link, to a file that nobody named.
    if (QFileInfo(path).isSymbolicLink() && !QFile::remove(path))
        return cannotWrite(path, "it is a link, and cannot be removed");
    KILN_TRY(StagedFile backup, write({path, m_output.kind, false}, std::array{*old}, job));
    backup.m_file->setPermissions(QFile::permissions(m_old.path)); // Not every file system has them.
    KILN_CHECK(backup.sync());
    return backup;
}

/// QSaveFile syncs too, but renames even if that fails.
Result<> StagedFile::sync() const
{
#ifdef Q_OS_WIN
    const int result = _commit(m_file->handle());
#else
    const int result = fsync(m_file->handle());
#endif
    return result == 0 ? Result<>() : cannotWrite(m_output.path, qt_error_string());
}

Result<> StagedFile::rename(Job& job)
{
    KILN_CHECK(job.passPointOfNoReturn());
    if (m_file->commit())
        return {};
    return cannotWrite(m_output.path,
                       m_file->errorString() + (isWindows ? " Perhaps another program has just opened it" : ""));
}

Result<Path> StagedFile::commit(Job& job)
{
    KILN_TRY(auto backup, stageBackup(job));
    KILN_CHECK(job.advance("Finishing", 1, 1));
    KILN_CHECK(sync());

    // Others hold it only for a check and two renames.
    constexpr int patienceMs = 5000;
    QLockFile lock(lockPathOf(m_output.path));
    if (!lock.tryLock(patienceMs))
        return cannotWrite(m_output.path, lock.error() == QLockFile::LockFailedError
                                              ? "another process is writing it"
                                              : "no lock file can be made beside it");
    if (backup)
        KILN_CHECK(waitUntilReplaceable(backup->m_output.path));
    KILN_CHECK(waitUntilReplaceable(m_output.path));
    KILN_CHECK(checkOutput(m_output, job));
    if (m_old.wasReplaced())
        return changedOnDisk(m_output.path);
    if (backup)
        KILN_CHECK(backup->rename(job));
    KILN_CHECK(rename(job));
    job.files().replace(FileVersion::current(m_output.path, m_output.kind));
    return backup ? backup->m_output.path : Path();
}

Result<> writeFile(const Output& output, Bytes content, Job& job)
{
    KILN_TRY(StagedFile file, StagedFile::write(output, std::array{SharedBytes(nullptr, content)}, job));
    KILN_CHECK(file.commit(job));
    return {};
}

Result<> makeFolder(const Path& folder)
{
    if (QDir().mkpath(pathText(folder)))
        return {};
    return fail(Code::cannotWrite, "Cannot make the folder {}: {}", toUtf8(folder),
                asSentence(qt_error_string().toStdString()));
}

Result<> replaceOwnFile(const Path& path, Bytes content)
{
    Job job;
    KILN_TRY(StagedFile file, StagedFile::write({path}, std::array{SharedBytes(nullptr, content)}, job));
    KILN_CHECK(file.sync());
    KILN_CHECK(waitUntilReplaceable(path));
    return file.rename(job);
}

} // namespace psokiln
