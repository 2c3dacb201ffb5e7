#include "shader/compile/shaderc_library/includer.h"

#include "base/wording.h"
#include "pso/text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace psokiln {
namespace {

constexpr std::size_t deepestInclude = 100;
constexpr std::uint64_t mostIncludes = 100'000;
constexpr std::uint64_t mostIncludedBytes = 256U << 20;

/// The path itself, where nothing is there.
Path realPathOf(const Path& path)
{
    const QString real = QFileInfo(path).canonicalFilePath();
    return real.isEmpty() ? path : pathOf(real);
}

/// The same for every path that leads to the file.
std::string guardOf(const Path& file)
{
    return "KILN_ONCE_" + toString(pso::contentId(pso::asBytes(pathKey(realPathOf(file)))));
}

} // namespace

std::string withOnceAsDefine(const std::string& source, const Path& file)
{
    static const QRegularExpression pragma(R"(#[ \t]*pragma[ \t]+once\b)");
    QString text = QString::fromLatin1(source); // Any bytes survive the way there and back.
    if (!text.contains(pragma))
        return source;
    return text.replace(pragma, QString::fromStdString("#define " + guardOf(file))).toLatin1().toStdString();
}

/// With no path, the text says why it was not included.
struct Includer::Included {
    std::string path;
    std::string text;
    shaderc_include_result result{};
};

Result<Includer::Included> Includer::find(const Path& name, const std::optional<Path>& beside, std::size_t depth)
{
    if (m_isPastLimit) // The compiler goes on after an error, and one says it all.
        return Included{toUtf8(name)};
    const bool isTooMuch = ++m_count > mostIncludes || m_bytes > mostIncludedBytes;
    // Where "name" fails, the compiler tries <name>, and reports only that.
    m_isPastLimit = !beside && (isTooMuch || depth > deepestInclude);
    if (depth > deepestInclude)
        return fail(Code::overLimit,
                    "Includes are nested more than {} deep. Files that include each other "
                    "need #pragma once, or a guard",
                    deepestInclude);
    if (isTooMuch)
        return fail(Code::overLimit, "A shader may have at most {} includes, of {} in all", grouped(mostIncludes),
                    byteSize(mostIncludedBytes));

    std::vector<Path> folders(m_folders.begin(), m_folders.end());
    if (beside)
        folders.insert(folders.begin(), beside->parent_path());
    for (const Path& folder : name.is_absolute() ? std::vector{Path()} : folders) {
        // Out of a linked folder, ".." leads to the parent of its target.
        const bool goesUp = !name.empty() && *name.begin() == ".." && !isWindows;
        const Path path = resolvedPath(goesUp ? realPathOf(folder) : folder, name);
        KILN_TRY(const std::string* source, m_files.read(path));
        if (!source)
            continue;
        m_bytes += source->size();
        const std::string text = withOnceAsDefine(*source, path);
        return Included{toUtf8(path),
                        text == *source ? text : fmt::format("#ifndef {}\n#line 1\n{}\n#endif\n", guardOf(path), text)};
    }
    return fail(Code::cannotRead, "There is no such file here, or in the recipe's \"include\" folders,");
}

shaderc_include_result* Includer::GetInclude(const char* name, shaderc_include_type type, const char* includedFrom,
                                             std::size_t depth)
{
    auto found =
        find(toPath(pso::replaced(name, "\\", "/")),
             type == shaderc_include_type_relative ? std::optional(toPath(includedFrom)) : std::nullopt, depth);
    auto* included = new Included(found ? std::move(*found) : Included{.text = found.error().message});
    included->result = {included->path.data(), included->path.size(), included->text.data(), included->text.size(),
                        included};
    return &included->result;
}

void Includer::ReleaseInclude(shaderc_include_result* result)
{
    delete static_cast<Included*>(result->user_data);
}

} // namespace psokiln
