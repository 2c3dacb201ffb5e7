#include "base/disk_cache.h"

#include "base/output.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QRandomGenerator>

namespace psokiln {
namespace {

/// Even a small file takes a whole block.
std::uint64_t sizeOnDisk(std::uint64_t size)
{
    constexpr std::uint64_t blockSize = 4096;
    return (size / blockSize + 1) * blockSize;
}

} // namespace

DiskCache::DiskCache(std::string_view name, std::uint64_t mostBytes)
    : m_folder(cacheFolder() / name), m_mostBytes(mostBytes)
{
}

Path DiskCache::pathOf(Bytes key) const
{
    return m_folder / QCryptographicHash::hash(QByteArrayView(key), QCryptographicHash::Sha256).toHex().toStdString();
}

SharedBytes DiskCache::load(Bytes key) const
{
    const Path path = pathOf(key);
    const SharedBytes file = readFile(path).value_or(SharedBytes());
    pso::ByteReader in(file.view());
    if (const std::uint32_t crc = in.u32(); !in.ok() || crc != pso::crc32(in.take(in.remaining())))
        return {};
    // An entry's time says when it was last used, to within a day.
    const QDateTime now = QDateTime::currentDateTimeUtc();
    if (QFile used(path);
        QFileInfo(used).lastModified().addDays(1) < now && used.open(QFile::ReadWrite | QFile::ExistingOnly))
        used.setFileTime(now, QFile::FileModificationTime);
    return file.slice(sizeof(std::uint32_t), file.size() - sizeof(std::uint32_t));
}

void DiskCache::save(Bytes key, Bytes content) const
{
    Blob file;
    pso::ByteWriter out(file);
    out.u32(pso::crc32(content));
    out.bytes(content);
    // A cache that cannot be written only costs time.
    std::ignore = makeFolder(m_folder).and_then([&] { return replaceOwnFile(pathOf(key), file); });
    // Listing the folder is slow. Chance picks about one store in each 32nd of the limit, however many processes store.
    if (QRandomGenerator::global()->generate64() % (m_mostBytes / 32) < sizeOnDisk(file.size()))
        evict();
}

void DiskCache::evict() const
{
    std::uint64_t total = 0;
    for (const QFileInfo& entry : QDir(m_folder).entryInfoList(QDir::Files, QDir::Time)) { // The newest come first.
        total += sizeOnDisk(static_cast<std::uint64_t>(entry.size()));
        if (total > m_mostBytes)
            QFile::remove(entry.filePath());
    }
}

} // namespace psokiln
