#include "formats/text_mode.h"

#include "formats/regions.h"

namespace psokiln {

TextModeCheck::TextModeCheck(const Format& format, std::span<SourceFile> files)
{
    for (std::uint32_t i = 0; i < files.size() && format.checkTextMode; ++i) {
        if (auto damage = format.checkTextMode(files[i].bytes.view())) {
            m_converted[i] = {.asFound = files[i], .isRestored = damage->original.has_value()};
            if (damage->original)
                files[i].bytes = SharedBytes(std::move(*damage->original));
        }
    }
}

void TextModeCheck::check(const Block& block, std::vector<Pipeline>& pipelines)
{
    for (std::size_t i = 0; i < pipelines.size() && !m_converted.empty(); ++i) {
        Pipeline& pipeline = pipelines[i];
        const auto file = pipeline.place ? m_converted.find(pipeline.place->file) : m_converted.end();
        if (file == m_converted.end())
            continue;
        pipeline.status = Status::damaged;
        pipeline.place.reset();
        const std::scoped_lock lock(m_mutex);
        file->second.pipelines.emplace(block.first + i, pipeline.name);
    }
}

void TextModeCheck::report(Archive& holder) const
{
    for (const auto& [file, converted] : m_converted) {
        const Place whole{0, converted.asFound.bytes.size(), file};
        const auto isInFile = [&](const std::optional<Place>& place) { return place && place->file == whole.file; };
        Finding finding{
            .code = Code::lineEndings,
            .message = fmt::format("{} was treated as text, as in a text-mode checkout or FTP transfer: its line "
                                   "endings were converted, which breaks every record after the first of them.",
                                   fileName(converted.asFound.path)),
            .place = whole,
        };
        if (converted.isRestored) {
            finding.patches = {{0, whole.size, holder.files[file].bytes}};
            finding.advice = "Repair the file, which restores it exactly. Then mark it as binary in version control.";
        }
        for (const auto& [index, name] : converted.pipelines)
            finding.pipelines.push_back(name);
        for (ComponentIndex i = 0; i < holder.components.size(); ++i) {
            if (isInFile(holder.components[i].place))
                holder.components.edit(i).place.reset();
        }
        std::erase_if(holder.findings, [&](const Finding& other) { return isInFile(other.place); });
        holder.findings.insert(holder.findings.begin(), std::move(finding));
        holder.files[file] = converted.asFound;
        std::vector<Region> regions = *holder.regions;
        std::erase_if(regions, [&](const Region& region) { return isInFile(region.place); });
        holder.regions = tile(std::move(regions), holder.files);
    }
}

} // namespace psokiln
