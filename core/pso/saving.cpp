#include "pso/saving.h"

#include <cerrno>
#include <fmt/format.h>
#include <fstream>

namespace psokiln::pso {

Result<> saveFile(const std::filesystem::path& path, std::span<const SharedBytes> pieces, std::string_view what)
{
    const std::filesystem::path temporary = std::filesystem::path(path).concat(".part");
    std::ofstream file(temporary, std::ios::binary);
    for (const SharedBytes& piece : pieces)
        file << asText(piece.view());
    file.close();
    std::error_code failure =
        file ? std::error_code() : std::error_code(errno != 0 ? errno : EIO, std::generic_category());
    if (!failure)
        std::filesystem::rename(temporary, path, failure);
    if (!failure)
        return {};
    std::error_code ignored;
    std::filesystem::remove(temporary, ignored);
    return fail(ErrorCode::invalidArgument, fmt::format("The {} cannot be written: {}.", what, failure.message()));
}

} // namespace psokiln::pso
