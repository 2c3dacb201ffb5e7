#pragma once

#include "pso/component.h"
#include "pso/pipeline_state.h"

/// The words of core/pso that every layer above it uses.
namespace psokiln {

using pso::Api;
using pso::Blob;
using pso::Bytes;
using pso::ComponentIndex;
using pso::ComponentKind;
using pso::ContentId;
using pso::Field;
using pso::FieldType;
using pso::noComponent;
using pso::PipelineKind;
using pso::PipelineState;
using pso::SharedBytes;
using pso::Slot;
using pso::Stage;
using pso::State;
using pso::Value;

using PipelineIndex = std::uint32_t;
inline constexpr PipelineIndex noPipeline = 0xffff'ffff;

/// Some bytes of one of an archive's files.
struct Place {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint32_t file = 0;

    std::uint64_t end() const { return offset + size; }
    bool operator==(const Place&) const = default;
};

} // namespace psokiln
