#include "bake/project.h"

#include "bake/resolve.h"
#include "formats/format.h"

namespace psokiln {

Result<Project> Project::open(std::span<const Path> paths, Access access, Job& job)
{
    Project project;
    if (std::ranges::none_of(paths, isRecipePath)) {
        KILN_TRY(Archive archive, openArchive(paths, access, job));
        Recipe recipe{.folder = absolutePath(paths.front()).parent_path()};
        for (const Path& path : paths)
            recipe.imports.push_back(recipe.spellingOf(path));
        project.m_recipe = std::make_shared<Recipe>(std::move(recipe));
        project.m_archive = project.m_imported = std::make_shared<Archive>(std::move(archive));
        return project;
    }
    if (paths.size() > 1)
        return fail(Code::invalidRequest,
                    "A recipe is opened alone. To add archives to it, list them under \"import\".");

    project.m_recipePath = paths.front();
    const std::string context = toUtf8(paths.front());
    KILN_TRY(const SharedBytes text, readFile(paths.front(), access));
    KILN_TRY(Recipe recipe, parseRecipe(text.view(), paths.front()));
    std::vector<Path> imports;
    imports.reserve(recipe.imports.size());
    for (const std::string& written : recipe.imports)
        imports.push_back(recipe.pathOf(written));
    KILN_TRY(Archive imported, inContext(openArchive(imports, access, job), context));
    project.m_imported = std::make_shared<Archive>(std::move(imported));
    KILN_CHECK(inContext(project.adopt(std::move(recipe), job), context));
    return project;
}

Result<Project> Project::withRecipe(Recipe recipe) const
{
    Job job;
    Project edited = *this;
    KILN_CHECK(edited.adopt(std::move(recipe), job));
    return edited;
}

Result<> Project::adopt(Recipe recipe, Job& job)
{
    if (recipe.remove.empty() || !recipe.matrices.empty()) {
        m_trimmed.reset();
    } else if (!m_trimmed || m_trimmed->removed != recipe.remove) {
        KILN_TRY(Archive trimmed, resolve({.remove = recipe.remove}, *m_imported, *m_factory, job));
        m_trimmed = std::make_shared<Trimmed>(Trimmed{recipe.remove, std::move(trimmed)});
    }
    const bool isTrimmed = m_trimmed && mayRemoveFirst(recipe, *m_imported, m_trimmed->archive);
    KILN_TRY(Archive archive, resolve(recipe, isTrimmed ? m_trimmed->archive : *m_imported, *m_factory, job));
    m_recipe = std::make_shared<Recipe>(std::move(recipe));
    m_archive = std::make_shared<Archive>(std::move(archive));
    return {};
}

Path Project::defaultOutput() const
{
    if (!m_recipe->output.empty())
        return m_recipe->pathOf(m_recipe->output);
    return m_recipePath.empty() && m_recipe->imports.size() == 1 ? m_recipe->pathOf(m_recipe->imports[0]) : Path();
}

std::vector<Path> Project::inputs() const
{
    std::vector<Path> paths = m_factory->filesRead();
    std::ranges::transform(m_imported->files, std::back_inserter(paths), &SourceFile::path);
    if (!m_recipePath.empty())
        paths.push_back(m_recipePath);
    return paths;
}

} // namespace psokiln
