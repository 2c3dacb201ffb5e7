#include "ui/widgets/feature_list.h"

#include "recipe/feature_plan.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"

#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStandardItemModel>

namespace psokiln::ui {
namespace {

enum FeatureColumn : std::uint8_t { switchColumn, valuesColumn, excludedColumn };

/// The other axes that any exclusion names along with this one.
QString partnersOf(const std::string& name, std::span<const Exclusion> exclusions)
{
    QStringList partners;
    for (const Exclusion& exclusion : exclusions) {
        QStringList others;
        for (const Feature& term : exclusion) {
            const bool isOption = term.name == passAxis || term.name == layoutAxis;
            if (term.name != name)
                others.append(isOption ? qs(valuesText(term)) : qs(term.name));
        }
        if (findIn(exclusion, name, &Feature::name) && !others.isEmpty())
            partners.append(others.join(" + "));
    }
    return partners.join(", ");
}

bool isAmong(const Exclusion& exclusion, std::span<const Exclusion> all)
{
    return std::ranges::any_of(all, [&](const Exclusion& it) { return std::ranges::is_permutation(it, exclusion); });
}

} // namespace

FeatureList::FeatureList()
    : m_rows(new QStandardItemModel(this)),
      m_view(named(tr("Switches"), new ItemView<QTreeView>)),
      m_plan(named(tr("Combination count"), headingLabel())),
      m_exclude(withName("excludeEachOther", new QPushButton))
{
    m_rows->setHorizontalHeaderLabels({tr("Switch"), tr("Values"), tr("Never with")});
    m_view->setModel(m_rows);
    m_view->setRootIsDecorated(false);
    m_view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_view->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    m_view->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_view->header()->setStretchLastSection(true);
    m_view->setPlaceholder(tr("No source has an #if or an #ifdef to switch."));
    m_exclude->setAutoDefault(false);
    m_exclude->setToolTip(asToolTip(tr("Select two or more ticked switches, of which at most one may be on.")));
    setLayout(column({{m_view, 1}, row({m_exclude, {}}), m_plan}));

    connect(m_rows, &QStandardItemModel::itemChanged, this, &FeatureList::takeRows);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &FeatureList::offerExclusion);
    connect(m_exclude, &QPushButton::clicked, this, &FeatureList::toggleExclusion);
    offerExclusion();
}

void FeatureList::showEntry(const Recipe& recipe, const PipelineEntry& entry)
{
    m_chosen = {.features = entry.features, .exclusions = entry.exclusions};
    list({});
    followSources(recipe, entry);
}

void FeatureList::followSources(const Recipe& recipe, const PipelineEntry& entry)
{
    m_paths = {.folder = recipe.folder, .include = recipe.include, .hlsl = recipe.hlsl};
    m_sources = entry;
    m_scanning.start(
        Calculation::slow, [paths = m_paths, entry] { return featuresOffered(paths, entry); },
        [this](const std::vector<Feature>& offered) {
            list(offered);
            showChoice();
        });
}

PipelineEntry FeatureList::applyTo(PipelineEntry entry) const
{
    entry.features = m_chosen.features;
    entry.exclusions = m_chosen.exclusions;
    setFeatures(entry, m_chosen.features);
    return entry;
}

/// A feature that no source tests is listed too, after the others, so that it can be taken away.
void FeatureList::list(const std::vector<Feature>& offered)
{
    std::vector<Feature> all = offered;
    for (const Feature& chosen : m_chosen.features) {
        Feature* known = findIn(all, chosen.name, &Feature::name);
        (known ? *known : all.emplace_back()) = chosen;
    }
    const QScopedValueRollback filling(m_isFilling, true);
    m_rows->setRowCount(std::min(m_rows->rowCount(), static_cast<int>(all.size())));
    for (int row = 0; const Feature& feature : all) { // Rows are reused, so that the selection stays.
        if (row == m_rows->rowCount())
            m_rows->appendRow({new QStandardItem, new QStandardItem, new QStandardItem});
        for (const int column : {switchColumn, excludedColumn})
            m_rows->item(row, column)->setEditable(false);
        QStandardItem& name = *m_rows->item(row, switchColumn);
        QStandardItem& values = *m_rows->item(row++, valuesColumn);
        name.setText(qs(feature.name));
        name.setCheckable(true);
        name.setCheckState(findIn(m_chosen.features, feature.name, &Feature::name) ? Qt::Checked : Qt::Unchecked);
        values.setText(qs(valuesText(feature)));
        values.setToolTip(
            asToolTip(tr("Double-click to change them. Pipelines with the first keep their plain names.")));
    }
}

Feature FeatureList::featureIn(int row) const
{
    return {m_rows->item(row, switchColumn)->text().toStdString(),
            parseValues(m_rows->item(row, valuesColumn)->text().toStdString())};
}

void FeatureList::takeRows()
{
    if (m_isFilling)
        return;
    std::vector<Feature> features = m_chosen.features; // Their order stays, so that the recipe changes little.
    for (int row = 0; row < m_rows->rowCount(); ++row) {
        const Feature typed = featureIn(row);
        const auto known = std::ranges::find(features, typed.name, &Feature::name);
        const bool isTicked = m_rows->item(row, switchColumn)->checkState() == Qt::Checked;
        if (isTicked && known == features.end())
            features.push_back(typed);
        else if (isTicked && qs(valuesText(*known)) != m_rows->item(row, valuesColumn)->text())
            *known = typed;
        else if (!isTicked && known != features.end())
            features.erase(known);
    }
    setFeatures(m_chosen, std::move(features));
    showChoice();
}

std::vector<Exclusion> FeatureList::exclusionsOfSelected() const
{
    const std::vector<Feature> rows =
        mapped(m_view->selectionModel()->selectedRows(), [this](const QModelIndex& it) { return featureIn(it.row()); });
    const std::vector<Feature> selected = filtered(m_chosen.features, [&](const Feature& it) {
        return it.values.size() > 1 && findIn(rows, it.name, &Feature::name);
    });
    std::vector<Exclusion> exclusions;
    for (std::size_t one = 0; one < selected.size(); ++one) {
        for (std::size_t other = one + 1; other < selected.size(); ++other)
            exclusions.push_back(exclusionOf(selected[one], selected[other]));
    }
    return exclusions;
}

void FeatureList::toggleExclusion()
{
    const std::vector<Exclusion> wanted = exclusionsOfSelected();
    const auto missing = filtered(wanted, [this](const Exclusion& it) { return !isAmong(it, m_chosen.exclusions); });
    if (missing.empty())
        std::erase_if(m_chosen.exclusions, [&](const Exclusion& it) { return isAmong(it, wanted); });
    std::ranges::copy(missing, std::back_inserter(m_chosen.exclusions));
    showChoice();
}

void FeatureList::offerExclusion()
{
    const std::vector<Exclusion> wanted = exclusionsOfSelected();
    const auto isThere = [this](const Exclusion& it) { return isAmong(it, m_chosen.exclusions); };
    m_exclude->setEnabled(!wanted.empty());
    m_exclude->setText(!wanted.empty() && std::ranges::all_of(wanted, isThere) ? tr("Allow together")
                                                                               : tr("Exclude each other"));
}

void FeatureList::showChoice()
{
    const QScopedValueRollback filling(m_isFilling, true);
    for (int row = 0; row < m_rows->rowCount(); ++row) {
        QStandardItem& partners = *m_rows->item(row, excludedColumn);
        partners.setText(partnersOf(featureIn(row).name, m_chosen.exclusions));
        partners.setToolTip(asToolTip(partners.text()));
    }
    offerExclusion();
    if (m_sources.shaders.empty()) {
        m_planning.abandon();
        m_plan->clear();
        return;
    }
    m_plan->setText(tr("Counting…"));
    m_planning.start(
        Calculation::slow,
        [paths = m_paths, entry = applyTo(m_sources)](Job& job) { return planFeatures(paths, entry, job); },
        [this](const Result<FeaturePlan>& plan) {
            m_plan->setText(qs(plan ? plan->describe() : plan.error().message));
        });
    Q_EMIT edited();
}

} // namespace psokiln::ui
