#pragma once

#include "base/bytes.h"
#include "base/path.h"

#include <optional>

/// Values as bytes, for messages to the worker and the layer, and for disk caches. They carry no names and no version,
/// so whoever reads them must know that the same release wrote them.
namespace psokiln {

/// Gives the members of a struct, through KILN_RECORD.
template <typename T> struct Record;
/// For a type that has a form of its own: `to(value)` gives what is stored in its place, and `from` turns that back.
template <typename T> struct StoredAs;

/// Lists a struct's members once, for writing and for reading. It stops compiling when the struct gains one.
#define KILN_RECORD(Type, ...) \
    template <> struct Record<Type> { \
        static auto members(auto& record) \
        { \
            auto& [__VA_ARGS__] = record; \
            return std::tie(__VA_ARGS__); \
        } \
    }

namespace codec {

template <typename T>
concept Converted = requires(const T& value) { StoredAs<T>::to(value); };
/// Text, blobs and pixels are copied whole.
template <typename T>
concept ByteSized = std::ranges::contiguous_range<T> && alignof(std::ranges::range_value_t<T>) == 1;
template <typename T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <typename T> void write(pso::ByteWriter& out, const T& value)
{
    if constexpr (Converted<T>) {
        write(out, StoredAs<T>::to(value));
    } else if constexpr (std::is_scalar_v<T>) {
        out.bytes(std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value));
    } else if constexpr (ByteSized<T>) {
        out.text({reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes()});
    } else if constexpr (std::ranges::range<T>) {
        out.u32(static_cast<std::uint32_t>(value.size()));
        for (const auto& item : value)
            write(out, item);
    } else if constexpr (requires { value.has_value(); }) {
        out.u8(value.has_value());
        if (value)
            write(out, *value);
    } else if constexpr (TupleLike<T>) {
        std::apply([&](const auto&... members) { (write(out, members), ...); }, value);
    } else {
        write(out, Record<T>::members(value));
    }
}

template <typename T> void read(pso::ByteReader& in, T& value)
{
    if constexpr (Converted<T>) {
        decltype(StoredAs<T>::to(value)) stored;
        read(in, stored);
        value = StoredAs<T>::from(std::move(stored));
    } else if constexpr (std::is_scalar_v<T>) {
        std::ranges::copy(in.take(sizeof(T)), reinterpret_cast<std::uint8_t*>(&value));
    } else if constexpr (ByteSized<T>) {
        const std::string_view bytes = in.text();
        const std::span items(reinterpret_cast<const T::value_type*>(bytes.data()), bytes.size() / sizeof(value[0]));
        value.assign(items.begin(), items.end());
    } else if constexpr (requires { typename T::mapped_type; }) {
        std::vector<std::pair<typename T::key_type, typename T::mapped_type>> entries;
        read(in, entries);
        value = T(std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end()));
    } else if constexpr (std::ranges::range<T>) {
        [[maybe_unused]] const std::size_t count = in.u32();
        if constexpr (requires { value.emplace_back(); }) {
            for (value.clear(); value.size() < count && in.ok();)
                read(in, value.emplace_back());
        } else {
            for (auto& item : value)
                read(in, item);
        }
    } else if constexpr (requires { value.has_value(); }) {
        if (in.u8() != 0)
            read(in, value.emplace());
    } else if constexpr (TupleLike<T>) {
        std::apply([&](auto&... members) { (read(in, members), ...); }, value);
    } else {
        auto members = Record<T>::members(value);
        read(in, members);
    }
}

} // namespace codec

template <> struct StoredAs<Path> {
    static std::string to(const Path& path) { return toUtf8(path); }
    static Path from(const std::string& text) { return toPath(text); }
};

template <> struct StoredAs<SharedBytes> {
    static Blob to(const SharedBytes& bytes) { return {bytes.view().begin(), bytes.view().end()}; }
    static SharedBytes from(Blob bytes) { return SharedBytes(std::move(bytes)); }
};

Blob toBytes(const auto& value)
{
    Blob bytes;
    pso::ByteWriter out(bytes);
    codec::write(out, value);
    return bytes;
}

/// Nothing if the bytes are too few or too many.
template <typename T> std::optional<T> fromBytes(Bytes bytes)
{
    pso::ByteReader in(bytes);
    T value = T();
    codec::read(in, value);
    return in.finished() ? std::optional(std::move(value)) : std::nullopt;
}

} // namespace psokiln
