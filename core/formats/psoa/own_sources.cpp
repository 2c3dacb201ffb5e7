#include "formats/psoa/own_sources.h"

namespace psokiln::psoa {

Blob encodeOwnSources(const Archive& archive)
{
    Blob section;
    pso::ByteWriter out(section);
    for (const Pipeline& pipeline : archive.pipelines()) {
        if (!pipeline.annotations)
            continue;
        for (const auto& [slot, source] : pipeline.annotations->sources) {
            out.text(pipeline.name);
            out.u8(static_cast<std::uint8_t>(slot));
            out.text(source);
        }
    }
    return section;
}

PipelineSink withOwnSources(const CheckedFile& file, PipelineSink sink)
{
    const auto& sections = file.directory().sections;
    const auto section = std::ranges::find(sections, layout::tags::sources, &layout::Section::tag);
    if (section == sections.end() || pso::crc32(file.heldPartOf(*section)) != section->crc)
        return sink;

    std::unordered_map<std::string_view, Annotations> byName;
    for (pso::ByteReader in(file.heldPartOf(*section)); in.ok() && in.remaining() > 0;) {
        const std::string_view name = in.text();
        const std::uint8_t slot = in.u8();
        if (const std::string_view source = in.text(); in.ok() && slot < pso::slotCount)
            byName[name].sources.emplace_back(static_cast<Slot>(slot), source);
    }
    return [byName = std::move(byName), sink = std::move(sink)](const Archive& holder, const Block& block,
                                                                std::vector<Pipeline>& pipelines) {
        for (Pipeline& pipeline : pipelines) {
            if (const auto own = byName.find(pipeline.name); own != byName.end())
                pipeline.annotations = std::make_shared<Annotations>(own->second);
        }
        sink(holder, block, pipelines);
    };
}

} // namespace psokiln::psoa
