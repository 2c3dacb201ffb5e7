#pragma once

#include "formats/foz/foz.h"

namespace psokiln::foz {

/// Which applications each pipeline belongs to. Links say so; a file with just one application needs none.
class Applications {
public:
    /// Adds them to the archive. The records must be indexed.
    Applications(Archive& archive, const Kept& kept);

    /// Must be called for pipelines in the order of their records.
    SharedAnnotations tagsOf(const Record& pipeline);

private:
    Tags m_tags;
    std::vector<std::pair<const Record*, std::size_t>> m_users; // Pipelines with positions in m_tags, in order.
    std::size_t m_nextUser = 0;
    std::vector<std::size_t> m_inHand;
    std::map<std::vector<std::size_t>, SharedAnnotations> m_shared;
};

} // namespace psokiln::foz
