#pragma once

#include "formats/format.h"
#include "pso/archive_encoder.h"

/// PSO Kiln's own archive. core/pso holds its layout, its encoder and the reader that engines use. This folder reads a
/// whole file and diagnoses it.
namespace psokiln::psoa {

namespace layout = pso::layout;

extern const Format format;

/// What Archive::formatData holds for this format.
struct Kept {
    struct DamagedComponent {
        std::uint64_t offset;
        layout::ComponentRow row;
    };

    std::vector<pso::OptionalSection> unknownSections;
    std::vector<DamagedComponent> damagedComponents;
};

Result<Archive> read(ReadRequest request, Job& job);
Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job);
std::optional<TextModeDamage> checkTextMode(Bytes file);

/// A component as the DATA section holds it, before padding.
SharedBytes storedForm(const Component& component, layout::Encoding encoding);

} // namespace psokiln::psoa
