#pragma once

#include <psokiln/pso/checksum.h>

namespace psokiln {

using pso::Blob;
using pso::Bytes;
using pso::ContentId;
using pso::SharedBytes;

} // namespace psokiln
