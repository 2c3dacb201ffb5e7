#include "formats/psoa/psoa.h"

namespace psokiln::psoa {
namespace {

bool recognises(Bytes file)
{
    const std::string_view text = pso::asText(file);
    const auto holds = [&](std::size_t offset, std::string_view what) {
        return offset <= text.size() && text.substr(offset).starts_with(what);
    };
    return holds(0, layout::magic.substr(0, 4)) || holds(layout::Header::size, layout::tags::pipelines) ||
           holds(text.size() - layout::Header::size, layout::magic);
}

/// The rows of a damaged component say what it must be, so any archive with that content will do.
std::vector<Patch> borrow(const Archive& damaged, const Archive& donor)
{
    std::vector<Patch> patches;
    for (const auto& [offset, row] : damaged.dataOf<Kept>(format.name)->damagedComponents) {
        const ComponentIndex match = donor.components.find(row.id);
        if (match == noComponent || donor.components[match].crc != row.contentCrc)
            continue;
        const SharedBytes stored = storedForm(donor.components[match], row.encoding);
        Blob padded(stored.size() + row.padding);
        std::ranges::copy(stored.view(), padded.begin());
        if (stored.size() == row.storedSize && pso::crc32(padded) == row.storedCrc)
            patches.push_back({offset, padded.size(), SharedBytes(std::move(padded))});
    }
    return patches;
}

} // namespace

constinit const Format format{
    .name = "psoa",
    .label = "PSO Kiln archive",
    .extension = ".psoa",
    .isNative = true,
    .recognises = recognises,
    .checkTextMode = checkTextMode,
    .read = read,
    .write = write,
    .borrow = borrow,
};

} // namespace psokiln::psoa
