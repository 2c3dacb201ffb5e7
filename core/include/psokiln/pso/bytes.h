#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace psokiln::pso {

static_assert(std::endian::native == std::endian::little, "Fields are copied to and from files as they are.");

using Bytes = std::span<const std::uint8_t>;
using Blob = std::vector<std::uint8_t>;

inline Bytes asBytes(std::string_view text)
{
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view asText(Bytes bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool sameBytes(Bytes a, Bytes b)
{
    return asText(a) == asText(b);
}

/// True if [offset, offset + size) lies inside `total` bytes. Safe against overflow.
constexpr bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t total)
{
    return offset <= total && size <= total - offset;
}

/// Immutable bytes and whatever keeps them alive: a buffer, or a mapped file.
class SharedBytes {
public:
    SharedBytes() = default;
    SharedBytes(std::shared_ptr<const void> owner, Bytes view) : m_owner(std::move(owner)), m_view(view) {}
    explicit SharedBytes(Blob blob)
    {
        auto owner = std::make_shared<const Blob>(std::move(blob));
        m_view = *owner;
        m_owner = std::move(owner);
    }

    static SharedBytes copyOf(Bytes bytes) { return SharedBytes(Blob(bytes.begin(), bytes.end())); }

    Bytes view() const { return m_view; }
    std::size_t size() const { return m_view.size(); }
    bool empty() const { return m_view.empty(); }
    SharedBytes slice(std::size_t offset, std::size_t size) const { return {m_owner, m_view.subspan(offset, size)}; }

    /// Takes in `next` if it is what follows in the same buffer.
    bool extend(const SharedBytes& next)
    {
        const bool follows = m_owner && m_owner == next.m_owner && std::to_address(m_view.end()) == next.m_view.data();
        if (follows)
            m_view = {m_view.data(), size() + next.size()};
        return follows;
    }

private:
    std::shared_ptr<const void> m_owner;
    Bytes m_view;
};

/// Reads little-endian fields. Reading past the end gives zeros, and every later read fails too.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes, std::uint64_t offset = 0) : m_rest(bytes) { take(offset); }

    Bytes take(std::uint64_t size)
    {
        m_ok = m_ok && size <= m_rest.size();
        if (!m_ok)
            return {};
        const Bytes taken = m_rest.first(size);
        m_rest = m_rest.subspan(size);
        return taken;
    }

    template <std::unsigned_integral T> T read()
    {
        T value = 0;
        if (const Bytes bytes = take(sizeof(T)); !bytes.empty())
            std::memcpy(&value, bytes.data(), sizeof(T));
        return value;
    }

    std::uint8_t u8() { return read<std::uint8_t>(); }
    std::uint16_t u16() { return read<std::uint16_t>(); }
    std::uint32_t u32() { return read<std::uint32_t>(); }
    std::uint64_t u64() { return read<std::uint64_t>(); }
    std::string_view text() { return asText(take(u32())); }

    bool ok() const { return m_ok; }
    std::size_t remaining() const { return m_ok ? m_rest.size() : 0; }
    bool finished() const { return m_ok && m_rest.empty(); }

private:
    Bytes m_rest;
    bool m_ok = true;
};

/// Writes little-endian fields, at the end of a blob or into memory that is known to be large enough.
class ByteWriter {
public:
    explicit ByteWriter(Blob& out) : m_blob(&out) {}
    explicit ByteWriter(std::span<std::uint8_t> out) : m_rest(out) {}

    void bytes(Bytes bytes)
    {
        if (m_blob) {
            append(bytes);
        } else {
            std::copy_n(bytes.data(), bytes.size(), m_rest.data()); // In g++ 12, ranges::copy goes byte by byte.
            m_rest = m_rest.subspan(bytes.size());
        }
    }

    template <std::unsigned_integral T> void write(T value)
    {
        bytes(std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value));
    }

    void u8(std::uint8_t value) { write(value); }
    void u16(std::uint16_t value) { write(value); }
    void u32(std::uint32_t value) { write(value); }
    void u64(std::uint64_t value) { write(value); }
    /// How many bytes of the given memory are still free.
    std::size_t remaining() const { return m_rest.size(); }

    void text(std::string_view text)
    {
        u32(static_cast<std::uint32_t>(text.size()));
        bytes(asBytes(text));
    }

private:
    void append(Bytes bytes) { m_blob->insert(m_blob->end(), bytes.begin(), bytes.end()); }

    Blob* m_blob = nullptr;
    std::span<std::uint8_t> m_rest;
};

} // namespace psokiln::pso
