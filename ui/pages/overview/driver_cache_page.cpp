#include "ui/pages/overview/driver_cache_page.h"

#include "device/replay.h"
#include "operations/info.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QLabel>
#include <QPushButton>

namespace psokiln::ui {

DriverCachePage::DriverCachePage(Document& document)
    : Page(document),
      m_heading(named(tr("Cache kind"), titleLabel())),
      m_facts(named(tr("Cache facts"), new TableView({tr("Property"), tr("Value")}, {26, 0}))),
      m_verdict(named(tr("Cache verdict"), plainLabel()))
{
    auto* withGpu = withName("compareWithGpu", new QPushButton(tr("Compare with this GPU")));
    auto* withFile = withName("compareWithCache", new QPushButton(tr("Compare with another cache…")));
    m_facts->setSortingEnabled(false);
    m_verdict->setAlignment(Qt::AlignTop);
    setLayout(
        column({m_heading,
                plainLabel(tr("Its pipelines are in a private form, so they cannot be listed. A cache from another "
                              "GPU or driver is dropped without a word, and everything compiles again.")),
                {m_facts, 1},
                row({withGpu, withFile, {}}),
                {m_verdict, 1}},
               spacing::page));

    connect(withGpu, &QPushButton::clicked, this, [this] {
        compare([](const Archive& archive, Job& job) {
            return presentDriver(job).and_then([&](const pso::Driver& it) { return compareCaches(archive, it); });
        });
    });
    connect(withFile, &QPushButton::clicked, this, [this] {
        const auto path = askForFile(this, tr("A cache from the other machine"),
                                     m_document.paths().front().parent_path(), openFilter());
        if (!path)
            return;
        compare([path](const Archive& archive, Job& job) {
            return Project::open(std::array{*path}, Access::copy, job, {.acceptsCaches = true})
                .and_then([&](const Project& other) { return compareCaches(archive, other.archive()); });
        });
    });
}

Page::PageReport DriverCachePage::report() const
{
    return {"overview", [shown = project()](Job&) { return operations::info(shown); }};
}

void DriverCachePage::showArchive()
{
    QStringList kinds;
    std::vector<std::vector<Cell>> rows;
    const std::vector<NamedCache> caches = cachesIn(m_document.archive());
    for (const NamedCache& cache : caches) {
        kinds.append(qs(cache.description));
        if (caches.size() > 1)
            rows.push_back({Cell{tr("File"), Cell::heading}, Cell{qs(cache.name), Cell::heading}});
        for (const auto& [label, value] : describe(cache.facts))
            rows.push_back({Cell{qs(label)}, Cell{qs(value)}});
    }
    kinds.removeDuplicates();
    m_heading->setText(kinds.join(", "));
    m_verdict->clear();
    m_facts->table().setRows(std::move(rows));
}

void DriverCachePage::compare(const std::function<Result<CacheComparison>(const Archive&, Job&)>& comparison)
{
    m_verdict->setText(tr("Comparing…"));
    const auto work = [shown = project(), comparison](Job& job) { return comparison(shown.archive(), job); };
    m_calculation.start(Calculation::slow, work, [this](const Result<CacheComparison>& compared) {
        m_verdict->setText(m_document.check(compared) ? qs(compared->text()) : QString());
    });
}

} // namespace psokiln::ui
