#include "model/files.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <QStringDecoder>

#include <fmt/format.h>
#include <numeric>

#ifdef Q_OS_UNIX
#include <fcntl.h>
#include <thread>
#include <unistd.h>
#endif

namespace psokiln {
namespace {

tl::unexpected<Finding> fileError(Code code, const Path& path, std::string_view cause)
{
    return fail(code,
                fmt::format("Cannot {} {}: {}.", code == Code::cannotRead ? "read" : "write", toUtf8(path), cause));
}

Result<SharedBytes> contentOf(std::shared_ptr<QFile> file, const Path& path, Access access)
{
    const auto size = static_cast<std::size_t>(file->size());
    if (size == 0)
        return SharedBytes();
    if (constexpr std::uint64_t largest = 64ULL << 30; size > largest)
        return fail(Code::overLimit,
                    fmt::format("{} is larger than the {} GiB that a file may have.", toUtf8(path), largest >> 30));
    if (access == Access::map) {
        const uchar* mapped = file->map(0, file->size());
        if (!mapped)
            return fileError(Code::cannotRead, path, file->errorString().toStdString());
        return SharedBytes(std::move(file), Bytes(mapped, size));
    }
    const auto content = std::make_shared<const QByteArray>(file->readAll());
    if (file->error() != QFile::NoError)
        return fileError(Code::cannotRead, path, file->errorString().toStdString());
    return SharedBytes(content, pso::asBytes({content->constData(), static_cast<std::size_t>(content->size())}));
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

Path toPath(std::string_view utf8)
{
    return {std::u8string(utf8.begin(), utf8.end())};
}

std::string toUtf8(const Path& path)
{
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string fileName(const Path& path)
{
    return toUtf8(path.filename());
}

Path absolutePath(const Path& path)
{
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal();
}

bool isSameFile(const Path& a, const Path& b)
{
    std::error_code ignored;
    return absolutePath(a) == absolutePath(b) || std::filesystem::equivalent(a, b, ignored);
}

Result<SharedBytes> readFile(const Path& path, Access access)
{
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
        return fileError(Code::cannotRead, path, "it is a folder or a device, not a file");
    auto file = std::make_shared<QFile>(path);
    if (!file->open(QIODevice::ReadOnly))
        return fileError(Code::cannotRead, path, file->errorString().toStdString());
    return contentOf(std::move(file), path, access);
}

std::optional<std::string> decodeText(Bytes bytes)
{
    const QByteArrayView data(bytes.data(), static_cast<qsizetype>(bytes.size()));
    QStringDecoder decoder(QStringConverter::encodingForData(data).value_or(QStringConverter::Utf8));
    const QString text = decoder(data);
    return decoder.hasError() ? std::nullopt : std::optional(text.toStdString());
}

std::uint64_t totalSize(std::span<const SharedBytes> pieces)
{
    return std::transform_reduce(pieces.begin(), pieces.end(), std::uint64_t{0}, std::plus(),
                                 std::mem_fn(&SharedBytes::size));
}

Result<> replaceFile(const Path& path, std::span<const SharedBytes> pieces, Job& job,
                     const std::function<Result<>(const SharedBytes& written)>& verify)
{
    // Version control marks files so, and not even an administrator means to write over one.
    if (const QFileInfo existing(path); existing.exists() && !existing.permission(QFile::WriteOwner))
        return fileError(Code::cannotWrite, path,
                         "it is read-only. If it is under version control, check it out first");
    QSaveFile file(QString::fromStdString(toUtf8(path)));
    const auto failure = [&] { return fileError(Code::cannotWrite, path, file.errorString().toStdString()); };
    // Of a write that only partly fits, Qt says "Unknown error".
    const auto shortWrite = [&] { return fileError(Code::cannotWrite, path, qt_error_string().toStdString()); };
    if (!file.open(QIODevice::WriteOnly))
        return failure();
    constexpr std::size_t mostAtOnce = 1U << 20; // So that a cancel is noticed.
    constexpr std::uint64_t syncedEvery = 64 * mostAtOnce;
    const std::uint64_t total = totalSize(pieces);
    std::uint64_t done = 0;
    const auto write = [&](Bytes part) -> Result<> {
        KILN_CHECK(job.advance("Writing", done, total));
        if (file.write(QByteArrayView(part).data(), std::ssize(part)) != std::ssize(part))
            return shortWrite();
        if ((done + part.size()) / syncedEvery > done / syncedEvery)
            startSyncing(file);
        done += part.size();
        return {};
    };
    KILN_CHECK(inEvenParts(pieces, mostAtOnce, write));
    if (!file.flush())
        return shortWrite();
    if (verify) {
        if (total > mostAtOnce)
            startSyncing(file);
        auto readBack = std::make_shared<QFile>();
        if (!readBack->open(file.handle(), QIODevice::ReadOnly))
            return fileError(Code::cannotWrite, path, readBack->errorString().toStdString());
        KILN_TRY(const SharedBytes written, contentOf(std::move(readBack), path, Access::map));
        KILN_CHECK(verify(written));
    }
    KILN_CHECK(job.advance("Finishing", 1, 1));
    if (!file.commit())
        return failure();
    return {};
}

Result<> replaceFile(const Path& path, Bytes content)
{
    Job job;
    return replaceFile(path, std::array{SharedBytes(nullptr, content)}, job);
}

} // namespace psokiln
