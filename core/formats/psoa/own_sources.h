#pragma once

#include "formats/psoa/checked_file.h"

/// The optional section for Annotations::sources.
namespace psokiln::psoa {

/// Empty if no pipeline has any.
Blob encodeOwnSources(const Archive& archive);
/// `sink`, with each pipeline given its own sources first. A damaged section gives none.
PipelineSink withOwnSources(const CheckedFile& file, PipelineSink sink);

} // namespace psokiln::psoa
