#include "shader/read/reflection.h"

namespace psokiln {
namespace {

/// Lists the members once, for writing and for reading. The bindings stop compiling when a member is added.
void forEachMember(auto& record, auto& visit)
{
    using Record = std::remove_cvref_t<decltype(record)>;
    if constexpr (std::same_as<Record, Signal>) {
        auto& [name, index, location, mask, type, isSystemValue, isUsed, stream, precision, semantic, variable] =
            record;
        visit.all(name, index, location, mask, type, isSystemValue, isUsed, stream, precision, semantic, variable);
    } else if constexpr (std::same_as<Record, Resource>) {
        auto& [registers, space, first, count, descriptorType, name, isUsed, isSpecializable] = record;
        visit.all(registers, space, first, count, descriptorType, name, isUsed, isSpecializable);
    } else {
        auto& [kind, model, inputs, outputs, patchConstants, resources, pushConstantSize, threadGroup, controlPointsIn,
               controlPointsOut, domain, primitive, runsPerSample, indexesHeaps, rootSignature, newerFeatures] = record;
        visit.all(kind, model, inputs, outputs, patchConstants, resources, pushConstantSize, threadGroup,
                  controlPointsIn, controlPointsOut, domain, primitive, runsPerSample, indexesHeaps, rootSignature,
                  newerFeatures);
    }
}

struct MemberWriter {
    pso::ByteWriter out;

    void all(const auto&... members) { (one(members), ...); }

    template <typename T> void one(const T& value)
    {
        if constexpr (std::is_scalar_v<T>) {
            out.u32(static_cast<std::uint32_t>(value));
        } else if constexpr (std::same_as<T, std::string>) {
            out.text(value);
        } else if constexpr (std::ranges::range<T>) {
            one(value.size());
            for (const auto& item : value)
                one(item);
        } else if constexpr (requires { value.has_value(); }) {
            one(value.has_value());
            if (value)
                one(*value);
        } else {
            forEachMember(value, *this);
        }
    }
};

struct MemberReader {
    pso::ByteReader in;

    void all(auto&... members) { (one(members), ...); }

    template <typename T> void one(T& value)
    {
        if constexpr (std::is_scalar_v<T>) {
            value = static_cast<T>(in.u32());
        } else if constexpr (std::same_as<T, std::string>) {
            value = in.text();
        } else if constexpr (std::ranges::range<T>) {
            [[maybe_unused]] const std::size_t count = in.u32();
            if constexpr (requires { value.resize(0); })
                value.resize(std::min(count, in.remaining()));
            for (auto& item : value)
                one(item);
        } else if constexpr (requires { value.has_value(); }) {
            if (in.u32() != 0)
                one(value.emplace());
        } else {
            forEachMember(value, *this);
        }
    }
};

} // namespace

Blob Reflection::encode() const
{
    Blob bytes;
    MemberWriter{pso::ByteWriter(bytes)}.one(*this);
    return bytes;
}

std::optional<Reflection> Reflection::decode(Bytes bytes)
{
    MemberReader reader{pso::ByteReader(bytes)};
    Reflection reflection;
    reader.one(reflection);
    return reader.in.finished() ? std::optional(std::move(reflection)) : std::nullopt;
}

} // namespace psokiln
