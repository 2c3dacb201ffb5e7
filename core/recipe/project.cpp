#include "recipe/project.h"

#include "formats/folders.h"
#include "formats/reading.h"
#include "recipe/imports.h"
#include "recipe/unmatched.h"

namespace psokiln {

Result<Project> Project::open(std::span<const Path> paths, Access access, Job& job, const OpenOptions& options)
{
    if (const auto* shader = findIf(paths, isShaderSource)) {
        if (auto foreign = explainForeignSource(*shader, Code::notAnArchive))
            return tl::unexpected(std::move(*foreign));
        return fail(Code::notAnArchive,
                    toUtf8(*shader) +
                        " is a shader. Drop it on the window to make a project of it, or list it in a recipe.");
    }
    if (std::ranges::none_of(paths, isRecipePath)) {
        KILN_TRY(Archive archive, openArchive(paths, access, job, options.preference));
        if (!archive.holdsPipelines() && !options.acceptsCaches)
            return withAdvice(fail(Code::invalidRequest,
                                   fileName(paths.front()) +
                                       " is a driver's cache, whose pipelines only its own program can read or write."),
                              "\"info\", \"verify\" and \"diff\" say whom it is for, and whether it is whole.");
        return ofArchive(std::move(archive), paths, options.preference);
    }
    if (paths.size() > 1)
        return fail(Code::invalidRequest,
                    "A recipe is opened alone. To add archives to it, list them under \"import\".");

    RecipeImporter importer;
    KILN_TRY(Project project, ofRecipe(paths.front(), access, job, options, importer));
    job.files().add(project.inputs());
    return project;
}

Result<Project> Project::ofRecipe(const Path& path, Access access, Job& job, const OpenOptions& options,
                                  RecipeImporter& importer)
{
    const std::string context = toUtf8(path);
    const auto version = FileVersion::current(path, FileKind::recipe);
    KILN_TRY(Recipe recipe, readRecipeFile(path));
    if (options.preference != Preference::neither)
        recipe.preference = options.preference;
    if (!options.output.empty())
        recipe.output = recipe.spellingOf(options.output);
    KILN_TRY(Project project, inContext(ofImports(recipe, access, job, importer), context));
    project.m_recipeFile = version;
    KILN_CHECK(inContext(project.adopt(std::move(recipe), job), context));
    if (!project.m_errors.empty() && !options.toleratesErrors)
        return inContext<Project>(tl::unexpected(project.m_errors.front()), context);
    return project;
}

Project Project::ofArchive(Archive archive, std::span<const Path> paths, Preference preference)
{
    Project project;
    Recipe recipe{.folder = paths.empty() ? Path() : absolutePath(paths.front()).parent_path(),
                  .preference = preference};
    for (const Path& path : paths)
        recipe.imports.push_back(recipe.spellingOf(path));
    project.m_recipe = std::make_shared<Recipe>(std::move(recipe));
    project.m_archive = project.m_imported = std::make_shared<Archive>(std::move(archive));
    return project;
}

Result<Project> Project::ofImports(const Recipe& recipe, Access access, Job& job)
{
    RecipeImporter importer;
    return ofImports(recipe, access, job, importer);
}

Result<Project> Project::ofImports(const Recipe& recipe, Access access, Job& job, RecipeImporter& importer)
{
    Project project;
    std::vector<SourceFile> baked;
    for (const Path& path : recipe.importedRecipes()) {
        KILN_TRY(RecipeImporter::Imported other, importer.open(path, access, job));
        project.addLender(std::move(other.project));
        baked.push_back(std::move(other.file));
    }
    KILN_TRY(Archive imported, openArchive(recipe.importPaths(), access, job, recipe.preference, baked));
    project.m_recipe = std::make_shared<Recipe>(recipe);
    project.m_imported = std::make_shared<Archive>(std::move(imported));
    return project.importsAlone();
}

Result<Project> Project::withFreshSources(Recipe recipe, Job& job) const
{
    Project fresh = *this;
    fresh.m_factory = std::make_shared<PipelineFactory>();
    KILN_CHECK(fresh.adopt(std::move(recipe), job));
    if (m_errors.empty() && !fresh.m_errors.empty())
        return tl::unexpected(fresh.m_errors.front());
    return fresh;
}

Result<Project> Project::freshPart(std::span<const PipelineIndex> pipelines, Job& job) const
{
    Recipe part{.folder = m_recipe->folder,
                .defaults = m_recipe->defaults,
                .include = m_recipe->include,
                .hlsl = m_recipe->hlsl};
    for (const PipelineIndex each : pipelines) {
        const Combination* combination = m_combinations->find(archive().rootOf(archive()[each]).name);
        if (combination && !findIn(part.pipelines, combination->name, &PipelineEntry::name))
            part.pipelines.push_back(
                entryFor(*findIn(m_recipe->pipelines, combination->material, &PipelineEntry::name), *combination));
    }
    return ofArchive({}).withFreshSources(std::move(part), job);
}

Result<Project> Project::withRecipe(Recipe recipe, RenamedIds renamed, Job* job) const
{
    Job unwatched;
    Project edited = *this;
    edited.m_renamedIds = std::move(renamed);
    if ((recipe.previews != m_recipe->previews || recipe.budgets != m_recipe->budgets) && recipe.bakesAs(*m_recipe)) {
        edited.m_recipe = std::make_shared<Recipe>(std::move(recipe));
        return edited;
    }
    KILN_CHECK(edited.adopt(std::move(recipe), job ? *job : unwatched));
    for (const Error& error : edited.m_errors) {
        if (!std::ranges::count(m_errors, error.message, &Error::message))
            return tl::unexpected(error);
    }
    return edited;
}

Project Project::withMeasures(const Measures& measures) const
{
    auto archive = std::make_shared<Archive>(*m_archive);
    measures.annotate(*archive);
    auto all = std::make_shared<Measures>(*m_measures);
    all->add(measures);
    Project measured = *this;
    measured.m_archive = std::move(archive);
    measured.m_measures = std::move(all);
    return measured;
}

Result<Project> Project::withImports(std::shared_ptr<const Archive> imported) const
{
    Project later = *this;
    later.m_imported = std::move(imported);
    later.m_trimmed.reset();
    return later.withRecipe(*m_recipe);
}

Project Project::importsAlone() const
{
    Project project;
    project.m_recipe = std::make_shared<Recipe>(
        Recipe{.folder = m_recipe->folder, .imports = m_recipe->imports, .preference = m_recipe->preference});
    project.m_archive = project.m_imported = m_imported;
    project.m_lenders = m_lenders;
    return project;
}

void Project::continueFrom(const Project& earlier)
{
    std::map<std::string, PipelineId> renamed;
    Archive imported = *m_imported;
    for (const Pipeline& pipeline : earlier.archive().pipelines()) {
        if (pipeline.keptId == PipelineId())
            continue;
        renamed.emplace(pipeline.name, pipeline.keptId);
        // A rebake has put the new name into the file, unless the old one is still there or the name was reused.
        if (const PipelineIndex index = imported.find(pipeline.name);
            index != noPipeline && imported.find(pipeline.keptId) == noPipeline &&
            earlier.archive().find(imported[index].id()) == noPipeline)
            imported.setId(index, pipeline.keptId);
    }
    m_archive = m_imported = std::make_shared<Archive>(std::move(imported));
    m_renamedIds = std::make_shared<RenamedIds::element_type>(std::move(renamed));
    m_measures = earlier.m_measures;
}

std::optional<Project::Twin> Project::lentTwinOf(const Pipeline& pipeline) const
{
    if (m_lenders.empty() || m_combinations->find(archive().rootOf(pipeline).name))
        return std::nullopt;
    for (const auto& lender : m_lenders) {
        const Archive& lent = lender->archive();
        const PipelineIndex index = lent.find(m_recipe->importedNameOf(pipeline.name));
        const auto isSame = [&](Stage it) {
            return lent.idOf(lent.bytecodeOf(lent[index], it)) == archive().idOf(archive().bytecodeOf(pipeline, it));
        };
        if (index != noPipeline && std::ranges::all_of(pso::allStages, isSame))
            return Twin{*lender, lent[index]};
    }
    return pipeline.isVariant() ? lentTwinOf(archive()[pipeline.base]) : std::nullopt;
}

std::vector<std::string> Project::takeShadersCompiled() const
{
    std::vector<std::string> compiled = m_factory->takeShadersCompiled();
    for (const auto& lender : m_lenders)
        std::ranges::move(lender->takeShadersCompiled(), std::back_inserter(compiled));
    return compiled;
}

/// It forgets the names that are gone, so that a later pipeline of such a name is not taken for the renamed one.
void Project::restoreIds(Archive& resolved)
{
    std::map<std::string, PipelineId> present;
    for (const auto& [name, id] : *m_renamedIds) {
        if (const PipelineIndex index = resolved.find(name); index != noPipeline) {
            resolved.setId(index, id);
            present.emplace(name, id);
        }
    }
    if (present.size() < m_renamedIds->size())
        m_renamedIds = std::make_shared<RenamedIds::element_type>(std::move(present));
}

Result<> Project::adopt(Recipe recipe, Job& job)
{
    KILN_TRY(Combinations combinations, Combinations::of(recipe));
    if (recipe.remove.empty() || !recipe.matrices.empty()) {
        m_trimmed.reset();
    } else if (!m_trimmed || m_trimmed->removed != recipe.remove) {
        KILN_TRY(Resolved trimmed, resolve({.remove = recipe.remove}, {}, *m_imported, *m_factory, job));
        m_trimmed = std::make_shared<Trimmed>(Trimmed{recipe.remove, std::move(trimmed.archive)});
    }
    const bool isTrimmed = m_trimmed && mayRemoveFirst(recipe, combinations, *m_imported, m_trimmed->archive);
    KILN_TRY(Resolved resolved,
             resolve(recipe, combinations, isTrimmed ? m_trimmed->archive : *m_imported, *m_factory, job));
    m_unmatchedRemovals = psokiln::unmatchedRemovals(recipe, *m_imported, resolved);
    std::ranges::move(unmatchedEntries(recipe, combinations, *m_imported, resolved),
                      std::back_inserter(resolved.archive.findings));
    m_errors = std::move(resolved.errors);
    std::ranges::transform(m_errors, std::back_inserter(resolved.archive.findings), Finding::of);
    putWorstFirst(resolved.archive.findings);
    if (m_renamedIds)
        restoreIds(resolved.archive);
    m_measures->annotate(resolved.archive);
    m_recipe = std::make_shared<Recipe>(std::move(recipe));
    m_combinations = std::make_shared<Combinations>(std::move(combinations));
    m_archive = std::make_shared<Archive>(std::move(resolved.archive));
    return {};
}

Path Project::defaultOutput() const
{
    if (!m_recipe->output.empty())
        return m_recipe->pathOf(m_recipe->output);
    const Path opened =
        m_recipeFile.path.empty() && m_recipe->imports.size() == 1 ? m_recipe->pathOf(m_recipe->imports[0]) : Path();
    return isFolder(opened) || isLooseRecord(opened) ? Path() : opened;
}

FileVersions Project::sources() const
{
    FileVersions files = m_factory->filesRead();
    for (const SourceFile& file : m_imported->files) {
        files.add(file.version());
        for (const Companion& companion : file.companions)
            files.add(companion.version);
    }
    return files;
}

FileVersions Project::inputs() const
{
    FileVersions files = sources();
    if (!m_recipeFile.path.empty())
        files.add(m_recipeFile);
    return files;
}

} // namespace psokiln
