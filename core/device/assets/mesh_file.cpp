#include "device/assets/mesh_file.h"

#include "device/assets/asset_file.h"

namespace psokiln {

Result<Mesh> loadMesh(const Path& path, FileVersions& read)
{
    KILN_TRY(const SharedBytes bytes, readAsset(path, read));
    const auto decode = extensionOf(path).starts_with(".gl") ? decodeGltf : decodeFbxOrObj;
    return inContext(decode(path, bytes.view(), read), fileName(path));
}

} // namespace psokiln
