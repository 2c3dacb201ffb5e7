#pragma once

#include "base/files.h"
#include "device/assets/mesh.h"

namespace psokiln {

/// The scene of a glTF, FBX or OBJ file as one mesh: posed by its skins, in metres, with Y up. It adds that file and
/// those that it needs to `read`.
Result<Mesh> loadMesh(const Path& path, FileVersions& read);

// Assimp reads glTF too, but without its instances, quantized numbers or meshopt compression.
Result<Mesh> decodeGltf(const Path& path, Bytes bytes, FileVersions& read);
Result<Mesh> decodeFbxOrObj(const Path& path, Bytes bytes, FileVersions& read);

} // namespace psokiln
