#include "ui/pages/compare/changes_view.h"

#include "query/distinctions.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {
namespace {

/// For each build, what names the pipelines of a group that it alone has.
std::array<std::optional<Distinctions>, 2> distinctionsIn(const BuildComparison& comparison, const DiffGroup& group)
{
    constexpr std::size_t mostJudged = 256;
    std::array<std::vector<PipelineIndex>, 2> members;
    for (const DiffGroup::Pair& pair : std::span(group.pairs).first(std::min(group.pairs.size(), mostJudged))) {
        members[0].push_back(pair.from);
        members[1].push_back(pair.to);
    }
    std::array<std::optional<Distinctions>, 2> both;
    for (std::size_t side = 0; side < 2; ++side) {
        std::erase(members[side], noPipeline);
        if (!members[side].empty())
            both[side].emplace(side == 0 ? comparison.earlier() : comparison.later(), members[side]);
    }
    return both;
}

} // namespace

ChangesView::ChangesView(Document& document)
    : m_document(document),
      m_groups(named(tr("Changed groups"), new TableView({tr("Shader or material"), tr("Before"), tr("After")},
                                                         {0, 8, 7}, tr("No pipeline differs.")))),
      m_pairs(named(tr("Changes"), new TableView({tr("Change"), tr("Pipeline")}, {11, 0}))),
      m_fields(named(tr("Changed fields"), new TableView({tr("Field"), tr("Before"), tr("After")}, {16, 0, 0},
                                                         tr("Select a changed pipeline to see its fields."))))
{
    for (TableView* table : {m_groups, m_pairs, m_fields})
        table->wrapText();
    setLayout(column({splitter(Qt::Vertical, {{m_groups, 40}, {m_pairs, 32}, {m_fields, 28}})}));
    connect(m_groups, &TableView::chosen, this, &ChangesView::showGroup);
    connect(m_pairs, &TableView::chosen, this, [this](std::size_t index) {
        const DiffGroup::Pair& pair = m_group->pairs[index];
        showFields(pair);
        if (const PipelineIndex own = m_comparison->isOwnLater ? pair.to : pair.from; own != noPipeline)
            m_document.selection().selectPipeline(own);
    });
}

void ChangesView::present(const BuildComparisonPtr& comparison)
{
    m_comparison = comparison;
    m_groups->table().setItems(countUpTo(comparison->groups.size()), [comparison](std::size_t index, int column) {
        const DiffGroup& group = comparison->groups[index];
        return column == 0 ? Cell{(qs(group.title) + '\n' + qs(group.keywords)).trimmed()}
                           : Cell::count(column == 1 ? group.before : group.after);
    });
    m_groups->showItem(0);
    showGroup(0);
}

void ChangesView::showGroup(std::size_t index)
{
    m_group = index < m_comparison->groups.size() ? &m_comparison->groups[index] : nullptr;
    if (!m_group) {
        m_pairs->table().setItems({}, {});
        showFields({});
        return;
    }
    const auto cells = [it = m_comparison, group = m_group,
                        names = distinctionsIn(*m_comparison, *m_group)](std::size_t item, int column) -> Cell {
        const DiffGroup::Pair& pair = group->pairs[item];
        const bool isPaired = pair.from != noPipeline && pair.to != noPipeline;
        if (column == 0)
            return {isPaired ? tr("Changed") : pair.from == noPipeline ? tr("Added") : tr("Removed")};
        const std::size_t side = pair.to == noPipeline ? 0 : 1;
        const Pipeline& pipeline = side == 0 ? it->earlier()[pair.from] : it->later()[pair.to];
        QStringList parts;
        if (!isNamedByHash(pipeline) || !pipeline.isReadable || !names[side])
            parts.append(qs(pipeline.name));
        else if (!isPaired)
            parts.append(qs(names[side]->nameOf(pipeline)));
        if (isPaired)
            parts.append(qs(describeChange(it->earlier(), it->later(), pair)));
        return {.text = parts.join(": "), .toolTip = qs(pipeline.name)};
    };
    m_pairs->setSortingEnabled(!areMany(causeWork * m_group->pairs.size())); // Each cell takes decoding two pipelines.
    m_pairs->table().sort(-1, Qt::AscendingOrder);
    m_pairs->table().setItems(countUpTo(m_group->pairs.size()), cells);
    m_pairs->showItem(0);
    showFields(m_group->pairs.front());
}

void ChangesView::showFields(const DiffGroup::Pair& pair)
{
    const Archive& earlier = m_comparison->earlier();
    const Archive& later = m_comparison->later();
    std::vector<FieldPair> fields;
    if (pair.from != noPipeline && pair.to != noPipeline)
        fields = diffFields(earlier.state(earlier[pair.from]), later.state(later[pair.to]), Comparison::effect);
    m_fields->table().setRows(Cell::differences(fields));
}

} // namespace psokiln::ui
