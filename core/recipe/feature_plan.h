#pragma once

#include "base/job.h"
#include "recipe/features.h"

/// Helps to choose a material's features before its combinations are compiled.
namespace psokiln {

/// The switches in the entry's sources and their includes, as features with likely values. One that the entry defines
/// already has that value first.
std::vector<Feature> featuresOffered(const Recipe& recipe, const PipelineEntry& entry);

/// "off, on", or "1, 2, 3".
std::string valuesText(const Feature& feature);
std::vector<std::string> parseValues(std::string_view text);

struct FeaturePlan {
    std::uint64_t pipelines = 0;
    std::uint64_t shaders = 0;          ///< At most, since some may come out the same.
    std::optional<std::uint64_t> bytes; ///< An estimate. Nothing if a source does not compile.

    /// "9 pipelines, 10 shaders, about 61 KiB".
    std::string describe() const;
};

/// Compiles only the first shader of each stage, to learn how large those are.
Result<FeaturePlan> planFeatures(const Recipe& recipe, const PipelineEntry& entry, Job& job);

} // namespace psokiln
