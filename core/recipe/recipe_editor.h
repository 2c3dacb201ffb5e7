#pragma once

#include "formats/format.h"
#include "recipe/entry_index.h"
#include "recipe/presets.h"
#include "recipe/project.h"

#include <set>

namespace psokiln {

/// Turns what an artist does to pipelines into changes to a recipe. Names are those of the project's archive.
/// Several calls make one edit, which finish() checks as a whole.
class RecipeEditor {
public:
    explicit RecipeEditor(const Project& project)
        : m_project(project), m_archive(project.archive()), m_recipe(project.recipe())
    {
    }
    RecipeEditor(const RecipeEditor&) = delete; // A copy's indexes would refer to the original's recipe.
    RecipeEditor& operator=(const RecipeEditor&) = delete;

    /// The archive as it was before this edit.
    const Archive& archive() const { return m_archive; }
    /// `wanted`, or that with a number if it is taken.
    std::string unusedName(const std::string& wanted) const;

    Result<> createVariant(const std::string& base, const std::string& name, const Settings& state);
    Result<> addPipeline(const PipelineEntry& entry);
    /// Takes the place of the entry with its name. Combinations that it no longer has go with their variants.
    Result<> replacePipeline(const PipelineEntry& entry);
    /// Leaves each of these materials one value of those features, where it has them.
    Result<> cutFeatures(std::span<const std::string> materials, std::span<const std::string> features);
    /// Points stages of an imported pipeline at these files. Its other stages are the import's again.
    Result<> takeOver(const std::string& name, std::vector<ShaderSource> shaders);
    /// Gives the copy's name. That of a variant has the same base. That of a full pipeline is independent of it.
    Result<std::string> duplicate(const std::string& source);
    /// A material goes by the name of its first combination, which the others follow. `followers` are from
    /// variantsNamedAfter(), and get the same new start.
    Result<> rename(const std::string& name, const std::string& newName, std::span<const std::string> followers = {});

    /// Removes their variants too. A material that keeps some of its combinations excludes the others.
    Result<> remove(std::span<const std::string> names);

    /// Overrides fields of a variant, or edits those of a full pipeline. One that the recipe makes from shader files
    /// also takes the fields for which isAuthored() holds.
    Result<> set(const std::string& name, const Settings& wanted);
    Result<> reset(const std::string& name, const std::function<bool(const Field&)>& which);

    /// The variant keeps its overrides.
    Result<> rebase(const std::string& name, const std::string& newBase);
    Result<> setNote(const std::string& name, const std::string& note);

    /// Goes to the nearest of the pipeline and its bases that has this setting, or any preview, or else to the last.
    Result<> setPreview(const std::string& name, const MaterialSetting& setting);
    /// Takes the nearest setting of the same parameter away.
    Result<> resetPreview(const std::string& name, const MaterialSetting& setting);

    Result<> savePreset(const std::string& name, const Settings& state);

    /// The import that is shown wins where two disagree.
    void preferFirstImport() { m_recipe.preference = Preference::first; }
    void addMatrix(const MatrixEntry& matrix) { m_recipe.matrices.push_back(matrix); }

    void removeMatrix(const MatrixEntry& matrix) { std::erase(m_recipe.matrices, matrix); }

    /// Its limits join those of a budget for the same pipelines, and replace any on the same thing.
    Result<> addBudget(const Budget& budget);
    /// `position` counts through the limits of all the budgets.
    void removeLimit(std::size_t position);

    /// Makes every full pipeline that the first of its family could derive into a variant of it, unless it is one of a
    /// material's combinations. Gives their count.
    Result<std::size_t> foldIntoVariants();

    /// Adds what it takes for the recipe to give the project's archive once a bake of `baked` has replaced its import.
    /// Gives the pipelines for which no recipe can.
    [[nodiscard]] std::vector<std::string> reconcileWith(const Project& baked, const NamesInFile& names);

    Recipe recipe() const;
    Result<Project> finish(Job* job = nullptr) const;

private:
    bool isTaken(const std::string& name) const;
    Result<> claim(const std::string& name);
    Result<PipelineIndex> requireEditable(const std::string& name) const;
    std::string noteOn(const std::string& name);
    Result<VariantEntry*> adoptVariant(PipelineIndex index);
    bool isMadeByMatrix(PipelineIndex index);
    Result<> prepareRenaming(PipelineIndex index);
    Result<Settings*> ownSettings(PipelineIndex index);
    EditEntry& editEntry(const std::string& name);
    bool restoreVariant(PipelineIndex index, const Archive& baked, const Pipeline* old);
    bool restoreImported(const Pipeline& now, const Archive& baked, const Pipeline* old, const std::string& storedName);
    bool restoreCopy(const Pipeline& now, const Project& baked);
    bool addEdit(const Pipeline& now, const PipelineState& from);
    std::string importedNameOf(const std::string& name);
    PipelineEntry* entryMaking(const std::string& name);
    PipelineEntry& ownerOf(const Field& field, PipelineEntry& material, const std::string& name);
    void gatherEdits(Recipe& recipe) const;
    void dropEntriesFor(std::vector<bool> goes);
    void forgetPlaces();
    void hideGenerated(const std::string& name);
    void addRemoval(const std::string& name);

    const Project& m_project;
    const Archive& m_archive;
    Recipe m_recipe;
    RenamedIds m_renamedIds = m_project.renamedIds();
    Presets m_presets{m_recipe};
    std::set<std::string> m_claimed;
    std::set<std::string> m_editedMaterials;    // Some of their combinations have new edits.
    std::set<std::string> m_hiddenFromMatrices; // In case one makes them, which shows only at the end.
    std::set<std::string> m_removed{m_recipe.remove.begin(), m_recipe.remove.end()};
    EntryIndex<PipelineEntry> m_pipelines{m_recipe.pipelines};
    EntryIndex<NameEntry> m_names{m_recipe.names};
    EntryIndex<EditEntry> m_edits{m_recipe.edits};
    EntryIndex<VariantEntry> m_variants{m_recipe.variants};
    bool m_hasEmptiedEdits = false; // They are dropped at the end, all at once.
};

/// The fields that a pipeline sets itself: a variant's overrides, or the edits and settings of a full pipeline.
pso::FieldValues ownValues(const Project& project, const Pipeline& pipeline);

/// The fields that any of these pipelines sets itself.
std::set<pso::FieldId> ownFields(const Project& project, std::span<const PipelineIndex> pipelines);

std::string noteOf(const Recipe& recipe, const std::string& name);

} // namespace psokiln
