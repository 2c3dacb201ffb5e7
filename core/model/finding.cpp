#include "model/finding.h"

#include <algorithm>

namespace psokiln {
namespace {

using enum Code;
using enum Severity;

constexpr std::string_view restoreIt =
    "Repair the file from a good copy or from its recipe, or leave out the pipelines affected.";
constexpr std::string_view repairIt = "Repair the file: the right bytes are known, and nothing will be lost.";

constexpr CodeInfo codes[] = {
    {damagedByte, "damaged_byte", error, "One damaged byte", restoreIt},
    {damagedCrc, "damaged_crc", error, "Damaged CRC", restoreIt},
    {damagedLength, "damaged_length", error, "Damaged length", restoreIt},
    {damagedHeader, "damaged_header", error, "Damaged header", restoreIt},
    {zeroedRange, "zeroed_range", error, "Zeroed bytes", restoreIt},
    {overwrittenRange, "overwritten_range", error, "Overwritten bytes", restoreIt},
    {cutTail, "cut_tail", error, "File cut short",
     "Copy or download the file again. If that is not possible, repair it to keep what is whole."},
    {trailingBytes, "trailing_bytes", error, "Bytes after the end", restoreIt},
    {lineEndings, "line_endings", error, "Line endings converted",
     "Mark the file as binary in version control, and fetch it again."},
    {unreadableRecord, "unreadable_record", error, "Unreadable record", restoreIt},
    {damagedDatabase, "damaged_database", error, "Damaged database", restoreIt},
    {damagedShader, "damaged_shader", error, "Shader fails its digest",
     "Compile the shader again, or take it from a good copy."},
    {swappedComponents, "swapped_components", error, "Components swapped", "Pass each component in its own slot."},
    {foreignComponent, "foreign_component", error, "Component of something else", restoreIt},
    {olderComponent, "older_component", error, "Component of another bake",
     "Ship the manifest and its components from the same bake, and clear any cache of older ones."},
    {missingComponent, "missing_component", error, "Component left out",
     "Pass every component that the manifest lists, metadata included."},
    {extraComponent, "extra_component", error, "Component for an empty slot",
     "Pass nothing for slots that the pipeline does not use."},
    {unknownComponent, "unknown_component", error, "Unknown bytes",
     "Check the offset and size that the engine reads, and which bake its data came from."},
    {damagedManifest, "damaged_manifest", error, "Damaged manifest",
     "Check how the engine stores and reads the manifest."},
    {danglingReference, "dangling_reference", error, "Missing record",
     "Open this file together with the other files of its capture."},
    {duplicateKey, "duplicate_key", warning, "Shadowed duplicate",
     "Only the first is ever used. Give the other a name or key of its own if it is needed."},
    {missingBase, "missing_base", error, "Variant without a base", "Restore the base, or give the variant another."},
    {possiblyCut, "possibly_cut", warning, "Last record missing",
     "If the capture was interrupted, capture again. Everything in the file is usable."},
    {wrongTarget, "wrong_target", error, "Baked for another target",
     "Nothing is corrupt. Rebake for the target that the engine runs on."},
    {staleSource, "stale_source", error, "Sources have changed", "Nothing is corrupt. Rebake from the recipe."},
    {noChecksum, "no_checksum", note, "No CRC", "Bake to .psoa to put every byte under a CRC."},
    {emptyFile, "empty_file", error, "Empty file",
     "The copy or the bake that made it was interrupted. Fetch or bake it again."},
    {lfsPointer, "lfs_pointer", error, "Git LFS pointer", "Install Git LFS and run \"git lfs pull\"."},
    {zipFile, "zip_file", error, "Zip file", "Unpack it, and open the archive inside."},
    {notAnArchive, "not_an_archive", error, "Not a pipeline archive",
     "Open a .psoa, .foz, .graphicsstate or .sodb archive, or a .pso.json recipe."},
    {notPipelines, "not_pipelines", error, "No pipelines inside", "Open the file that the pipeline capture wrote."},
    {newerVersion, "newer_version", error, "Newer format version",
     "Nothing is corrupt. Open it with a newer PSO Kiln."},
    {olderVersion, "older_version", error, "Older format version", "Capture the pipelines again with current tools."},
    {cannotRead, "cannot_read", error, "Cannot read the file", "Check its path and permissions."},
    {cannotWrite, "cannot_write", error, "Cannot write the file",
     "Check that the file is writable and that the disk has room. The old file is unchanged."},
    {invalidRecipe, "invalid_recipe", error, "Mistake in the recipe", ""},
    {invalidRequest, "invalid_request", error, "Not possible", ""},
    {cannotConvert, "cannot_convert", error, "The format cannot hold this", "Bake to .psoa, which holds everything."},
    {damagedInput, "damaged_input", error, "The input is damaged",
     "Repair it first, or leave out what is damaged (--skip-damaged)."},
    {invalidState, "invalid_state", error, "A driver would refuse this state",
     "Correct it: \"lint\" and the Problems page give the fix."},
    {mergeConflict, "merge_conflict", error, "One name, two pipelines",
     "Say which to keep, with --prefer first or --prefer last."},
    {cannotCompile, "cannot_compile", error, "A shader does not compile", ""},
    {unavailable, "unavailable", error, "A tool or driver is missing", ""},
    {overLimit, "over_limit", error, "Past a limit", ""},
    {cancelled, "cancelled", error, "Cancelled", ""},
};

static_assert(std::size(codes) == static_cast<std::size_t>(cancelled) + 1 &&
              std::ranges::is_sorted(codes, {}, &CodeInfo::code));

} // namespace

std::span<const CodeInfo> allCodes()
{
    return codes;
}

const CodeInfo& info(Code code)
{
    return codes[static_cast<std::size_t>(code)];
}

std::string_view name(Severity severity)
{
    return severity == error ? "error" : severity == warning ? "warning" : "note";
}

std::string_view Finding::nextStep() const
{
    if (!advice.empty())
        return advice;
    return isRepairable() ? repairIt : info(code).nextStep;
}

void putWorstFirst(std::span<Finding> findings)
{
    if (!std::ranges::is_sorted(findings, std::greater(), &Finding::severity)) // Sorting would move them even so.
        std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

bool anyErrors(std::span<const Finding> findings)
{
    return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity() == error; });
}

bool anyDamage(std::span<const Finding> findings)
{
    return std::ranges::any_of(findings, isDamage, &Finding::code);
}

Blob patched(Bytes file, std::vector<Patch> patches)
{
    std::ranges::stable_sort(patches, {}, &Patch::offset);
    Blob result;
    result.reserve(file.size());
    pso::ByteWriter out(result);
    std::uint64_t position = 0;
    const auto copyUpTo = [&](std::uint64_t end) {
        const std::size_t sizeAfter = result.size() + (end - position);
        if (position < file.size())
            out.bytes(file.subspan(position, std::min<std::uint64_t>(end, file.size()) - position));
        result.resize(sizeAfter);
    };
    for (const Patch& patch : patches) {
        if (patch.offset < position)
            continue;
        copyUpTo(patch.offset);
        out.bytes(patch.bytes.view());
        position = patch.offset + patch.size;
    }
    copyUpTo(std::max<std::uint64_t>(position, file.size()));
    return result;
}

} // namespace psokiln
