#pragma once

#include "base/worker.h"
#include "model/state_codec.h"

/// SPIR-V to AMD machine code, through Mesa's RADV compiler in psokiln-worker. It needs no GPU.
namespace psokiln {

struct MachineTarget {
    std::string_view name;
    std::string_view label;
    const char* family; ///< The chip that RADV is told to stand in for.
    bool hasListing;
    bool countsSgprs; ///< RDNA gives every wave the same 128, whatever its shader needs.
};

inline constexpr std::array<MachineTarget, 3> machineTargets{{
    {"amd-gfx7", "AMD GFX7 (the Xbox One's generation)", "bonaire", false, true},
    {"amd-gfx8", "AMD GFX8", "polaris10", true, true},
    {"amd-gfx10.3", "AMD GFX10.3", "navi21", true, false},
}};

/// Fails with the names of all targets.
Result<const MachineTarget*> findMachineTarget(std::string_view name);

struct MachineRequest : pso::PipelineDescription {
    bool wantsListing = false;
};

struct MachineStage {
    Blob code; ///< Includes the constant tables after the instructions. Merged stages share it.
    std::map<std::string, std::uint32_t> statistics; ///< Each is keyed by the pattern of its field.
    std::string listing;
};
using MachineCode = pso::PerStage<MachineStage>;

/// One worker, for one target. Use an object from one thread only.
class MachineCompiler {
public:
    /// It stops when the job is cancelled.
    MachineCompiler(const MachineTarget& target, const Job& job);

    /// The driver and its version. Fails, with the reason, if the target is unavailable on this system.
    Result<std::string> probe();
    /// Results are cached on disk. `wasCached` says whether this one was.
    Result<MachineCode> compile(const MachineRequest& request, bool* wasCached = nullptr);

private:
    const MachineTarget& m_target;
    const Job& m_job;
    Worker m_worker;
    std::string m_driver;
};

template <> struct StoredAs<MachineRequest> {
    using Stored = std::pair<pso::PipelineDescription, bool>;

    static Stored to(const MachineRequest& request) { return {request, request.wantsListing}; }
    static MachineRequest from(Stored stored) { return {std::move(stored.first), stored.second}; }
};
KILN_RECORD(MachineStage, code, statistics, listing);

} // namespace psokiln
