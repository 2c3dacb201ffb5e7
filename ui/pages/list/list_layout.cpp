#include "ui/pages/list/list_layout.h"

#include "ui/support/text.h"

namespace psokiln::ui {

ListLayout ListLayout::suitedTo(const Archive& archive)
{
    constexpr PipelineIndex mostSampled = 500;
    constexpr std::size_t mostColumns = 2;
    std::vector<PipelineIndex> sample;
    for (PipelineIndex i = 0; i < archive.size(); i += archive.size() / mostSampled + 1)
        sample.push_back(i);
    const bool hasHashes = archive.capabilities().hasHashedNames;
    ListLayout layout{.grouping = hasHashes ? headingColumn(archive) : findColumn(archive, "base").value()};
    if (anyErrors(archive.findings)) {
        layout.columns.push_back(findColumn(archive, "status").value());
        return layout;
    }
    // Names that stand in for hashes say the state themselves, and need the room.
    const std::vector names = hasHashes ? std::vector{"bind_count"}
                                        : std::vector{"bind_count", "blend", "raster.cull", "depth_stencil", "stages"};
    for (const char* name : names) {
        Column column = findColumn(archive, name).value();
        const auto isFixed = [](const ColumnValue& it) {
            return !it.label.empty() && it.label != "Dynamic" && it.text != "dynamic";
        };
        if (layout.columns.size() < mostColumns &&
            std::ranges::count_if(Partition(archive, column, sample).values, isFixed) > 1)
            layout.columns.push_back(std::move(column));
    }
    return layout;
}

QVariantMap ListLayout::saved() const
{
    QStringList names;
    for (const Column& column : columns)
        names.append(qs(column.name));
    return {{"columns", names},
            {"grouping", grouping ? qs(grouping->name) : QString()},
            {"sorting", sorting ? qs(sorting->name) : QString()},
            {"descending", isDescending},
            {"pictures", hasPictures}};
}

ListLayout ListLayout::restored(const Archive& archive, const QVariantMap& saved)
{
    const auto named = [&](const QString& name) -> std::optional<Column> {
        // Only a recording keeps its times.
        if (name.isEmpty() || (name == qs(measureKinds[MeasureKind::compileTime].name) && !archive.timeline))
            return std::nullopt;
        auto column = findColumn(archive, name.toStdString());
        return column ? std::optional(std::move(*column)) : std::nullopt;
    };
    // Unlike the column of that name, the owner has a group for each shader that is of no material.
    const Column owner = ownerColumn(archive);
    ListLayout layout{{},
                      saved["grouping"] == qs(owner.name) ? owner : named(saved["grouping"].toString()),
                      named(saved["sorting"].toString()),
                      saved["descending"].toBool(),
                      saved["pictures"].toBool()};
    for (const QString& name : saved["columns"].toStringList()) {
        if (auto column = named(name))
            layout.columns.push_back(std::move(*column));
    }
    return layout;
}

} // namespace psokiln::ui
