#include "bake/originals.h"
#include "benchmarks.h"
#include "support/generator.h"
#include "ui/shell/commands/variant_commands.h"
#include "ui/window_driver.h"

#include <QComboBox>
#include <QCompleter>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QTableView>
#include <QTest>

#include <fmt/format.h>
#include <fstream>
#include <malloc.h>

namespace psokiln::bench {
using namespace test;
namespace {

double peakMebibytes()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes / 1024;
}

constexpr int count = 1'000'000;

/// Works through a large archive in the real window, and prints a row for each action.
class Tour {
public:
    explicit Tour(Path path) : m_path(std::move(path)) {}

    void open()
    {
        auto& early = m_user.find<QAbstractItemView>("First pipelines");
        m_user.window().open({m_path});
        QTest::qWait(150); // A fast machine has opened it after half a second.
        cancel("Cancel opening");
        measure(
            "Open: first rows", [&] { m_user.window().open({m_path}); }, [&] { return early.model()->rowCount() > 0; });
        measure(
            "Then until all is checked and listed", [] {},
            [&] { return !m_user.window().tasks().isBusy() && list().model()->rowCount() >= count; });
        measure("Then the gallery, and sorting ahead", [] {});
    }

    void useTheList(const char* partOfNames)
    {
        int step = 0;
        measure(
            "Scroll from end to end in 100 steps", [] {},
            [&] {
                list().verticalScrollBar()->setValue(step++ * (count / 100));
                return step > 100;
            });
        const auto search = [&](const char* query) {
            return [this, query] { m_user.find<QLineEdit>("Search").setText(query); };
        };
        measure("Query a field", search("cull=none"));
        measure("Query a name", search(partOfNames));
        measure("Clear the query", search(""));
        measure("Sort by name", sort("Pipelines", 0));
        QMenu& columns = *m_user.find<QPushButton>("columns").menu();
        Q_EMIT columns.aboutToShow();
        measure("Add a column", [&] { columns.findChild<QAction*>("depth.func")->trigger(); });
        measure("Sort by the first column", sort("Pipelines", 1));
        for (const char* by : {"family", "shader", "raster.cull", "base"}) {
            QMenu& menu = *m_user.find<QPushButton>("groupBy").menu();
            Q_EMIT menu.aboutToShow();
            measure(fmt::format("Group by {}", by), [&] { menu.findChild<QAction*>(by)->trigger(); });
        }
        measure("Show pictures", [&] { WindowDriver::clickButton(m_user.window(), "pictures"); });
        measure("Select all", press("Ctrl+Shift+A"));
    }

    void visitPages(const char* partOfNames)
    {
        measure("Show the causes", press("Ctrl+5"));
        measure("Show the sharing", press("Ctrl+3"));
        measure("Select one", [&] { selectRow(0); });
        measure("Sort by unshared bytes", sort("Users", 1));
        measure("Show every CRC", press("Ctrl+4"));
        measure("Sort the components", sort("Component CRCs", 0));
        measure("Show a variant", press("Ctrl+2"));
        auto& picker = m_user.find<QComboBox>("Compare from");
        measure("Look for a name to compare", [&] { m_user.type(picker, QString(partOfNames).right(2)); });
        picker.findChild<QCompleter*>()->popup()->hide();
        measure("List every shader", press("Ctrl+7"));
        measure("Back to the overview", press("Ctrl+1"));
    }

    void editAndRebake()
    {
        measure("Show the preview", press("Ctrl+2"));
        measure("Add a variant", [&] { ui::commands::newVariants(view(), {&preset("x-ray"), 1}); });
        measure("Undo that", [&] { m_user.document().undo(); });
        measure("Redo it", [&] { m_user.document().redo(); });
        Job saving; // Or a .foz asks about what it loses.
        must(m_user.document().saveRecipe(m_path.parent_path() / "large.pso.json", saving));
        noteOrigin(m_path, {});
        press("Ctrl+B")();
        QTest::qWait(300);
        cancel("Cancel a rebake");
        measure("Rebake over the file", press("Ctrl+B"));
        if (m_user.document().needsRebake())
            throw std::runtime_error(m_user.message().toStdString());
    }

    void editRecipe()
    {
        m_user.window().open({m_path});
        m_user.waitUntilIdle();
        m_user.waitForPanes();
        selectRow(5000);
        measure("Show the preview", press("Ctrl+2"));
        measure("Apply a preset", [&] { ui::commands::applyPreset(view(), preset("wireframe")); });
        measure("Add a variant", [&] { ui::commands::newVariants(view(), {&preset("x-ray"), 1}); });
        measure("Undo that", [&] { m_user.document().undo(); });
        selectRow(5000);
        measure("Delete one", [&] { ui::commands::remove(view()); });
    }

    void doTheHeavyWork()
    {
        selectRow(0);
        measure("Delete the first pipeline", [&] { ui::commands::remove(view()); });
        selectRow(count / 2);
        measure("An edit after that", [&] { ui::commands::applyPreset(view(), preset("x-ray")); });
        measure("Check every rule", press("Ctrl+8"));
        m_user.pickFile(backupPathOf(m_path));
        view().compareWithArchive();
        measure("Compare with the earlier build", [] {});
    }

private:
    ui::DocumentView& view() { return *m_user.window().currentView(); }
    QTableView& list() { return m_user.find<QTableView>("Pipelines"); }

    const Preset& preset(std::string_view name)
    {
        m_presets = m_user.document().snapshot()->presets;
        return *std::ranges::find(m_presets, name, &Preset::name);
    }

    std::function<void()> press(const char* keys)
    {
        return [this, keys] { QTest::keySequence(&m_user.window(), QKeySequence(keys)); };
    }

    std::function<void()> sort(const char* table, int column)
    {
        return [&shown = m_user.find<QTableView>(table), column] { shown.sortByColumn(column, Qt::DescendingOrder); };
    }

    void selectRow(int row)
    {
        list().selectionModel()->select(list().model()->index(row, 0),
                                        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }

    void cancel(std::string_view what)
    {
        measure(what, [&] { WindowDriver::clickButton(m_user.window(), "Cancel work"); });
        QTest::qWait(1000); // The cancelled work winds down.
    }

    /// Prints how long it takes until the result is on the screen, and the longest that the event loop is held up.
    /// Unless `isDone` says otherwise, that is when no pane has work left.
    void measure(std::string_view what, const std::function<void()>& act, const std::function<bool()>& isDone = {})
    {
        const auto tasks = m_user.paneTasks();
        const auto isEditing = [&] { return m_user.window().currentView() && m_user.document().isEditing(); };
        QElapsedTimer total;
        QElapsedTimer turn;
        total.start();
        turn.start();
        act();
        qint64 longest = 0;
        for (int turnsSinceDone = 0; turnsSinceDone < 2;) { // The last turn paints.
            QCoreApplication::processEvents();
            longest = std::max(longest, turn.restart());
            QTest::qSleep(1);
            turnsSinceDone += isDone ? isDone() : !isEditing() && std::ranges::none_of(tasks, &ui::Tasks::isBusy);
            if (total.hasExpired(300'000))
                throw std::runtime_error(std::string(what) + " never finished");
        }
        fmt::print("| {} | {} | {} |\n", what, total.elapsed(), longest);
        std::fflush(stdout);
    }

    Path m_path;
    WindowDriver m_user;
    std::vector<Preset> m_presets;
};

void workOn(const Path& path, const char* partOfNames)
{
    const double fileMebibytes = double(std::filesystem::file_size(path)) / (1 << 20);
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // Forgets the peak so far.

    fmt::print("| Action | Milliseconds | Longest stall |\n|---|--:|--:|\n");
    Tour tour(path);
    tour.open();
    tour.useTheList(partOfNames);
    tour.visitPages(partOfNames);
    const double browsing = peakMebibytes();
    tour.editAndRebake();
    const double rebaking = peakMebibytes();
    tour.doTheHeavyWork();

    // A rebake holds the file three times: as it was opened, as it is about to be replaced, and as just written.
    fmt::print("\n");
    printGoals({{"MiB beside the file, while browsing", browsing - fileMebibytes, 1024},
                {"MiB beside the three files of a rebake", rebaking - 3 * fileMebibytes, 1024}});
}

} // namespace

void windowOnRecipe()
{
    const Scratch scratch;
    fmt::print("| With 100,000 variants | Milliseconds | Longest stall |\n|---|--:|--:|\n");
    Tour(writeManyVariants(scratch, 100'000)).editRecipe();

    Job job;
    ui::Document document(must(ui::Document::open({writeManyVariants(scratch, 10'000)}, job)));
    const auto heapAfterEdits = [&](PipelineIndex first, PipelineIndex end) {
        for (PipelineIndex i = first; i < end; ++i) {
            document.edit({"Edit", [name = document.archive()[1000 + i].name](RecipeEditor& editor) {
                               return editor.set(name, settings("raster.cull=none"));
                           }});
        }
        document.finishEdits();
        QTest::qWait(500); // Threads end, and free what they held.
        return double(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    const double before = heapAfterEdits(0, 10);
    fmt::print("\n");
    printGoals({{"KiB kept for each edit to a recipe of 10,000", (heapAfterEdits(10, 110) - before) / 100 / 1024, 16}});
}

void windowAtScale()
{
    const Scratch scratch;
    const Path path = scratch.write("large.psoa", encoded(generateArchive(count), ".psoa"));
    workOn(path, "material12");
}

void windowOnCapture()
{
    if (!hasCorpus()) {
        fmt::print("This needs the corpus.\n");
        return;
    }
    const Scratch scratch;
    growCapture(scratch / "large.foz", count);
    workOn(scratch / "large.foz", "a7");
}

} // namespace psokiln::bench
