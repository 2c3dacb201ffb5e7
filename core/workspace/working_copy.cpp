#include "workspace/working_copy.h"

#include "analysis/machine_stats.h"
#include "bake/originals.h"
#include "bake/validation.h"
#include "base/wording.h"
#include "formats/reading.h"
#include "model/combine.h"
#include "model/references.h"
#include "state/field_diff.h"
#include "workspace/imported_state.h"

#include <set>

namespace psokiln {
namespace {

tl::unexpected<Error> needsRebakeFirst(std::span<const std::string> pipelines)
{
    return fail(Code::invalidRequest,
                "The last rebake replaced the imported archive, and a recipe cannot turn what is there back "
                "into {}. Rebake first.",
                listed(pipelines));
}

/// No archive holds notes, presets, previews or budgets.
std::multiset<std::string_view> notesIn(const Recipe& recipe)
{
    std::multiset<std::string_view> notes;
    const auto gather = [&](const auto&... lists) {
        const auto add = [&](const auto& entry) {
            if (!entry.note.empty())
                notes.insert(entry.note);
        };
        (std::ranges::for_each(lists, add), ...);
    };
    gather(recipe.pipelines, recipe.variants, recipe.edits, recipe.names);
    return notes;
}

} // namespace

std::string DiskChanges::describe() const
{
    return files.empty() ? "Nothing has changed on disk."
                         : listed(mapped(files, [](const FileVersion& file) { return fileName(file.path); })) +
                               " changed on disk.";
}

Result<WorkingCopy> WorkingCopy::open(const std::vector<Path>& paths, const Path& spareOutput, Job& job,
                                      const Project* earlier)
{
    WorkingCopy copy;
    KILN_TRY(copy.m_project, Project::open(paths, Access::copy, job, {.toleratesErrors = true, .acceptsCaches = true}));
    if (earlier) {
        copy.m_project.continueFrom(*earlier);
        KILN_TRY(copy.m_project, copy.m_project.withRecipe(copy.m_project.recipe()));
    }
    findLender(copy.m_project, job);
    copy.m_paths = paths;
    copy.m_recipeFile = copy.m_project.recipeFile();
    if (const Path output = copy.m_project.defaultOutput(); !output.empty() || !spareOutput.empty())
        copy.m_output = FileVersion::current(output.empty() ? spareOutput : output, FileKind::archive);
    copy.m_saved = copy.m_onDisk = copy.m_project.sharedRecipe();
    copy.checkOutput(job);
    return copy;
}

/// Finds out whether the output needs a rebake. If another program has written it and it needs none, that version
/// becomes the known one. Otherwise it still counts as changed, so that a rebake asks before replacing it.
void WorkingCopy::checkOutput(Job& job)
{
    const std::optional<FileStamp> stamp = FileStamp::of(output());
    const Archive& imported = m_project.imported();
    const bool isOnlyImport = imported.files.size() == 1 && isSameFile(imported.files[0].path, output());
    const bool isArchiveItself = recipePath().empty() && !m_replacedImport && (isOnlyImport || output().empty());
    m_baked = isArchiveItself ? m_onDisk : nullptr;
    m_bakedArchive = isArchiveItself || (isOnlyImport && !m_replacedImport) ? m_project.sharedImports() : nullptr;
    if (!needsRebake() || !stamp)
        return;
    if (!m_bakedArchive) {
        if (auto existing = openArchive(std::array{output()}, Access::copy, job))
            m_bakedArchive = std::make_shared<Archive>(std::move(*existing));
    }
    if (m_bakedArchive && m_project.errors().empty() && isBakedInto(m_project, *m_bakedArchive, job)) {
        // The recipe could make this file again, whoever wrote it.
        if (!recipePath().empty() && !isUnsaved() && !m_project.recipe().isImport(output()) &&
            usualFormatOf(*m_bakedArchive).isNative && m_bakedArchive->driverCaches.empty())
            noteOrigin(output(), originOf(files(), output()));
        m_baked = m_project.sharedRecipe();
        m_bakedArchive = m_project.sharedArchive();
        m_output.stamp = stamp;
    }
}

void WorkingCopy::followRecording(Project later)
{
    m_project = std::move(later);
    m_bakedArchive = m_project.sharedImports();
    m_isBeingRecorded = m_bakedArchive->files.empty();
    if (!m_isBeingRecorded)
        m_output = m_bakedArchive->files.front().version();
}

bool WorkingCopy::isUnbaked(const Pipeline& pipeline) const
{
    const Archive& archive = m_project.archive();
    const PipelineIndex baked = m_bakedArchive ? m_bakedArchive->findByNameOrAlias(pipeline.name) : noPipeline;
    if (baked == noPipeline)
        return true;
    const Pipeline& stored = (*m_bakedArchive)[baked];
    return !sameComponents(archive, pipeline, *m_bakedArchive, stored) &&
           !diffFields(stateAsBytecode(archive, pipeline), stateAsBytecode(*m_bakedArchive, stored), Comparison::effect)
                .empty();
}

bool WorkingCopy::isCurrent(const std::shared_ptr<const Recipe>& recipe) const
{
    return recipe == m_project.sharedRecipe() || (recipe && *recipe == m_project.recipe());
}

bool WorkingCopy::bakesAs(const std::shared_ptr<const Recipe>& recipe) const
{
    return recipe == m_project.sharedRecipe() || (recipe && recipe->bakesAs(m_project.recipe()));
}

bool WorkingCopy::hasEditsInNoFile() const
{
    const Recipe& recipe = m_project.recipe();
    return isUnsaved() &&
           (!recipePath().empty() || needsRebake() || !m_wasRebakedHere || recipe.presets != m_onDisk->presets ||
            likeRecipeFile({.folder = recipe.folder, .previews = recipe.previews}).previews != m_onDisk->previews ||
            !recipe.budgets.empty() || notesIn(recipe) != notesIn(*m_onDisk));
}

FileVersions WorkingCopy::files() const
{
    FileVersions files = m_project.sources();
    for (const FileVersion& own : {m_recipeFile, m_output}) {
        if (!own.path.empty())
            files.add(own);
    }
    for (const FileVersion& written : m_written.all())
        files.replace(written);
    if (m_isBeingRecorded) // The recorder's writes are not another program's.
        files.replace(FileVersion::current(output(), FileKind::archive));
    return files;
}

DiskChanges WorkingCopy::changedInputs(const Path& ignored) const
{
    std::vector<FileVersion> changed = files().all();
    std::erase_if(changed, [&](const FileVersion& file) {
        if (isSameFile(file.path, ignored))
            return true;
        if (file.kind == FileKind::other || file.kind == FileKind::companion)
            return file.isCurrent();
        return !file.wasReplaced() || (file.kind == FileKind::archive && !m_project.recipe().isImport(file.path));
    });
    return {std::move(changed)};
}

bool WorkingCopy::isOutdatedBy(const Path& path) const
{
    const FileVersions all = files();
    const FileVersion* known = all.find(path);
    return known && known->wasReplaced();
}

Result<std::vector<Path>> WorkingCopy::bakedFiles() const
{
    if (needsRebake())
        return fail(Code::invalidRequest, "A merge takes archives as they are on disk. Rebake this one first.");
    return output().empty() ? m_paths : std::vector{output()};
}

Path WorkingCopy::pathBeside(std::string_view ending) const
{
    const Path& path = m_paths.front();
    const Path stem = isRecipePath(path) ? path.stem().stem() : path.stem();
    return path.parent_path() / toPath(toUtf8(stem).append(ending));
}

Path WorkingCopy::suggestedRecipePath() const
{
    const Path usual = pathBeside(recipeExtension);
    return FileStamp::of(usual) ? pathBeside("-edits" + std::string(recipeExtension)) : usual;
}

WorkingCopy::RecipeForDisk WorkingCopy::recipeForDisk() const
{
    if (!m_replacedImport)
        return {m_project.recipe()};
    RecipeEditor editor(m_project);
    auto beyondRecipe = editor.reconcileWith(m_replacedImport->baked, m_replacedImport->names);
    Recipe recipe = editor.recipe();
    if (!m_project.archive().capabilities().renamesEdits)
        return {std::move(recipe), std::move(beyondRecipe)};

    const Project& baked = m_replacedImport->baked;
    recipe.storedAs.clear();
    for (const auto& [id, stored] : m_replacedImport->names) {
        const std::string& imported = baked.recipe().importedNameOf(baked.archive()[baked.archive().find(id)].name);
        const PipelineIndex now = m_project.archive().find(id);
        if (now != noPipeline && !m_project.archive()[now].isVariant() && stored != imported)
            recipe.storedAs[imported] = {stored};
    }
    return {std::move(recipe), std::move(beyondRecipe)};
}

/// Lets the recipe find its edited pipelines after any program has baked it over its import.
void WorkingCopy::noteStoredNames(Recipe& saved, Job& job) const
{
    const Archive& archive = m_project.archive();
    if (!saved.bakesOverImport() || !archive.capabilities().renamesEdits)
        return;
    if (!m_replacedImport) {
        for (auto& [name, stored] : saved.storedAs)
            std::erase_if(stored, [&](const std::string& it) { return m_project.imported().find(it) == noPipeline; });
    }
    // What cannot be baked now has to be edited first, and is saved again then.
    const auto plan = planBake(archive, {.skipDamaged = true, .format = &usualFormatOf(archive)}, job);
    for (const auto& [id, name] : plan ? plan->encoded.names : NamesInFile()) {
        const Pipeline& pipeline = archive[archive.find(id)];
        const std::string& imported = saved.importedNameOf(pipeline.name);
        if (!pipeline.isVariant() && name != imported && !std::ranges::count(saved.storedAs[imported], name))
            saved.storedAs[imported].push_back(name);
    }
    // A pipeline that another has come to equal keeps its own name.
    for (const auto& [name, stored] : decltype(saved.storedAs)(saved.storedAs)) {
        for (const std::string& each : stored) {
            if (const auto renamed = std::ranges::find(saved.names, each, &NameEntry::stored);
                archive.find(renamed == saved.names.end() ? each : renamed->name) != noPipeline)
                saved.storedAs.try_emplace(each, std::vector{each});
        }
    }
    std::erase_if(saved.storedAs, [](const auto& entry) { return entry.second.empty(); });
}

/// Saving may have moved the recipe and given it an output, neither of which is an edit.
Recipe WorkingCopy::likeRecipeFile(const Recipe& recipe) const
{
    Recipe moved = recipe.movedTo(m_onDisk->folder);
    moved.output = m_onDisk->output;
    return moved;
}

UnsavedEdits WorkingCopy::unsavedEdits() const
{
    Recipe edited = likeRecipeFile(recipeForDisk().recipe);
    const Archive& imported = m_replacedImport ? m_replacedImport->baked.archive() : m_project.imported();
    return {withImportedState(*m_onDisk, importedState(imported, edited, *m_onDisk)), std::move(edited)};
}

Result<SharedBytes> WorkingCopy::undeletedPipelines() const
{
    const std::vector<std::string> names = recipeForDisk().beyondRecipe;
    if (names.empty())
        return SharedBytes();
    Archive archive = m_project.imported();
    std::vector<bool> stays(archive.size());
    for (const std::string& name : names) {
        std::string imported = m_project.recipe().importedNameOf(name);
        if (const auto copy = std::ranges::find(m_project.recipe().copies, imported, &NameEntry::name);
            copy != m_project.recipe().copies.end() && archive.find(imported) == noPipeline)
            imported = copy->stored;
        KILN_TRY(const PipelineIndex index, archive.require(archive.find(imported) == noPipeline ? name : imported));
        stays[index] = true;
    }
    includeNeeded(archive, stays);
    archive.removeIf([&](PipelineIndex index) { return !stays[index]; });
    Job job;
    KILN_TRY(
        const BakePlan plan,
        planBake(
            archive,
            {.skipDamaged = true, .format = &usualFormatOf(archive), .prune = true, .driverCaches = CacheChoice::drop},
            job));
    return SharedBytes::copyOf(concatenated(plan.encoded.pieces).view());
}

Result<Reloaded> WorkingCopy::reload(std::optional<Side> winner, const Path& ignored, Job& job) const
{
    const DiskChanges changed = changedInputs(ignored);
    const bool isImportChanged = changed.has(FileKind::archive) || changed.has(FileKind::companion);
    WorkingCopy next = *this;
    ++next.m_reloads;
    if (!changed.has(FileKind::recipe) && !isImportChanged) {
        if (changed.has(FileKind::other)) {
            KILN_TRY(next.m_project, m_project.withFreshSources(m_project.recipe(), job));
        }
        if (changed.has(FileKind::other) || (!output().empty() && !files().find(output())->isCurrent()))
            next.checkOutput(job);
        return Reloaded{std::move(next)};
    }

    if (changed.has(FileKind::recipe)) {
        next.m_recipeFile = FileVersion::current(recipePath(), FileKind::recipe);
        KILN_TRY(Recipe theirs, readRecipeFile(recipePath()));
        if (theirs.output != m_onDisk->output && !theirs.output.empty())
            next.m_output = FileVersion::current(theirs.pathOf(theirs.output), FileKind::archive);
        next.m_onDisk = std::make_shared<Recipe>(std::move(theirs));
    }
    const bool hasNewImports =
        isImportChanged || next.m_onDisk->importPaths() != m_onDisk->importPaths() ||
        (next.m_onDisk->preference == Preference::last) != (m_onDisk->preference == Preference::last);
    const std::vector<std::string> beyondRecipe = recipeForDisk().beyondRecipe;
    if (hasNewImports && !beyondRecipe.empty())
        return needsRebakeFirst(beyondRecipe);
    if (hasEditsInNoFile())
        next.m_wasRebakedHere = false;
    if (!hasNewImports && (!m_replacedImport || !beyondRecipe.empty() || !ignored.empty()))
        return next.merge({*m_onDisk, likeRecipeFile(m_project.recipe())}, {}, winner, job);

    KILN_TRY(next.m_project, Project::ofImports(*next.m_onDisk, Access::copy, job));
    next.m_project.continueFrom(m_project);
    if (!m_project.lenders().empty())
        findLender(next.m_project, job);
    next.m_replacedImport.reset();
    next.m_written = {};
    const UnsavedEdits edits = unsavedEdits();
    return next.merge(edits, importedState(next.m_project.imported(), edits.edited, *m_onDisk), winner, job);
}

Result<Reloaded> WorkingCopy::revert(Job& job) const
{
    KILN_TRY(const WorkingCopy fresh, open(m_paths, output(), job, &m_project));
    return Reloaded{.copy = fresh, .unedited = fresh.project().sharedRecipe()};
}

Result<Reloaded> WorkingCopy::restore(const UnsavedEdits& edits, std::optional<Side> winner, Job& job) const
{
    WorkingCopy next = *this;
    ++next.m_reloads;
    // A recovery copy lies in another folder, so it no longer knows how each path was spelled.
    next.m_onDisk = std::make_shared<Recipe>(m_onDisk->respelledFor(m_onDisk->folder));
    if (!edits.undeleted.empty()) { // As before the crash, the project then has more than the file.
        Recipe withUndeleted = *m_onDisk;
        withUndeleted.imports.push_back(toUtf8(edits.undeleted));
        KILN_TRY(next.m_project, Project::ofImports(withUndeleted, Access::copy, job));
        next.m_replacedImport = std::make_shared<ReplacedImport>(ReplacedImport{m_project});
    }
    return next.merge(edits, importedState(m_project.imported(), edits.edited, {}), winner, job);
}

Result<Reloaded> WorkingCopy::merge(const UnsavedEdits& edits, const Recipe& importedNow, std::optional<Side> winner,
                                    Job& job)
{
    MergedRecipe merged = mergeRecipes(edits.base, edits.edited, withImportedState(*m_onDisk, importedNow),
                                       m_project.imported(), winner.value_or(Side::ours));
    if (!merged.conflicts.empty() && !winner)
        return Reloaded{.conflicts = std::move(merged.conflicts)};
    if (!importedNow.edits.empty())
        dropImportedEdits(merged.recipe, importedNow, edits.edited);
    // Without a recipe file too, a query must not take the variants that an earlier rebake wrote for bases.
    if (recipePath().empty() && !merged.recipe.matrices.empty() && merged.recipe.isImport(output()))
        merged.recipe.output = merged.recipe.spellingOf(output());
    KILN_TRY(m_project, m_project.withFreshSources(std::move(merged.recipe), job));
    m_saved = m_replacedImport ? nullptr : m_onDisk;
    checkOutput(job);
    return Reloaded{.copy = *this, .unedited = m_onDisk};
}

Result<> WorkingCopy::saveRecipe(const Path& path, Job& job)
{
    if (!isRecipePath(path))
        return fail(Code::invalidRequest, "A recipe's name must end in .json, as in game.pso.json.");
    const RecipeForDisk forDisk = recipeForDisk();
    if (!forDisk.beyondRecipe.empty())
        return needsRebakeFirst(forDisk.beyondRecipe);
    Recipe saved = forDisk.recipe.movedTo(absolutePath(path).parent_path());
    if (!output().empty() && (saved.output.empty() || !isSameFile(saved.pathOf(saved.output), output())))
        saved.output = saved.spellingOf(output());
    noteStoredNames(saved, job);
    job.files().add(files());
    KILN_CHECK(writeFile({path, FileKind::recipe}, pso::asBytes(formatRecipe(saved)), job));
    m_recipeFile = {absolutePath(path), FileKind::recipe, job.files().find(path)->stamp};
    m_paths = {path};
    m_onDisk = std::make_shared<Recipe>(std::move(saved));
    m_saved = m_project.sharedRecipe();
    return {};
}

void WorkingCopy::noteBaked(const WorkingCopy& baked, const BakeResult& report)
{
    if (baked.m_reloads != m_reloads) // The file is of another reading, so it counts as another program's.
        return;
    m_wasRebakedHere = true;
    const std::shared_ptr<const Recipe>& recipe = baked.m_project.sharedRecipe();
    m_baked = recipe;
    m_bakedArchive = baked.m_project.sharedArchive();
    m_output = report.version;
    if (!recipe->isImport(report.output))
        return;
    m_written.replace(report.version);
    m_replacedImport = std::make_shared<ReplacedImport>(ReplacedImport{baked.m_project, report.names});
    // The saved recipe now starts from another import, and may make something else.
    if (m_saved && !m_saved->bakesAs(*recipe))
        m_saved.reset();
}

void findLender(Project& project, Job& job)
{
    const std::vector<SourceFile>& files = project.imported().files;
    const Path path = project.recipeFile().path.empty() && project.lenders().empty() && files.size() == 1
                          ? recipeBakingTo(files[0].path)
                          : Path();
    if (const auto recipe = path.empty() ? Recipe() : readRecipeFile(path).value_or(Recipe());
        recipe.pipelines.empty() && recipe.previews.empty() && recipe.importedRecipes().empty())
        return;
    if (auto lender = Project::open(std::array{path}, Access::copy, job, {.toleratesErrors = true}))
        project.addLender(std::make_shared<Project>(std::move(*lender)));
}

Path recipeBakingTo(const Path& archive)
{
    for (const Path& path : listFolder(absolutePath(archive).parent_path()).value_or(std::vector<Path>())) {
        if (!fileName(path).ends_with(recipeExtension))
            continue;
        if (const auto recipe = readRecipeFile(path);
            recipe && !recipe->output.empty() && isSameFile(recipe->pathOf(recipe->output), archive))
            return path;
    }
    return {};
}

} // namespace psokiln
