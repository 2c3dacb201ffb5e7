#pragma once

#include "base/result.h"
#include "model/vocabulary.h"

#include <psokiln/pso/state.h>

namespace psokiln {

/// True if the file's bytes are not those that were written.
constexpr bool isDamage(Code code)
{
    return code <= Code::foreignComponent;
}

/// Replaces `size` bytes at `offset`. Only what a checksum proves ever becomes a patch.
struct Patch {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    SharedBytes bytes;
};

/// Applies patches that do not overlap. One that starts past the end extends the file with zeros.
Blob patched(Bytes file, std::vector<Patch> patches);

/// A lint rule that pipelines break: state that a driver would refuse, or that is legal but probably not meant.
struct BrokenRule {
    std::string_view name;
    Severity severity = Severity::warning;
    const Field* field = nullptr; ///< The one to mark, if any.
    pso::FieldValues fix;         ///< Empty if no change of derivable state puts it right.
    bool isFixedByReset = false;

    bool hasFix() const { return !fix.empty() || isFixedByReset; }
    /// "Set Fill to Solid."
    std::string describeFix() const;
    bool operator==(const BrokenRule&) const = default;
};

/// One cause, with every pipeline that it affects.
struct Finding {
    Code code;
    std::string message;
    std::optional<Place> place;
    std::string expected;
    std::string actual;
    std::vector<std::string> pipelines;
    ComponentIndex component = noComponent;
    std::vector<Patch> patches;
    bool isPartlyProved = false; ///< The patches put only some of it right.
    bool isAcrossFiles = false;  ///< For a duplicate: the pipeline that it repeats is in another file.
    std::string advice;          ///< Replaces the code's usual next step.

    std::optional<BrokenRule> rule; ///< Gives its own name, severity and next step in place of the code's.

    static Finding of(const Error& error);

    std::string_view codeName() const { return rule ? rule->name : info(code).name; }
    Severity severity() const { return rule ? rule->severity : info(code).severity; }
    bool isRepairable() const { return !patches.empty() && !isPartlyProved; }
    std::string nextStep() const;
};

bool anyErrors(std::span<const Finding> findings);
bool anyDamage(std::span<const Finding> findings);
/// A stable sort by severity.
void putWorstFirst(std::span<Finding> findings);

} // namespace psokiln
