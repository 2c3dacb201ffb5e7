#pragma once

#include "recipe/project.h"

namespace psokiln {

/// Opens the recipes that one imports, and those that they import in turn, each once.
class RecipeImporter {
public:
    static constexpr std::size_t maxDepth = 16;

    /// A recipe, and the archive that it would bake, which is read like any other import.
    struct Imported {
        std::shared_ptr<const Project> project;
        SourceFile file;
    };

    /// Fails on a recipe with an error, and on one that leads back to itself.
    Result<Imported> open(const Path& path, Access access, Job& job);

private:
    std::vector<Path> m_opening;
    std::map<std::string, Imported> m_opened;
};

} // namespace psokiln
