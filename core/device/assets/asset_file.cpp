#include "device/assets/asset_file.h"

#include "base/wording.h"
#include "pso/text.h"

namespace psokiln {

Result<SharedBytes> readAsset(const Path& path, FileVersions& read)
{
    const FileVersion version = FileVersion::current(path, FileKind::other);
    read.add(version);
    if (version.stamp && version.stamp->size > largestAssetFile)
        return fail(Code::overLimit, "{}: A mesh or an image may have at most {}.", fileName(path),
                    byteSize(largestAssetFile));
    KILN_TRY(SharedBytes bytes, readFile(path));
    if (pso::asText(bytes.view()).starts_with("version https://git-lfs."))
        return badAsset("{} is a Git LFS pointer: the file itself was never downloaded. Run git lfs pull.",
                        fileName(path));
    return bytes;
}

Path findBesideMesh(const Path& mesh, std::string_view name)
{
    const std::string spelled = pso::replaced(name, "\\", "/");
    const Path folder = mesh.parent_path();
    const Path bare = toPath(spelled.substr(spelled.rfind('/') + 1));
    // Merely looking at a share would send the user's credentials to whichever host the file names.
    const Path asNamed = resolvedPath(folder, spelled.starts_with("//") ? bare : toPath(spelled));
    for (const Path& place : {asNamed, folder / bare, folder / "Textures" / bare, folder / "textures" / bare,
                              folder.parent_path() / "Textures" / bare}) {
        if (FileStamp::of(place))
            return place;
    }
    return asNamed;
}

} // namespace psokiln
