#include "formats/folders.h"

#include "pso/text.h"

namespace psokiln {
namespace {

const Format* formatOfLooseRecord(const Path& path)
{
    const auto formats = allFormats();
    const auto* found = findIf(formats, [&](const Format* it) { return it->isLooseRecord && it->isLooseRecord(path); });
    return found ? *found : nullptr;
}

bool isNamedAsArchive(const Path& path)
{
    return std::ranges::any_of(allFormats(), [&](const Format* it) { return extensionOf(path) == it->extension; });
}

/// An empty file is what a program leaves that ends before its first pipeline.
bool looksLikeArchive(const Path& path)
{
    return isNamedAsArchive(path) && FileStamp::of(path).value_or(FileStamp()).size > 0;
}

} // namespace

bool isLooseRecord(const Path& path)
{
    return formatOfLooseRecord(path) != nullptr;
}

Result<std::vector<Path>> expandFolders(std::span<const Path> paths)
{
    std::vector<Path> expanded;
    const auto addOnce = [&](const Path& folder) {
        if (!std::ranges::count(expanded, folder))
            expanded.push_back(folder);
    };
    for (const Path& path : paths) {
        if (!isFolder(path)) {
            if (isLooseRecord(path) && FileStamp::of(path))
                addOnce(absolutePath(path).parent_path());
            else
                expanded.push_back(path);
            continue;
        }
        KILN_TRY(const std::vector<Path> entries, listFolder(path));
        if (std::ranges::any_of(entries, isLooseRecord))
            addOnce(path);
        else if (std::ranges::none_of(entries, looksLikeArchive))
            return fail(Code::notAnArchive, "The folder {} holds no pipeline archives.", toUtf8(path));
        std::ranges::copy_if(entries, std::back_inserter(expanded), looksLikeArchive);
    }
    return expanded;
}

std::vector<Finding> emptyArchivesIn(std::span<const Path> paths)
{
    std::vector<Finding> notes;
    for (const Path& folder : paths) {
        for (const Path& path : listFolder(folder).value_or(std::vector<Path>())) {
            if (isNamedAsArchive(path) && !looksLikeArchive(path))
                notes.push_back({Code::skippedFile, fileName(path) + " is empty. It is skipped."});
        }
    }
    return notes;
}

std::vector<std::vector<Path>> setsAmong(std::span<const Path> paths)
{
    std::vector<std::vector<Path>> sets;
    std::vector<Path> rest(paths.begin(), paths.end());
    for (const Format* format : allFormats()) {
        const auto onlyAdds = [&](const Path& path) {
            return std::ranges::count(pso::split(format->otherExtensions, ' '), extensionOf(path)) > 0;
        };
        if (std::ranges::none_of(rest, onlyAdds))
            continue;
        const auto isOther = [&](const Path& path) {
            return !onlyAdds(path) && extensionOf(path) != format->extension;
        };
        const auto its = std::ranges::stable_partition(rest, isOther);
        std::ranges::stable_partition(sets.emplace_back(its.begin(), its.end()), std::not_fn(onlyAdds));
        rest.erase(its.begin(), its.end());
    }
    for (Path& path : rest)
        sets.push_back({std::move(path)});
    return sets;
}

Result<SourceFile> readLooseRecords(const Path& folder, Job& job)
{
    KILN_TRY(const std::vector<Path> entries, listFolder(folder));
    SourceFile whole{.path = folder};
    const Format* format = nullptr;
    for (const Path& path : entries) {
        format = format ? format : formatOfLooseRecord(path);
        if (!format || !format->isLooseRecord(path))
            continue;
        Companion& record = whole.companions.emplace_back(Companion{FileVersion::current(path, FileKind::other)});
        job.files().add(record.version);
        KILN_TRY(record.bytes, readFile(path, Access::copy, job));
    }
    if (format)
        whole.bytes = SharedBytes(format->joinLooseRecords(whole.companions));
    return whole;
}

} // namespace psokiln
