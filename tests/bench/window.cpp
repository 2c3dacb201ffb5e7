#include "benchmarks.h"
#include "support/generator.h"
#include "ui/commands/variant_commands.h"
#include "ui/window_driver.h"

#include <QElapsedTimer>
#include <QHeaderView>
#include <QLineEdit>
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

/// Prints how long it takes from an action until its result, and the longest that the event loop is held up meanwhile.
void measure(
    std::string_view what, const std::function<void()>& act, const std::function<bool()>& isDone = [] { return true; })
{
    QElapsedTimer total;
    QElapsedTimer turn;
    total.start();
    turn.start();
    act();
    qint64 longest = 0;
    for (int turnsSinceDone = 0; turnsSinceDone < 2; turnsSinceDone += isDone()) { // The last turn paints.
        QCoreApplication::processEvents();
        longest = std::max(longest, turn.restart());
        QTest::qSleep(1);
        if (total.hasExpired(120'000))
            throw std::runtime_error(std::string(what) + " never finished");
    }
    fmt::print("| {} | {} | {} |\n", what, total.elapsed(), longest);
}

constexpr int count = 1'000'000;

void workOn(const Path& path, const char* partOfNames)
{
    const double fileMebibytes = double(std::filesystem::file_size(path)) / (1 << 20);
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // Forgets the peak so far.

    WindowDriver user;
    const auto isIdle = [&] { return !user.window().tasks().isBusy(); };
    const auto press = [&](const char* keys) {
        return [&user, keys] { QTest::keySequence(&user.window(), QKeySequence(keys)); };
    };
    fmt::print("| Action | Milliseconds | Longest stall |\n|---|--:|--:|\n");
    auto& early = user.find<QAbstractItemView>("First pipelines");
    user.window().open({path});
    QTest::qWait(600);
    measure("Cancel opening", [&] { WindowDriver::clickButton(user.window(), "Cancel"); }, isIdle);
    QTest::qWait(1000); // The cancelled work winds down.
    measure("Open: first rows", [&] { user.window().open({path}); }, [&] { return early.model()->rowCount() > 0; });
    measure(
        "Then until all is checked and listed", [] {},
        [&] { return isIdle() && user.find<QTableView>("Pipelines").model()->rowCount() == count; });

    auto& list = user.find<QTableView>("Pipelines");
    user.document().snapshot()->orderByName(); // A user takes longer to reach the header than this does.
    int resets = 0;
    QObject::connect(list.model(), &QAbstractItemModel::modelReset, &list, [&] { ++resets; });
    const auto relist = [&](std::string_view what, const std::function<void()>& act) {
        measure(what, act, [&, before = resets] { return resets > before; });
    };
    const auto search = [&](const char* query) {
        return [&user, query] { user.find<QLineEdit>("Search").setText(query); };
    };
    int step = 0;
    measure(
        "Scroll from end to end in 100 steps", [] {},
        [&] {
            list.verticalScrollBar()->setValue(step++ * (count / 100));
            return step > 100;
        });
    relist("Query a field", search("cull=none"));
    relist("Query a name", search(partOfNames));
    relist("Clear the query", search(""));
    relist("Sort by name", [&] { list.sortByColumn(0, Qt::DescendingOrder); });
    relist("Sort by status", [&] { list.sortByColumn(1, Qt::AscendingOrder); });
    measure("Select all", press("Ctrl+Shift+A"));
    auto& bytes = user.find<QTableView>("Bytes by pipeline");
    measure("Show the treemap", press("Ctrl+2"), [&] { return bytes.model()->rowCount() == count; });
    measure("Select one", [&] {
        list.selectionModel()->select(list.model()->index(0, 0),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    });
    const QVariant first = bytes.model()->index(0, 0).data();
    measure(
        "Sort by shared bytes", [&] { bytes.sortByColumn(2, Qt::DescendingOrder); },
        [&] { return bytes.model()->index(0, 0).data() != first; });
    measure("Show every CRC", press("Ctrl+3"));
    measure("Back to the overview", press("Ctrl+1"));
    const double browsing = peakMebibytes();
    const auto presets = user.document().snapshot()->presets;
    const Preset& xRay = *std::ranges::find(presets, "x-ray", &Preset::name);
    relist("Add a variant", [&] { ui::commands::newVariant(*user.window().currentView(), &xRay); });
    relist("Undo that", press("Ctrl+Z"));
    relist("Redo it", [&] { user.document().undoStack().redo(); });
    must(user.document().saveRecipe(path.parent_path() / "large.pso.json")); // Or a .foz asks about what it loses.
    press("Ctrl+B")();
    QTest::qWait(300);
    measure("Cancel a rebake", [&] { WindowDriver::clickButton(user.window(), "Cancel"); }, isIdle);
    QTest::qWait(1000); // The cancelled work winds down.
    measure("Rebake over the file", press("Ctrl+B"), isIdle);
    if (user.document().needsRebake())
        throw std::runtime_error(user.message().toStdString());

    // A rebake holds the file three times: as it was opened, as it is about to be replaced, and as just written.
    fmt::print("\n");
    printGoals({{"MiB beside the file, while browsing", browsing - fileMebibytes, 1024},
                {"MiB beside the three files of a rebake", peakMebibytes() - 3 * fileMebibytes, 1024}});
}

} // namespace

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
