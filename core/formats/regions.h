#pragma once

#include "model/archive.h"

namespace psokiln {

/// Sorts regions, clips them to their files, and labels what they leave over, so that every byte has one.
std::shared_ptr<const std::vector<Region>> tile(std::vector<Region> regions, std::span<const SourceFile> files);

/// The regions of one file, in order.
std::span<const Region> regionsOf(const Archive& archive, std::uint32_t file);

/// Null past the end of the file.
const Region* regionAt(const Archive& archive, std::uint32_t file, std::uint64_t offset);

} // namespace psokiln
