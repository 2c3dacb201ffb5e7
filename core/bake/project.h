#pragma once

#include "analysis/lint/lint.h"
#include "bake/pipeline_factory.h"
#include "model/archive.h"

namespace psokiln {

/// What is open: a recipe, what it imports, and the archive that they make. Opening archives gives a project
/// whose recipe only imports them.
class Project {
public:
    /// One recipe, or any number of archives as one set.
    static Result<Project> open(std::span<const Path> paths, Access access, Job& job);

    /// The same project with an edited recipe, whose imports and files must be the same. Reads nothing.
    Result<Project> withRecipe(Recipe recipe) const;

    const Recipe& recipe() const { return *m_recipe; }
    const Archive& archive() const { return *m_archive; }
    const Archive& imported() const { return *m_imported; }

    /// Every file that was read to make the archive.
    std::vector<Path> inputs() const;
    std::vector<std::string> shadersCompiled() const { return m_factory->shadersCompiled(); }
    ReflectionCache& shaders() const { return *m_shaders; }

    /// Empty if archives were opened.
    const Path& recipePath() const { return m_recipePath; }

    /// The recipe's output, or else the one archive that was opened. Empty if there is neither.
    Path defaultOutput() const;

private:
    /// The imports without what a recipe removes. Removing renumbers every pipeline, so later edits start from here.
    struct Trimmed {
        std::vector<std::string> removed;
        Archive archive;
    };

    Result<> adopt(Recipe recipe, Job& job);

    Path m_recipePath;
    std::shared_ptr<const Recipe> m_recipe;
    std::shared_ptr<const Archive> m_imported;
    std::shared_ptr<const Trimmed> m_trimmed;
    std::shared_ptr<const Archive> m_archive;
    std::shared_ptr<PipelineFactory> m_factory = std::make_shared<PipelineFactory>();
    std::shared_ptr<ReflectionCache> m_shaders = std::make_shared<ReflectionCache>();
};

} // namespace psokiln
