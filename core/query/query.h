#pragma once

#include "model/archive.h"

namespace psokiln {

/// Words, all of which must hold: `raster.cull=none`, `depth.func!=less`, `raster.depth_bias>0`,
/// `status=damaged`, `kind=compute`, `base=NAME`, `uses=<id prefix>`, `keyword=_FOG`, `shader=NAME`, or part of a name.
/// Quotes keep spaces.
class Query {
public:
    /// What a word such as `material!=X` does with a pipeline that X shares with other materials.
    enum class SharedWithExcluded : std::uint8_t { fails, holds };

    /// An empty query matches everything.
    static Result<Query> parse(std::string_view text, SharedWithExcluded shared = SharedWithExcluded::fails);
    /// Parses and runs it. Fails if it asks for something that the archive cannot tell.
    static Result<std::vector<PipelineIndex>> select(const Archive& archive, std::string_view text,
                                                     SharedWithExcluded shared = SharedWithExcluded::fails);

    /// The pipelines with `part` in their names, whatever characters it has.
    static Query ofName(std::string_view part);

    /// Returns the matches in the archive's order.
    std::vector<PipelineIndex> run(const Archive& archive) const;

    using Test = std::function<bool(const Pipeline&)>;
    using Term = std::function<Test(const Archive&)>;

private:
    std::vector<Term> m_terms;
    std::vector<std::string> m_paths; // The fields that its words ask about.
};

} // namespace psokiln
