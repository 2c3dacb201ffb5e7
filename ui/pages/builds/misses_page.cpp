#include "ui/pages/builds/misses_page.h"

#include "base/wording.h"
#include "formats/reading.h"
#include "operations/misses.h"
#include "query/annotation_text.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QPushButton>

namespace psokiln::ui {

struct MissesPage::Explained {
    SnapshotPtr own;
    std::optional<Project> bundle;
    std::vector<Miss> misses;
};

MissesPage::MissesPage(Document& document)
    : Page(document),
      m_summary(
          named(tr("Miss summary"),
                plainLabel(tr("Paste or drop the game's log, to see the material and the state behind each miss.")))),
      m_misses(named(tr("Logged misses"),
                     new TableView({tr("Pipeline"), tr("Material"), tr("Count")}, {0, 0, 12}, tr("No misses.")))),
      m_detail(named(tr("Miss detail"), plainLabel())),
      m_fields(named(tr("Fields against the bundle"),
                     new TableView({tr("Field"), tr("Shipped"), tr("Missed")}, {0, 0, 0}, tr("No field differs."))))
{
    auto* paste = withName("pasteLog", new QPushButton(tr("Paste log")));
    auto* open = withName("openLog", new QPushButton(icon("open"), tr("Open log…")));
    auto* bundle = withName("chooseBundle", new QPushButton(tr("Choose the shipped cache…")));
    setLayout(
        column({row({paste, open, bundle, {}}), m_summary, {m_misses, 3}, m_detail, {m_fields, 2}}, spacing::page));
    m_fields->hide();
    m_misses->wrapText();

    const auto folder = [this] { return m_document.paths().front().parent_path(); };
    connect(paste, &QPushButton::clicked, this, [this] { showMisses(missesIn(QApplication::clipboard()->text())); });
    connect(open, &QPushButton::clicked, this, [this, folder] {
        if (const auto path = askForFile(this, tr("The game's log"), folder(), tr("Logs (*.log *.txt);;All files (*)")))
            readLog(*path);
    });
    connect(bundle, &QPushButton::clicked, this, [this, folder] {
        if (const auto path = askForFile(this, tr("The cache that the game shipped with"), folder(), openFilter())) {
            m_bundlePath = *path;
            showArchive();
        }
    });
    connect(m_misses, &TableView::chosen, this, [this](std::size_t index) {
        showMiss(index);
        if (m_explained->own == m_document.snapshot())
            selection().select(m_explained->misses[index].pipelines);
    });
}

void MissesPage::showMisses(const Result<std::vector<LoggedMiss>>& logged)
{
    if (!logged) {
        m_summary->setText(qs(logged.error().message));
        return;
    }
    m_logged = *logged;
    m_isNewLog = true;
    showArchive();
}

void MissesPage::readLog(const Path& path)
{
    m_logFiles.add(FileVersion::current(path, FileKind::other));
    m_summary->setText(tr("Reading the log…"));
    m_reading.start(Calculation::slow, std::bind_front(readMissLog, path),
                    std::bind_front(&MissesPage::showMisses, this));
}

Page::PageReport MissesPage::report() const
{
    if (!m_explained)
        return {};
    return {"misses",
            std::bind_front(operations::misses, project(), operations::MissesOptions{*m_logged, m_explained->bundle}),
            m_logFiles};
}

void MissesPage::showArchive()
{
    if (!m_logged) {
        if (!m_bundlePath.empty())
            m_summary->setText(
                tr("Paste or drop the game's log, to compare its misses with %1.").arg(qs(fileName(m_bundlePath))));
        return;
    }
    using ExplainedPtr = std::shared_ptr<const Explained>;
    const auto work = [own = m_document.snapshot(), logged = *m_logged,
                       path = m_bundlePath](Job& job) -> Result<ExplainedPtr> {
        Explained explained{own};
        if (!path.empty()) {
            KILN_TRY(explained.bundle, Project::open(std::array{path}, Access::copy, job));
        }
        KILN_TRY(explained.misses,
                 explainMisses(logged, own->archive(), explained.bundle ? &explained.bundle->archive() : nullptr, job));
        return std::make_shared<Explained>(std::move(explained));
    };
    m_calculation.start(Calculation::slow, work, [this](const Result<ExplainedPtr>& explained) {
        if (explained) {
            present(*explained);
        } else {
            m_bundlePath.clear();
            m_summary->setText(qs(explained.error().message));
        }
    });
}

void MissesPage::present(const std::shared_ptr<const Explained>& explained)
{
    m_explained = explained;
    m_summary->setText(qs(operations::summary(explained->misses)));
    m_misses->table().setItems(countUpTo(explained->misses.size()), [explained](std::size_t index, int column) -> Cell {
        const Miss& miss = explained->misses[index];
        const Pipeline* pipeline =
            miss.pipelines.empty() ? nullptr : &explained->own->archive()[miss.pipelines.front()];
        if (column == 0)
            return pipeline ? Cell::pipeline(*explained->own, miss.pipelines.front())
                            : Cell{.text = qs(miss.name), .style = Cell::dim, .toolTip = qs(miss.name)};
        if (column == 2 && miss.logged.wasPrecached)
            return {tr("Precached"), Cell::dim};
        if (column == 2)
            return Cell::count(miss.count).withBar(explained->misses.front().count);
        const std::string label =
            pipeline && miss.logged.material.empty() ? materialLabel(*pipeline) : miss.logged.material;
        return {.text = qs(label), .toolTip = qs(listed(miss.materials, 8))};
    });
    m_fields->setVisible(explained->bundle.has_value());
    m_misses->showItem(0);
    showMiss(0);
    if (!explained->misses.empty() && !explained->misses.front().pipelines.empty() && std::exchange(m_isNewLog, false))
        selection().select(explained->misses.front().pipelines);
}

void MissesPage::showMiss(std::size_t index)
{
    const Miss* miss = index < m_explained->misses.size() ? &m_explained->misses[index] : nullptr;
    QStringList lines;
    if (miss) {
        lines = {qs(listed(miss->materials)), qs(operations::circumstances(miss->logged)),
                 miss->pipelines.empty()
                     ? tr("It is not in this file. Open the recording of the run that wrote the log.")
                 : m_explained->bundle ? qs(operations::nearestInBundle(*miss, m_explained->bundle->archive()))
                                       : QString()};
        lines.removeAll(QString());
    }
    m_detail->setText(lines.join('\n'));
    m_fields->table().setRows(Cell::differences(miss ? miss->differences : std::span<const FieldPair>()));
}

} // namespace psokiln::ui
