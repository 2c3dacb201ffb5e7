#include <psokiln/pso/component.h>

#include <zlib.h>

namespace psokiln::pso {

Blob inflate(Bytes stored, std::uint32_t size)
{
    constexpr std::uint64_t bestDeflateRatio = 1032;
    if (size > maxComponentSize || size > stored.size() * bestDeflateRatio)
        return {};
    Blob content(size);
    uLongf produced = size;
    auto consumed = static_cast<uLong>(stored.size());
    const bool ok = uncompress2(content.data(), &produced, stored.data(), &consumed) == Z_OK;
    return ok && produced == size && consumed == stored.size() ? content : Blob();
}

Component Component::of(ComponentKind kind, SharedBytes bytes)
{
    const Bytes view = bytes.view();
    return {kind, contentId(view), crc32(view), static_cast<std::uint32_t>(view.size()), std::move(bytes)};
}

bool Component::sameContent(const Component& other) const
{
    if (kind != other.kind || size != other.size)
        return false;
    if (decoder == other.decoder && sameBytes(stored.view(), other.stored.view()))
        return true;
    return sameBytes(bytes().view(), other.bytes().view());
}

} // namespace psokiln::pso
