#include "bake/originals.h"

#include "bake/bake.h"
#include "base/disk_cache.h"
#include "base/output.h"
#include "formats/reading.h"

#include <QFile>
#include <QFileInfo>

#include <ranges>
#include <unordered_set>

namespace psokiln {
namespace {

/// Losing this list is safe: it costs one more copy of a file.
DiskCache writtenFiles()
{
    return DiskCache("written-files");
}

/// A file's origin, with the size, time and inode that it had when that was noted.
using OriginEntry = std::tuple<std::string, std::uint64_t, std::int64_t, std::uint64_t>;

OriginEntry entryFor(const FileStamp& stamp, const std::string& origin)
{
    return {origin, stamp.size, stamp.modified.time_since_epoch().count(), stamp.inode};
}

} // namespace

std::string originOf(const FileVersions& inputs, const Path& output)
{
    std::string archives;
    for (const FileVersion& input : inputs.all()) {
        if (input.kind == FileKind::recipe)
            return pathKey(input.path);
        if (input.kind == FileKind::archive && pathKey(input.path) != pathKey(output))
            archives += pathKey(input.path) + '\n';
    }
    return archives;
}

std::optional<std::string> originOf(const Path& path)
{
    const auto stamp = FileStamp::of(path);
    const auto entry = writtenFiles().find<OriginEntry>(pathKey(path));
    return stamp && entry && entry == entryFor(*stamp, std::get<0>(*entry)) ? std::optional(std::get<0>(*entry))
                                                                            : std::nullopt;
}

void noteOrigin(const Path& path, const std::string& origin)
{
    if (const auto stamp = FileStamp::of(path); stamp && originOf(path) != origin)
        writtenFiles().store(pathKey(path), entryFor(*stamp, origin));
}

Result<Displacement> displacementBy(const BakePlan& plan, Job& job)
{
    if (!plan.keepsBackup || FileStamp::of(plan.output).value_or(FileStamp()).size == 0)
        return Displacement();
    const std::optional<std::string> origin = originOf(plan.output);
    const bool isOfSameOrigin = origin == plan.origin();
    if ((isOfSameOrigin && !plan.hasOwnEdits) || plan.readsOutput())
        return Displacement{.needsCopy = !origin};

    KILN_TRY(const SharedBytes bytes, readFile(plan.output, Access::copy, job));
    ChangeTally tally(*plan.archive);
    const Result<Archive> old = scanArchive({{{plan.output, bytes}}, tally.sink(), plan.archive.get()}, job);
    const std::shared_ptr<const Timeline>& run = plan.archive->timeline;
    if (!old || (old->timeline && (!run || run->frames != old->timeline->frames)))
        return Displacement{.needsCopy = true};

    const auto names = std::views::values(plan.encoded.names);
    const std::unordered_set<std::string_view> rewritten(names.begin(), names.end());
    ArchiveChanges changes = tally.changes();
    std::erase_if(changes.removed, [&](const std::string& name) { return rewritten.contains(name); });
    if (isOfSameOrigin) // The inputs may have changed since, but only the last bake's own edits can have added more.
        return Displacement{!changes.removed.empty(), std::move(changes.removed)};
    std::ranges::move(changes.changed, std::back_inserter(changes.removed));
    const bool hasMore = anyErrors(old->findings) || !old->driverCaches.empty() || (!origin && !plan.format->isNative);
    return Displacement{hasMore || !changes.removed.empty(), std::move(changes.removed)};
}

Result<Path> keepOriginal(const Path& path, const Path& namedAfter, Job& job)
{
    KILN_TRY(const SharedBytes original, readFile(path, Access::copy, job));
    for (int number = 1;; ++number) {
        Path copy = Path(namedAfter) += ".orig" + (number > 1 ? std::to_string(number) : "");
        if (QFileInfo(copy).isSymbolicLink() || isFolder(copy))
            continue;
        const auto taken = FileStamp::of(copy);
        if (!taken) {
            KILN_CHECK(writeFile({copy, FileKind::archive}, original.view(), job));
            // A failure is ignored: not every file system has permissions.
            QFile::setPermissions(copy, QFile::permissions(path));
            return copy;
        }
        if (taken->size == original.size() &&
            pso::sameBytes(readFile(copy).value_or(SharedBytes()).view(), original.view()))
            return copy;
    }
}

} // namespace psokiln
