#include "base/codes.h"

#include <algorithm>

namespace psokiln {
namespace {

constexpr std::string_view restoreIt =
    "Repair the file from a good copy or from its recipe, or leave out the pipelines affected.";

constexpr CodeInfo codes[] = {
    {Code::damagedByte, "damaged_byte", Severity::error, "One damaged byte", restoreIt},
    {Code::damagedCrc, "damaged_crc", Severity::error, "Damaged CRC", restoreIt},
    {Code::damagedLength, "damaged_length", Severity::error, "Damaged length", restoreIt},
    {Code::damagedHeader, "damaged_header", Severity::error, "Damaged header", restoreIt},
    {Code::zeroedRange, "zeroed_range", Severity::error, "Zeroed bytes", restoreIt},
    {Code::overwrittenRange, "overwritten_range", Severity::error, "Overwritten bytes", restoreIt},
    {Code::cutTail, "cut_tail", Severity::error, "File cut short",
     "Copy or download the file again. If that is not possible, repair it to keep what is whole."},
    {Code::trailingBytes, "trailing_bytes", Severity::error, "Bytes after the end", restoreIt},
    {Code::lineEndings, "line_endings", Severity::error, "Line endings converted",
     "Mark the file as binary in version control, and fetch it again."},
    {Code::unreadableRecord, "unreadable_record", Severity::error, "Unreadable record", restoreIt},
    {Code::damagedDatabase, "damaged_database", Severity::error, "Damaged database", restoreIt},
    {Code::damagedShader, "damaged_shader", Severity::error, "Shader fails its digest",
     "Compile the shader again, or take it from a good copy."},
    {Code::malformedShader, "malformed_shader", Severity::error, "Not a shader",
     "Compile the shader again, or repair the file to leave out the pipelines that use it."},
    {Code::damagedCache, "damaged_cache", Severity::error, "Damaged driver cache",
     "Delete it. The program that wrote it will compile its pipelines again."},
    {Code::swappedComponents, "swapped_components", Severity::error, "Components swapped",
     "Pass each component in its own slot."},
    {Code::foreignComponent, "foreign_component", Severity::error, "Component of something else", restoreIt},
    {Code::olderComponent, "older_component", Severity::error, "Component of another bake",
     "Ship the manifest and its components from the same bake, and clear any cache of older ones."},
    {Code::missingComponent, "missing_component", Severity::error, "Component left out",
     "Pass every component that the manifest lists, metadata included."},
    {Code::extraComponent, "extra_component", Severity::error, "Component for an empty slot",
     "Pass nothing for slots that the pipeline does not use."},
    {Code::unknownComponent, "unknown_component", Severity::error, "Unknown bytes",
     "Check the offset and size that the engine reads, and which bake its data came from."},
    {Code::damagedManifest, "damaged_manifest", Severity::error, "Damaged manifest",
     "Check how the engine stores and reads the manifest."},
    {Code::engineError, "engine_error", Severity::error, "The engine could not load it",
     "Check that the engine has this archive, and that its GPU has what the pipeline needs."},
    {Code::driverRefused, "driver_refused", Severity::error, "This GPU cannot create it",
     "Check its state with \"lint\". If that finds nothing, try another GPU or driver."},
    {Code::danglingReference, "dangling_reference", Severity::error, "Missing record",
     "Open this file together with the other files of its capture."},
    {Code::duplicateKey, "duplicate_key", Severity::warning, "Shadowed duplicate",
     "Only the first is ever used. Give the other a name or key of its own if it is needed."},
    {Code::missingBase, "missing_base", Severity::error, "Variant without a base",
     "Restore the base, or give the variant another."},
    {Code::possiblyCut, "possibly_cut", Severity::warning, "Last record missing",
     "If the capture was interrupted, capture again. Everything in the file is usable."},
    {Code::wrongTarget, "wrong_target", Severity::error, "Baked for another target",
     "Nothing is corrupt. Rebake for the target that the engine runs on."},
    {Code::staleSource, "stale_source", Severity::error, "Sources have changed",
     "Nothing is corrupt. Rebake from the recipe."},
    {Code::staleCache, "stale_cache", Severity::warning, "The driver's cache is older than the pipelines",
     "New and changed pipelines may compile on loading. Bake with --driver-cache on that GPU again."},
    {Code::unmatchedEntry, "unmatched_entry", Severity::warning, "A recipe entry matches nothing",
     "Correct the entry, or take it out of the recipe."},
    {Code::unfitBase, "unfit_base", Severity::warning, "A matrix cannot vary some of its bases",
     "Narrow its \"where\", so that it matches only pipelines that can take every value."},
    {Code::overBudget, "over_budget", Severity::error, "Over budget",
     "Cut what it names, with the help of \"causes\", or agree on a higher limit."},
    {Code::keyMismatch, "key_mismatch", Severity::warning, "An entry does not match its checksum",
     "If few records are affected, record them again or prune them. If all are, the file is probably sound."},
    {Code::staleEntry, "stale_entry", Severity::warning, "Stale entries",
     "They only lengthen loading. Prune them with --drop-stale, or by keeping stale=false."},
    {Code::foreignKeys, "foreign_keys", Severity::warning, "Shader keys of another build",
     "Use the .shk files of the cook and the platform that the cache was recorded on."},
    {Code::shaderNames, "shader_names", Severity::note, "Names of shaders", ""},
    {Code::noChecksum, "no_checksum", Severity::note, "No CRC", "Bake to .psoa to put every byte under a CRC."},
    {Code::newerShader, "newer_shader", Severity::note, "Shader newer than our tools", ""},
    {Code::skippedFile, "skipped_file", Severity::note, "Skipped", ""},
    {Code::emptyFile, "empty_file", Severity::error, "Empty file",
     "The copy or the bake that made it was interrupted. Fetch or bake it again."},
    {Code::lfsPointer, "lfs_pointer", Severity::error, "Git LFS pointer", "Install Git LFS and run \"git lfs pull\"."},
    {Code::zipFile, "zip_file", Severity::error, "Compressed file", "Unpack it, and open the archive inside."},
    {Code::notAnArchive, "not_an_archive", Severity::error, "Not a pipeline archive",
     "Open a .psoa, .foz, .upipelinecache, .graphicsstate or .sodb archive, or a .pso.json recipe."},
    {Code::notPipelines, "not_pipelines", Severity::error, "No pipelines inside",
     "Open the file that the pipeline capture wrote."},
    {Code::newerVersion, "newer_version", Severity::error, "Newer format version",
     "Nothing is corrupt. Open it with a newer PSO Kiln."},
    {Code::olderVersion, "older_version", Severity::error, "Older format version",
     "Capture the pipelines again with current tools."},
    {Code::cannotRead, "cannot_read", Severity::error, "Cannot read the file", "Check its path and permissions."},
    {Code::cannotWrite, "cannot_write", Severity::error, "Cannot write the file",
     "Check that the file is writable and that the disk has room. The old file is unchanged."},
    {Code::changedOnDisk, "changed_on_disk", Severity::error, "Changed by another program",
     "Do it again, so that it starts from the file as it is now."},
    {Code::invalidRecipe, "invalid_recipe", Severity::error, "Mistake in the recipe", ""},
    {Code::missingCount, "missing_count", Severity::error, "An array of descriptors needs a count",
     "Give the count that the engine binds, as the pipeline's \"array_count\"."},
    {Code::invalidRequest, "invalid_request", Severity::error, "Not possible", ""},
    {Code::cannotConvert, "cannot_convert", Severity::error, "The format cannot hold this",
     "Bake to .psoa, which holds everything."},
    {Code::damagedInput, "damaged_input", Severity::error, "The input is damaged",
     "Repair it first, or leave out what is damaged (--skip-damaged)."},
    {Code::invalidState, "invalid_state", Severity::error, "A driver would refuse this state",
     "Correct it: \"lint\" and the Problems dock give the fix."},
    {Code::mergeConflict, "merge_conflict", Severity::error, "One name, two pipelines",
     "Say which to keep, with --prefer first or --prefer last, or with \"prefer\" in the recipe."},
    {Code::cannotCompile, "cannot_compile", Severity::error, "A shader does not compile", ""},
    {Code::unavailable, "unavailable", Severity::error, "A program or driver is unavailable", ""},
    {Code::deviceLost, "device_lost", Severity::error, "The GPU was reset",
     "Look for a loop in the shader that does not end."},
    {Code::overLimit, "over_limit", Severity::error, "Past a limit", ""},
    {Code::internalError, "internal_error", Severity::error, "A fault in PSO Kiln",
     "Please report it, with the file if you can."},
    {Code::cancelled, "cancelled", Severity::error, "Cancelled", ""},
};

static_assert(std::size(codes) == static_cast<std::size_t>(Code::cancelled) + 1 &&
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
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

} // namespace psokiln
