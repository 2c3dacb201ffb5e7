#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace psokiln {

enum class Severity : std::uint8_t { note, warning, error };

/// Every cause that can be reported. Its name is stable; its number is not.
enum class Code : std::uint8_t {
    // Damage.
    damagedByte,
    damagedCrc,
    damagedLength,
    damagedHeader,
    zeroedRange,
    overwrittenRange,
    cutTail,
    trailingBytes,
    lineEndings,
    unreadableRecord,
    damagedDatabase,
    damagedShader,
    malformedShader,
    damagedCache,
    swappedComponents,
    foreignComponent,
    // What an engine supplied.
    olderComponent,
    missingComponent,
    extraComponent,
    unknownComponent,
    damagedManifest,
    engineError,
    driverRefused,
    // References and staleness.
    danglingReference,
    duplicateKey,
    missingBase,
    possiblyCut,
    wrongTarget,
    staleSource,
    staleCache,
    unmatchedEntry,
    unfitBase,
    overBudget,
    keyMismatch,
    staleEntry,
    foreignKeys,
    shaderNames,
    noChecksum,
    newerShader,
    skippedFile,
    // Files that cannot be opened at all.
    emptyFile,
    lfsPointer,
    zipFile,
    notAnArchive,
    notPipelines,
    newerVersion,
    olderVersion,
    cannotRead,
    // Requests that cannot be met.
    cannotWrite,
    changedOnDisk,
    invalidRecipe,
    missingCount,
    invalidRequest,
    cannotConvert,
    damagedInput,
    invalidState,
    mergeConflict,
    cannotCompile,
    unavailable,
    deviceLost,
    overLimit,
    internalError,
    cancelled,
};

struct CodeInfo {
    Code code;
    std::string_view name;
    Severity severity;
    std::string_view title;
    std::string_view nextStep;
};

std::span<const CodeInfo> allCodes();
const CodeInfo& info(Code code);
std::string_view name(Severity severity);

} // namespace psokiln
