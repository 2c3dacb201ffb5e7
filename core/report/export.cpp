#include "report/export.h"

#include "formats/format.h"
#include "pso/text.h"
#include "recipe/recipe.h"
#include "shader/compile/source_compiler.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace psokiln {

namespace {

constexpr std::size_t sniffedBytes = 4096;

/// "a picture".
std::string_view kindOfContent(Bytes content)
{
    const std::string_view start = pso::asText(content).substr(0, sniffedBytes);
    if (start.starts_with("\x89PNG"))
        return "a picture";
    return start.find('\0') == std::string_view::npos ? "text" : "binary data";
}

/// Even one with a mistake in it. No report has a version of its own.
bool looksLikeRecipe(const Path& path, Bytes content)
{
    static const QRegularExpression version(R"("version"\s*:\s*\d)");
    return pso::lowerCase(fileName(path)).ends_with(recipeExtension) ||
           (isRecipePath(path) && QString::fromStdString(decodeText(content).value_or("")).contains(version));
}

tl::unexpected<Error> holdsOtherWork(const Path& path, std::string_view what)
{
    return fail(
        Code::invalidRequest,
        fmt::format("{} is {}, and this would write something else over it. Choose another name.", toUtf8(path), what));
}

} // namespace

Result<> checkExport(const Output& output, const Job& job, Export kind)
{
    KILN_CHECK(checkOutput(output, job));
    const Path& path = output.path;
    if (!FileStamp::of(path))
        return {};
    KILN_TRY(const SharedBytes old, readFile(path, Access::map));
    if (formatForWriting(path) || extensionOf(path).starts_with(".orig") || formatOf({path, old}) ||
        looksLikeRecipe(path, old.view()))
        return holdsOtherWork(path, "an archive or a recipe");
    if (kind != Export::shaderText && (isShaderSource(path) || extensionOf(path) == ".hlsli"))
        return holdsOtherWork(path, "a shader's source");
    return {};
}

Result<> exportFile(const Output& output, Bytes content, Job& job, Export kind)
{
    KILN_CHECK(checkExport(output, job, kind));
    if (const SharedBytes old = readFile(output.path, Access::map).value_or(SharedBytes());
        !old.empty() && kindOfContent(old.view()) != kindOfContent(content))
        return holdsOtherWork(output.path, kindOfContent(old.view()));
    return writeFile(output, content, job);
}

} // namespace psokiln
