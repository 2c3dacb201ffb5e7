#pragma once

#include "base/files.h"

namespace psokiln {

inline constexpr std::uint64_t largestAssetFile = 256U << 20;

/// Refuses one that is larger than largestAssetFile. Adds it to `read`, whether or not it can be read.
Result<SharedBytes> readAsset(const Path& path, FileVersions& read);

/// A file that a mesh names, with either kind of slash. If it is not where the name says, as on another machine, it is
/// looked for beside the mesh, and then in a Textures folder there or up to three folders above.
Path findBesideMesh(const Path& mesh, std::string_view name);

template <typename... Values> tl::unexpected<Error> badAsset(fmt::format_string<Values...> message, Values&&... values)
{
    return fail(Code::invalidRequest, fmt::format(message, std::forward<Values>(values)...));
}

} // namespace psokiln
