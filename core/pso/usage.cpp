#include "pso/usage.h"

namespace psokiln::pso {

Blob encodeUsage(std::span<const Usage> groups)
{
    Blob section;
    ByteWriter out(section);
    for (auto next = groups.begin(); next != groups.end();) {
        const Usage& first = *next;
        std::vector<std::string_view> names;
        for (; next != groups.end() && next->tags == first.tags && next->count == first.count; ++next)
            names.insert(names.end(), next->names.begin(), next->names.end());
        if (first.tags.empty() && !first.count)
            continue;

        out.u8(first.count.has_value());
        out.u64(first.count.value_or(0));
        out.u32(static_cast<std::uint32_t>(first.tags.size()));
        for (const Tag& tag : first.tags) {
            out.u8(static_cast<std::uint8_t>(tag.kind));
            out.text(tag.text);
            out.text(tag.version);
        }
        out.u32(static_cast<std::uint32_t>(names.size()));
        for (const std::string_view name : names)
            out.text(name);
    }
    return section;
}

Result<std::vector<Usage>> decodeUsage(Bytes section)
{
    std::vector<Usage> groups;
    ByteReader in(section);
    while (in.remaining() > 0) {
        Usage& group = groups.emplace_back();
        const bool isCounted = in.u8() != 0;
        if (const std::uint64_t count = in.u64(); isCounted)
            group.count = count;
        for (std::uint32_t left = in.u32(); left > 0 && in.ok(); --left) {
            group.tags.push_back({static_cast<Tag::Kind>(in.u8()), std::string(in.text()), std::string(in.text())});
            if (group.tags.back().kind > Tag::Kind::passLabel)
                return fail(ErrorCode::newerVersion, "The archive has tags of a kind that this version does not know.");
        }
        for (std::uint32_t left = in.u32(); left > 0 && in.ok(); --left)
            group.names.push_back(in.text());
    }
    if (!in.ok())
        return fail(ErrorCode::damagedArchive, "The archive's tags and use counts are malformed.");
    return groups;
}

} // namespace psokiln::pso
