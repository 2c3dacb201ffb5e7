#include "support/test_main.h"
#include "ui/document/autosave.h"
#include "ui/support/text.h"
#include "window_driver.h"

#include <fmt/format.h>
#include <random>

using namespace psokiln;
using namespace psokiln::test;
namespace fs = std::filesystem;

namespace {

constexpr std::array fields{"raster.depth_bias", "raster.slope_bias", "raster.bias_clamp"};

/// What a document should hold: the values of those fields for "panel", and for each variant that the test has made.
using Values = std::array<int, fields.size()>;
using Model = std::map<std::string, Values>;

Model modelOf(const Archive& archive)
{
    Model model;
    for (const Pipeline& pipeline : archive.pipelines()) {
        if (pipeline.name == "panel" || pipeline.name.starts_with("made-"))
            std::ranges::transform(fields, model[pipeline.name].begin(),
                                   [&](const char* field) { return valueOf(archive, pipeline.name, field).toInt(); });
    }
    return model;
}

struct Merged {
    Model model;
    bool hasConflict = false;
};

Merged merge(const Model& base, const Model& ours, const Model& theirs, bool oursWin)
{
    Merged merged;
    const auto choose = [&](const auto& before, const auto& mine, const auto& other) {
        const bool conflicts = mine != before && other != before && mine != other;
        merged.hasConflict |= conflicts;
        return mine == before || (conflicts && !oursWin) ? other : mine;
    };
    Model all = ours;
    all.insert(theirs.begin(), theirs.end());
    for (const auto& entry : all) {
        const auto in = [&](const Model& side) {
            return side.contains(entry.first) ? std::optional(side.at(entry.first)) : std::nullopt;
        };
        if (in(base) && in(ours) && in(theirs)) {
            for (std::size_t i = 0; i < fields.size(); ++i)
                merged.model[entry.first][i] = choose((*in(base))[i], (*in(ours))[i], (*in(theirs))[i]);
        } else if (const auto values = choose(in(base), in(ours), in(theirs))) {
            merged.model[entry.first] = *values;
        }
    }
    return merged;
}

enum class Setup : std::uint8_t { recipe, recipeOverItsImport, archive };

/// An artist in the window and a teammate on the disk, both working at random on the same files.
class Workday {
public:
    Workday(Setup setup, unsigned seed) : m_setup(setup), m_random(seed)
    {
        qputenv(WindowDriver::homeVariable, pathText(m_scratch.folder()).toUtf8());
        m_scratch.copy(testData("v1/small.psoa"));
        changeShader();
        if (setup != Setup::archive)
            m_scratch.write(fileName(m_opened), fmt::format(R"({{"version": 1, "import": "small.psoa", "output": "{}",
                "pipelines": [{{"name": "fill", "shaders": {{"cs": "fill.hlsl"}}}}]}})",
                                                            fileName(m_output)));
        m_window = m_base = m_disk = modelOf(openFile(m_opened));
        m_user.emplace().open(m_opened);
        m_pause = document().pauseWatching(); // Or the run would depend on how long its steps take.
    }

    void step()
    {
        using Step = std::pair<const char*, void (Workday::*)()>;
        constexpr Step steps[] = {{"edit", &Workday::edit},
                                  {"edit", &Workday::edit},
                                  {"edit", &Workday::edit},
                                  {"undo", &Workday::undo},
                                  {"undo", &Workday::undo},
                                  {"teammate", &Workday::teammateEdits},
                                  {"save", &Workday::save},
                                  {"teammate", &Workday::teammateEdits},
                                  {"rebake", &Workday::rebake},
                                  {"shader", &Workday::changeShader},
                                  {"reload", &Workday::reload},
                                  {"crash", &Workday::crashAndRestore},
                                  {"quit", &Workday::quitCleanAndReopen}};
        const auto& [name, take] = steps[m_random() % std::size(steps)];
        m_log += fmt::format(" {}", name);
        (this->*take)();
        expect(modelOf(document().archive()) == m_window, "The window shows something else");
        expect(modelOf(openFile(m_opened)) == m_disk, "The file holds something else");
    }

    int conflicts() const { return m_conflicts; }

private:
    ui::Document& document() { return m_user->document(); }

    void expect(bool holds, std::string_view otherwise)
    {
        if (!holds)
            throw std::runtime_error(fmt::format("{}, after{}. {}", otherwise, m_log, m_user->message().toStdString()));
    }

    /// Every value is new, so two sides never agree by chance. Names are few, so that they often meet.
    Result<> changeAtRandom(RecipeEditor& editor, Model& model)
    {
        const auto number = m_random() % 5;
        const std::string name = number == 0 ? "panel" : fmt::format("made-{}", number);
        const auto assignment = [&](std::size_t i) {
            return fmt::format("{}={} ", fields[i], model[name][i] = ++m_lastValue);
        };
        m_log += ':' + name;
        if (!model.contains(name))
            return editor.createVariant("panel", name, settings(assignment(0) + assignment(1) + assignment(2)));
        if (number == 0 || m_random() % 4 > 0)
            return editor.set(name, settings(assignment(m_random() % fields.size())));
        m_log += ":gone";
        model.erase(name);
        return editor.remove({&name, 1});
    }

    void edit()
    {
        m_undo.push_back(m_window);
        expect(m_user->edit([&](RecipeEditor& it) { return changeAtRandom(it, m_window); }), "Refused");
    }

    void undo()
    {
        m_user->press(QKeySequence::Undo);
        if (!m_undo.empty()) {
            m_window = m_undo.back();
            m_undo.pop_back();
        }
    }

    void teammateEdits()
    {
        const Project project = openProject(m_opened);
        RecipeEditor editor(project);
        must(changeAtRandom(editor, m_disk));
        if (m_setup == Setup::archive)
            must(bakeTo(must(editor.finish()).archive(), m_opened));
        else
            m_scratch.write(fileName(m_opened), formatRecipe(editor.recipe()));
        m_isDiskNewer = true;
    }

    void changeShader()
    {
        m_scratch.write(
            "fill.hlsl",
            fmt::format("RWBuffer<uint> it; [numthreads(1, 1, 1)] void main() {{ it[0] = {}; }}", m_random() % 3));
    }

    /// For an action that has to merge first. The driver fails on a question that is not expected, or never comes.
    void withMerge(const std::function<void()>& action)
    {
        const bool oursWin = m_random() % 2;
        const Merged merged = merge(m_base, m_window, m_disk, oursWin);
        if (merged.hasConflict)
            m_user->answer(oursWin ? "keepMine" : "takeTheirs");
        m_conflicts += merged.hasConflict;
        action();
        m_window = merged.model;
        m_base = m_disk;
        if (std::exchange(m_isDiskNewer, false))
            m_undo.assign(document().undoStack().count(), m_disk);
    }

    void reload()
    {
        withMerge([&] { m_user->press(QKeySequence::Refresh); });
    }

    void save()
    {
        if (m_setup == Setup::archive)
            return;
        withMerge([&] { m_user->press(QKeySequence::Save); });
        m_base = m_disk = m_window;
    }

    void rebake()
    {
        if (m_setup == Setup::archive && m_isDiskNewer)
            m_user->answer("reloadThenRebake");
        withMerge([&] { m_user->press(QKeySequence("Ctrl+B")); });
        expect(!document().needsRebake() && modelOf(openFile(m_output)) == m_window, "The bake is wrong");
        m_base = m_disk = m_window;
        const Path recipe = m_scratch.write("shown.pso.json", formatRecipe(document().recipe()));
        expect(cli({"bake", recipe, "-o", m_scratch / "cli.psoa"}).exitCode == 0 &&
                   contentOf(m_scratch / "cli.psoa") == contentOf(m_output),
               "The command line bakes something else");
    }

    /// An output may go at any time, as in a clean build. So quitting asks about all that is not in the opened file.
    void quitCleanAndReopen()
    {
        withMerge([&] { m_user->press(QKeySequence::Refresh); });
        if (const bool saves = m_random() % 2 && m_setup != Setup::archive; document().hasEditsInNoFile()) {
            m_user->answer(saves ? "saveRecipe" : "discardEdits");
            m_disk = saves ? m_window : m_disk;
        } else {
            expect(m_window == m_disk, "Quitting would not ask about the edits");
        }
        m_pause.reset();
        expect(m_user->window().close(), "The window did not close");
        m_user.reset();
        if (m_setup == Setup::recipe)
            fs::remove(m_output);
        m_user.emplace().open(m_opened);
        m_pause = document().pauseWatching();
        m_window = m_base = m_disk;
        m_undo.clear();
    }

    void crashAndRestore()
    {
        const bool hasEdits = document().hasEditsInNoFile();
        expect(hasEdits || m_window == m_base, "Edits are not protected");
        Q_EMIT document().recoveryCopyWanted();
        const Path folder = ui::Autosave::folder();
        const Scratch leftBehind;
        fs::create_directories(folder);
        for (const Path& file : must(listFolder(folder))) {
            if (extensionOf(file) != ".lock")
                leftBehind.copy(file);
        }
        expect(fs::is_empty(leftBehind.folder()) != hasEdits, "The recovery copy does not match the edits");
        m_user.reset();
        for (const Path& file : must(listFolder(leftBehind.folder())))
            must(replaceOwnFile(folder / file.filename(), contentOf(file)));
        m_user.emplace();
        m_isDiskNewer = true;
        m_window = hasEdits ? m_window : m_base;
        withMerge([&] {
            if (hasEdits)
                WindowDriver::clickButton(m_user->window(), "offer");
            else
                m_user->open(m_opened);
            m_user->waitUntilIdle();
        });
        m_pause = document().pauseWatching();
    }

    const Setup m_setup;
    std::mt19937 m_random;
    const Scratch m_scratch;
    const Path m_opened = m_scratch / (m_setup == Setup::archive ? "small.psoa" : "game.pso.json");
    const Path m_output = m_scratch / (m_setup == Setup::recipe ? "game.psoa" : "small.psoa");
    std::optional<WindowDriver> m_user;
    std::shared_ptr<const void> m_pause;
    Model m_window;
    Model m_disk;
    Model m_base; // The disk as the window last read or wrote it.
    std::vector<Model> m_undo;
    bool m_isDiskNewer = false;
    int m_lastValue = 0;
    int m_conflicts = 0;
    std::string m_log;
};

} // namespace

class RandomWorkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noEditOfEitherSideIsLostUnasked_data()
    {
        QTest::addColumn<int>("setup");
        QTest::newRow("recipe") << int(Setup::recipe);
        QTest::newRow("recipe over its import") << int(Setup::recipeOverItsImport);
        QTest::newRow("archive") << int(Setup::archive);
    }

    void noEditOfEitherSideIsLostUnasked()
    {
        QFETCH(const int, setup);
        const int seeds = std::max(3, qEnvironmentVariableIntValue("KILN_TEST_SEEDS"));
        int conflicts = 0;
        for (int seed = 1; seed <= seeds; ++seed) {
            Workday day(static_cast<Setup>(setup), seed);
            for (int step = 0; step < 60 && !QTest::currentTestFailed(); ++step)
                QVERIFY_THROWS_NO_EXCEPTION(day.step());
            conflicts += day.conflicts();
        }
        QVERIFY(conflicts > 0);
    }
};

KILN_TEST(RandomWorkTest)
#include "random_work_test.moc"
