#include "query/annotation_text.h"

#include "base/parallel.h"
#include "base/wording.h"

#include <QDateTime>

#include <cmath>

namespace psokiln {

std::string measureText(MeasureKind kind, std::uint64_t value)
{
    constexpr std::uint64_t latestTime = 1ULL << 37;
    if (kind == MeasureKind::lastUsed && value < latestTime)
        return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(value), Qt::UTC)
            .toString("yyyy-MM-dd HH:mm")
            .toStdString();
    if (kind == MeasureKind::compileTime)
        return fmt::format("{:.2f}", milliseconds(value));
    return kind == MeasureKind::usageMask ? fmt::format("{:#x}", value) : grouped(value);
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> parseMeasure(MeasureKind kind, const std::string& text)
{
    const QString typed = QString::fromStdString(text).remove(',');
    bool isNumber = false;
    if (kind == MeasureKind::compileTime) { // All that are shown as it, to a hundredth.
        const double middle = 1000 * typed.toDouble(&isNumber);
        if (!isNumber || !(middle >= 0 && middle < 1e15))
            return std::nullopt;
        return std::pair(std::max(std::llround(middle) - 5, 0LL), std::llround(middle) + 4);
    }
    if (const std::uint64_t number =
            typed.toULongLong(&isNumber, typed.startsWith("0x", Qt::CaseInsensitive) ? 16 : 10);
        isNumber)
        return std::pair(number, number);
    QDateTime time = QDateTime::fromString(typed, Qt::ISODate);
    if (time.timeSpec() == Qt::LocalTime)
        time = QDateTime(time.date(), time.time(), Qt::UTC);
    if (kind != MeasureKind::lastUsed || !time.isValid() || time.toSecsSinceEpoch() < 0)
        return std::nullopt;
    const std::uint64_t seconds = typed.count(':') == 0 ? 24 * 60 * 60 : typed.count(':') == 1 ? 60 : 1;
    const auto first = static_cast<std::uint64_t>(time.toSecsSinceEpoch());
    return std::pair(first, first + seconds - 1);
}

std::vector<std::string> tagsOf(const Pipeline& pipeline, TagKind kind)
{
    std::vector<std::string> texts;
    for (const auto& tag : pipeline.tags()) {
        if (tag->kind == kind)
            texts.push_back(tag->version.empty() ? tag->text : tag->text + ' ' + tag->version);
    }
    return texts;
}

bool hasTagsOf(const Archive& archive, TagKind kind)
{
    return std::ranges::any_of(archive.knownTags, [kind](const KnownTag& it) { return it.tag->kind == kind; });
}

std::string materialLabel(const Pipeline& pipeline)
{
    const auto tags = pipeline.tags();
    const auto isMaterial = [](const auto& tag) { return tag->kind == TagKind::material; };
    const auto material = std::ranges::find_if(tags, isMaterial);
    if (material == tags.end())
        return !tags.empty() && tags.back()->kind == TagKind::shaderType ? tags.back()->text : "";
    const auto others = std::partition_point(material, tags.end(), isMaterial) - material - 1;
    return (*material)->text.substr((*material)->text.rfind('/') + 1) + (others > 0 ? fmt::format(" +{}", others) : "");
}

std::vector<std::pair<std::string_view, std::string>> describeAnnotations(const Pipeline& pipeline)
{
    std::vector<std::pair<std::string_view, std::string>> lines;
    for (const TagKind kind : allTagKinds) {
        if (const auto values = tagsOf(pipeline, kind); !values.empty())
            lines.emplace_back(tagKinds[kind].label, listed(values, 4));
    }
    if (!pipeline.defines().empty())
        lines.emplace_back("Keywords", joined(pipeline.defines(), " "));
    for (const MeasureKind kind : allMeasures) {
        if (const auto value = pipeline.measure(kind))
            lines.emplace_back(measureKinds[kind].label, measureText(kind, *value));
    }
    if (pipeline.annotations && pipeline.annotations->isStale == true)
        lines.emplace_back("Stale", "the cook lacks one of its shaders");
    return lines;
}

std::vector<MeasureKind> measuresIn(const Archive& archive)
{
    return filtered(allMeasures, [&](MeasureKind kind) {
        return anyInParallel(archive.size(),
                             [&](PipelineIndex each) { return archive[each].measure(kind).has_value(); });
    });
}

} // namespace psokiln
