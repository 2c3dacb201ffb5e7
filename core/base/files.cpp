#include "base/files.h"

#include "base/lists.h"
#include "base/wording.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFile>
#include <QThread>

#include <numeric>

namespace psokiln {
namespace {

tl::unexpected<Error> cannotRead(const Path& path, const QString& cause)
{
    return fail(Code::cannotRead, "Cannot read {}: {}", toUtf8(path), asSentence(cause.toStdString()));
}

/// Gives less than `size` if the file is shortened meanwhile.
Result<SharedBytes> copyOf(QFile& file, std::size_t size, const Path& path, Job& job,
                           const std::function<void(const SharedBytes&)>& onStart)
{
    constexpr std::size_t mostAtOnce = 4U << 20; // So that a cancel is noticed.
    const auto content = std::make_shared<QByteArray>(static_cast<qsizetype>(size), Qt::Uninitialized);
    const SharedBytes whole(content, pso::asBytes({content->constData(), size}));
    std::size_t done = 0;
    while (done < size) {
        KILN_CHECK(job.advance("Reading", done, size));
        const qint64 got = file.read(content->data() + done, static_cast<qint64>(std::min(mostAtOnce, size - done)));
        if (got < 0)
            return cannotRead(path, file.errorString());
        if (got == 0)
            break;
        done += static_cast<std::size_t>(got);
        if (onStart && done == mostAtOnce && size > 4 * mostAtOnce)
            onStart(whole.slice(0, done));
    }
    return whole.slice(0, done);
}

} // namespace

Result<SharedBytes> readFile(const Path& path, Access access)
{
    Job job;
    return readFile(path, access, job);
}

Result<SharedBytes> readFile(const Path& path, Access access, Job& job,
                             const std::function<void(const SharedBytes&)>& onStart)
{
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        return cannotRead(path, "it is a folder or a device, not a file");
    auto file = std::make_shared<QFile>(path);
    // On Windows, a program that is writing a file may keep readers out meanwhile.
    for (const QDeadlineTimer patience(std::chrono::seconds(2)); !file->open(QIODevice::ReadOnly);
         QThread::msleep(50)) {
        if (!isWindows || !file->exists() || patience.hasExpired())
            return cannotRead(path, file->errorString());
    }
    const auto size = static_cast<std::size_t>(file->size());
    if (size == 0)
        return SharedBytes();
    if (constexpr std::uint64_t largest = 64ULL << 30; size > largest)
        return fail(Code::overLimit, "{} is larger than the {} GiB that a file may have.", toUtf8(path), largest >> 30);
    if (access == Access::copy)
        return copyOf(*file, size, path, job, onStart);
    const uchar* mapped = file->map(0, file->size());
    if (!mapped)
        return cannotRead(path, file->errorString());
    file->close(); // The mapping stays, and a set may have more files than a process has descriptors.
    return SharedBytes(std::move(file), Bytes(mapped, size));
}

Result<std::vector<Path>> listFolder(const Path& folder)
{
    if (const QFileInfo info(folder); !info.isDir() || !info.isReadable())
        return fail(Code::cannotRead, "Cannot read the folder {}: {}.", toUtf8(folder),
                    info.isDir() ? "permission denied" : "there is no such folder");
    std::vector<Path> paths = mapped(QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
                                     [&](const QString& name) { return folder / pathOf(name); });
    std::ranges::sort(paths);
    return paths;
}

std::uint64_t totalSize(std::span<const SharedBytes> pieces)
{
    return std::transform_reduce(pieces.begin(), pieces.end(), std::uint64_t{0}, std::plus(),
                                 std::mem_fn(&SharedBytes::size));
}

SharedBytes concatenated(std::span<const SharedBytes> pieces)
{
    if (pieces.size() == 1)
        return pieces.front();
    Blob all;
    all.reserve(totalSize(pieces));
    for (const SharedBytes& piece : pieces)
        pso::ByteWriter(all).bytes(piece.view());
    return SharedBytes(std::move(all));
}

} // namespace psokiln
