#pragma once

#include "bake/recipe.h"
#include "pso/pipeline.h"

#include <map>

namespace psokiln {

/// Creates and serializes the pipelines that a recipe makes from shader files. Each file is read once, and an
/// entry that has not changed is not created again.
class PipelineFactory {
public:
    Result<const pso::SerializedPipeline*> serialize(const Recipe& recipe, const PipelineEntry& entry);

    std::vector<Path> filesRead() const;

private:
    struct Made {
        PipelineEntry entry;
        pso::SerializedPipeline pipeline;
    };

    Result<SharedBytes> load(const Path& path);
    Result<SharedBytes> bindingsFor(const Recipe& recipe, const PipelineEntry& entry,
                                    const pso::PipelineDescription& description);
    Result<pso::PipelineDescription> describe(const Recipe& recipe, const PipelineEntry& entry);

    std::map<Path, SharedBytes> m_files;
    std::unordered_map<std::string, Made> m_made;
    PipelineEntry m_defaults; // That m_made was made with.
};

} // namespace psokiln
