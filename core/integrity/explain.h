#pragma once

#include "model/archive.h"
#include "state/field_diff.h"

/// The engine's side: why deserializing fails on the blobs that an engine really passed.
namespace psokiln {

/// A manifest and components as loose files: "manifest.bin", "vs.bin", "blend.bin" and so on.
struct SuppliedBlobs {
    std::optional<SharedBytes> manifest;
    pso::PerSlot<SharedBytes> components;
    std::vector<std::string> otherFiles;
    std::optional<std::string> target; ///< That the engine asked for, if that is known.
};

Result<SuppliedBlobs> blobsOf(const Archive& archive, const Pipeline& pipeline);
Result<SuppliedBlobs> readBlobs(const Path& folder);

/// Gives the names of the files. Refuses a folder whose files would pass for components of this pipeline.
Result<std::vector<std::string>> extractBlobs(const Archive& archive, const Pipeline& pipeline, const Path& folder,
                                              Job& job);

struct SlotVerdict {
    Slot slot;
    pso::SlotRecord expected;
    pso::SlotRecord supplied;
    SharedBytes expectedBytes; ///< Empty if the archive's own copy is damaged.
    SharedBytes suppliedBytes;
    std::optional<std::size_t> finding; ///< Its position among the explanation's.
    std::vector<FieldPair> fields;      ///< Where both are state groups.
};

struct Explanation {
    std::string deserializeError;      ///< What the engine sees. Empty if the pipeline loads.
    std::vector<SlotVerdict> verdicts; ///< For each slot that needs or got something.
    std::vector<Finding> findings;
    std::vector<std::string> otherFiles;
};

Result<Explanation> explain(const Archive& archive, const Pipeline& pipeline, const SuppliedBlobs& supplied);

} // namespace psokiln
