#pragma once

#include <psokiln/pso/pipeline.h>

#include <filesystem>

namespace psokiln::pso {

/// All that an engine had in hand when a pipeline did not load. PSO Kiln opens the file at the diagnosis.
struct Dump {
    static constexpr std::string_view magic = "\x89PSD\r\n\x1a\n";
    static constexpr std::string_view extension = ".psodump";

    std::string archive; ///< Its file name, without a folder. May be empty.
    std::string pipeline;
    std::string target; ///< The one that the engine asked for.
    std::string error;  ///< What the engine was told.
    /// Empty if the archive could not even say what the pipeline is made of.
    Blob manifest;
    PerSlot<Blob> components;

    /// Records the arguments of a deserialize() that failed.
    static Dump of(std::string_view pipeline, const Manifest& manifest, const ComponentLocations& locations,
                   std::string_view target, const Error& error);

    Blob encode() const;
    [[nodiscard]] static Result<Dump> decode(Bytes file);
    /// Through a temporary file, so that no reader meets half of it.
    [[nodiscard]] Result<> save(const std::filesystem::path& path) const;

    bool operator==(const Dump&) const = default;
};

} // namespace psokiln::pso
