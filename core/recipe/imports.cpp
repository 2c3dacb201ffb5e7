#include "recipe/imports.h"

#include "formats/format.h"

namespace psokiln {
namespace {

/// All that the recipe has read is a companion, so that a change to any of it makes the import stale.
Result<SourceFile> bakedInMemory(const Project& project, Job& job)
{
    const Archive& archive = project.archive();
    if (!project.errors().empty())
        return tl::unexpected(project.errors().front());
    if (const Finding* error = findIn(archive.findings, Severity::error, &Finding::severity))
        return fail(Code::damagedInput, error->message);
    KILN_CHECK(requireSettled(conflictsIn(archive), project.recipe().preference));
    KILN_TRY(const Encoded encoded, formatNamed("psoa")->write(archive, {false}, job));
    SourceFile file{.path = project.recipeFile().path,
                    .bytes = SharedBytes::copyOf(concatenated(encoded.pieces).view()),
                    .stamp = project.recipeFile().stamp,
                    .description = "Recipe"};
    for (const FileVersion& read : project.sources().all())
        file.companions.push_back({{read.path, FileKind::companion, read.stamp}});
    return file;
}

} // namespace

Result<RecipeImporter::Imported> RecipeImporter::open(const Path& path, Access access, Job& job)
{
    if (const auto opened = m_opened.find(pathKey(path)); opened != m_opened.end())
        return opened->second;
    if (std::ranges::any_of(m_opening, std::bind_front(isSameFile, path)))
        return fail(Code::invalidRecipe, "{} imports itself, directly or through other recipes.", fileName(path));
    if (m_opening.size() == maxDepth)
        return fail(Code::overLimit, "Recipes may import each other at most {} deep.", maxDepth);
    m_opening.push_back(path);
    KILN_TRY(Project project, Project::ofRecipe(path, access, job, {}, *this));
    m_opening.pop_back();
    KILN_TRY(SourceFile file, inContext(bakedInMemory(project, job), toUtf8(path)));
    return m_opened[pathKey(path)] = {std::make_shared<Project>(std::move(project)), std::move(file)};
}

} // namespace psokiln
