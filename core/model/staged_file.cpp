#include "model/staged_file.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

#include <fmt/format.h>

#ifdef Q_OS_UNIX
#include <fcntl.h>
#include <thread>
#include <unistd.h>
#endif

namespace psokiln {
namespace {

tl::unexpected<Finding> cannotWrite(const Path& path, const QString& cause)
{
    return fail(Code::cannotWrite, fmt::format("Cannot write {}: {}.", toUtf8(path), cause.toStdString()));
}

/// Sets the disk to work, so that the sync in QSaveFile::commit() has less left to do. Not even a cancel waits for it.
void startSyncing([[maybe_unused]] const QFileDevice& file)
{
#ifdef Q_OS_UNIX
    std::thread([handle = fcntl(file.handle(), F_DUPFD_CLOEXEC, 0)] {
        fsync(handle);
        close(handle);
    }).detach();
#endif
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

StagedFile::StagedFile(const Path& path)
    : m_path(path), m_file(std::make_shared<QSaveFile>(QString::fromStdString(toUtf8(path))))
{
}

Result<StagedFile> StagedFile::write(const Path& path, std::span<const SharedBytes> pieces, Job& job)
{
    // Version control marks files so, and not even an administrator means to write over one.
    if (const QFileInfo existing(path); existing.exists() && !existing.permission(QFile::WriteOwner))
        return cannotWrite(path, "it is read-only. If it is under version control, check it out first");
    StagedFile staged(path);
    QSaveFile& file = *staged.m_file;
    if (!file.open(QIODevice::WriteOnly))
        return cannotWrite(path, file.errorString());

    // Of a write that only partly fits, Qt says "Unknown error".
    const auto shortWrite = [&] { return cannotWrite(path, qt_error_string()); };
    constexpr std::size_t mostAtOnce = 1U << 20; // So that a cancel is noticed.
    constexpr std::uint64_t syncedEvery = 64 * mostAtOnce;
    const std::uint64_t total = totalSize(pieces);
    std::uint64_t done = 0;
    const auto writePart = [&](Bytes part) -> Result<> {
        KILN_CHECK(job.advance("Writing", done, total));
        if (file.write(QByteArrayView(part).data(), std::ssize(part)) != std::ssize(part))
            return shortWrite();
        if ((done + part.size()) / syncedEvery > done / syncedEvery)
            startSyncing(file);
        done += part.size();
        return {};
    };
    KILN_CHECK(inEvenParts(pieces, mostAtOnce, writePart));
    if (!file.flush())
        return shortWrite();
    if (total > mostAtOnce)
        startSyncing(file);
    return staged;
}

Result<SharedBytes> StagedFile::readBack() const
{
    auto file = std::make_shared<QFile>();
    if (!file->open(m_file->handle(), QIODevice::ReadOnly))
        return cannotWrite(m_path, file->errorString());
    const qint64 size = file->size();
    const uchar* mapped = size > 0 ? file->map(0, size) : nullptr;
    if (size > 0 && !mapped)
        return cannotWrite(m_path, file->errorString());
    return SharedBytes(std::move(file), Bytes(mapped, static_cast<std::size_t>(size)));
}

Result<> StagedFile::commit(Job& job)
{
    KILN_CHECK(job.advance("Finishing", 1, 1));
    KILN_CHECK(job.passPointOfNoReturn());
    if (!m_file->commit())
        return cannotWrite(m_path, m_file->errorString());
    return {};
}

} // namespace psokiln
