#pragma once

#include "lint/reflection_cache.h"
#include "model/archive.h"
#include "model/measures.h"
#include "recipe/features.h"
#include "recipe/pipeline_factory.h"

namespace psokiln {

class RecipeImporter;

struct OpenOptions {
    Preference preference = Preference::neither; ///< Overrides the recipe's.
    Path output;                                 ///< Overrides the recipe's, unless it is empty.
    /// Opens a recipe without the entries that have errors, so that they can be seen and put right.
    bool toleratesErrors = false;
    /// Opens drivers' caches alone. Otherwise that fails, because any answer about their pipelines would be empty.
    bool acceptsCaches = false;
};

/// The ids of pipelines that were renamed while a project was open, by their new names. A recipe holds only names.
using RenamedIds = std::shared_ptr<const std::map<std::string, PipelineId>>;

/// What is open: a recipe, what it imports, and the archive that they make. Opening archives gives a project
/// whose recipe only imports them.
class Project {
public:
    /// One recipe, or any number of archives as one set. What it reads becomes the job's inputs.
    static Result<Project> open(std::span<const Path> paths, Access access, Job& job, const OpenOptions& options = {});

    /// A project whose recipe only imports these files, which `archive` was read from.
    static Project ofArchive(Archive archive, std::span<const Path> paths = {},
                             Preference preference = Preference::neither);

    /// A recipe's imports, with nothing else of it.
    static Result<Project> ofImports(const Recipe& recipe, Access access, Job& job);

    /// The same project with an edited recipe, whose imports must be the same. It reads only files that are new to it,
    /// and fails on an error that it did not have.
    Result<Project> withRecipe(Recipe recipe) const { return withRecipe(std::move(recipe), m_renamedIds); }
    Result<Project> withRecipe(Recipe recipe, RenamedIds renamed, Job* job = nullptr) const;
    /// Like withRecipe(), but reads every shader and root signature again. A project with errors accepts any recipe.
    Result<Project> withFreshSources(Recipe recipe, Job& job) const;
    /// Only the bases of these pipelines, from their sources as they are now, which is quick however many others there
    /// are. Those that the recipe does not make are left out.
    Result<Project> freshPart(std::span<const PipelineIndex> pipelines, Job& job) const;

    /// Adds these measures to those that it has. They last through edits of other pipelines, and through reloads.
    Project withMeasures(const Measures& measures) const;
    /// The same recipe over a later state of its imports, as while they are being recorded.
    Result<Project> withImports(std::shared_ptr<const Archive> imported) const;
    /// A project of the same imports, with nothing else of the recipe.
    Project importsAlone() const;
    /// For imports that have been read again: they get the ids and measures that their pipelines had in `earlier`.
    void continueFrom(const Project& earlier);

    /// The recipes that it imports, and for an opened archive the one that bakes to it. They lend it their sources and
    /// preview materials.
    std::span<const std::shared_ptr<const Project>> lenders() const { return m_lenders; }
    void addLender(std::shared_ptr<const Project> lender) { m_lenders.push_back(std::move(lender)); }
    struct Twin {
        const Project& lender;
        const Pipeline& pipeline;
    };
    /// A lender's pipeline of the same name, if it still has the same shaders.
    std::optional<Twin> lentTwinOf(const Pipeline& pipeline) const;

    const Combinations& combinations() const { return *m_combinations; }
    const RenamedIds& renamedIds() const { return m_renamedIds; }
    const Recipe& recipe() const { return *m_recipe; }
    const std::shared_ptr<const Recipe>& sharedRecipe() const { return m_recipe; }
    const Archive& archive() const { return *m_archive; }
    const Archive& imported() const { return *m_imported; }
    const std::shared_ptr<const Archive>& sharedArchive() const { return m_archive; }
    const std::shared_ptr<const Archive>& sharedImports() const { return m_imported; }

    /// Why the entries that the archive lacks could not be made. They are among its findings too.
    const std::vector<Error>& errors() const { return m_errors; }
    /// The names under "remove" that nothing supplies.
    const std::vector<std::string>& unmatchedRemovals() const { return m_unmatchedRemovals; }

    /// The imports, shaders and root signatures that were read to make the archive.
    FileVersions sources() const;
    /// Its path is empty if archives were opened.
    const FileVersion& recipeFile() const { return m_recipeFile; }
    /// Every file that the project was read from.
    FileVersions inputs() const;

    /// Those that had to be compiled since this was last asked, of this project or of an edit of it.
    std::vector<std::string> takeShadersCompiled() const;
    ReflectionCache& shaders() const { return *m_shaders; }
    const PipelineFactory& factory() const { return *m_factory; }

    /// The recipe's output, or else the one archive that was opened. Empty if there is neither.
    Path defaultOutput() const;

private:
    friend class RecipeImporter;

    /// The imports without what a recipe removes. Removing renumbers every pipeline, so later edits start from here.
    struct Trimmed {
        std::vector<std::string> removed;
        Archive archive;
    };

    static Result<Project> ofRecipe(const Path& path, Access access, Job& job, const OpenOptions& options,
                                    RecipeImporter& importer);
    static Result<Project> ofImports(const Recipe& recipe, Access access, Job& job, RecipeImporter& importer);
    Result<> adopt(Recipe recipe, Job& job);
    void restoreIds(Archive& resolved);

    FileVersion m_recipeFile;
    std::vector<std::shared_ptr<const Project>> m_lenders;
    std::vector<Error> m_errors;
    std::vector<std::string> m_unmatchedRemovals;
    std::shared_ptr<const Recipe> m_recipe;
    std::shared_ptr<const Combinations> m_combinations = std::make_shared<Combinations>();
    std::shared_ptr<const Archive> m_imported;
    std::shared_ptr<const Trimmed> m_trimmed;
    std::shared_ptr<const Measures> m_measures = std::make_shared<Measures>();
    RenamedIds m_renamedIds; // Null if there are none.
    std::shared_ptr<const Archive> m_archive;
    std::shared_ptr<PipelineFactory> m_factory = std::make_shared<PipelineFactory>();
    std::shared_ptr<ReflectionCache> m_shaders = std::make_shared<ReflectionCache>();
};

} // namespace psokiln
