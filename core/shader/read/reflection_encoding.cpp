#include "base/codec.h"
#include "shader/read/reflection.h"

namespace psokiln {

KILN_RECORD(Signal, name, index, location, mask, type, isSystemValue, isUsed, stream, precision, semantic, variable);
KILN_RECORD(Resource, registers, space, first, count, descriptorType, name, isUsed, isSpecializable);
KILN_RECORD(Reflection, kind, model, inputs, outputs, patchConstants, resources, pushConstantSize, threadGroup,
            controlPointsIn, controlPointsOut, domain, primitive, runsPerSample, indexesHeaps, rootSignature,
            newerFeatures);

Blob Reflection::encode() const
{
    return toBytes(*this);
}

std::optional<Reflection> Reflection::decode(Bytes bytes)
{
    return fromBytes<Reflection>(bytes);
}

} // namespace psokiln
