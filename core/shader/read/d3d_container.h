#pragma once

#include "model/vocabulary.h"

namespace psokiln {

enum class DigestStatus : std::uint8_t { retail, debug, notSigned, bypass, mismatch };

/// Checks the digest in the header of a DXBC or DXIL container.
DigestStatus checkDigest(Bytes container);

/// A copy with the retail digest, for tools that know no other. Damage keeps its mismatch.
Blob withRetailDigest(Bytes container);

/// The root signature that a shader embeds, as the container that the compiler would write for it alone.
/// Empty if there is none.
Blob embeddedRootSignature(Bytes shader);
Blob rootSignatureContainer(Bytes payload);

} // namespace psokiln
