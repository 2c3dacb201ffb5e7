#include "support/test_main.h"
#include "support/unreal_files.h"
#include "window_driver.h"

#include <QMessageBox>
#include <QPushButton>

using namespace psokiln;
using namespace psokiln::test;

class PageReportsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*"); }

    void everyPageSavesWhatItShows()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(testData("v1/mistakes.pso.json"));
        user.select("panel/two-sided");
        const auto savedBy = [&](const std::string& name, const std::function<void()>& save) {
            user.pickFile(scratch / name);
            save();
            user.waitForPanes();
            return QByteArrayView(contentOf(scratch / name)).toByteArray();
        };
        const auto fromMenu = [&] { user.chooseMenu({"saveReport"}); };
        const std::pair<PageId, const char*> pages[] = {{PageId::overview, "8 pipelines"},
                                                        {PageId::causes, "Cull"},
                                                        {PageId::sharing, "flat.ps.spv"},
                                                        {PageId::integrity, "Nothing is wrong"},
                                                        {PageId::variant, "raster.cull: back -&gt; none"},

                                                        {PageId::shader, "OpEntryPoint"}};
        for (const auto& [page, expected] : pages) {
            user.showPage(page);
            user.waitForPanes();
            QVERIFY2(savedBy(std::to_string(static_cast<int>(page)) + ".html", fromMenu).contains(expected), expected);
        }
        user.select("panel");
        user.showPage(PageId::variant);
        QVERIFY(savedBy("picture.html", fromMenu).contains("data:image/png"));

        user.chooseMenu({"problemsDock"});
        QCOMPARE(savedBy("problems.csv", [&] { WindowDriver::clickButton(user.window(), "saveProblems"); }),
                 cli({"lint", testData("v1/mistakes.pso.json"), "--csv"}).output);

        user.pickFile(testData("v1/small.psoa"));
        user.chooseMenu({"compareArchive"});
        user.waitForPanes();
        QCOMPARE(savedBy("builds.json", fromMenu),
                 cli({"diff", testData("v1/small.psoa"), testData("v1/mistakes.pso.json"), "--json"}).output);
    }

    void aReportNeverReplacesTheLogThatItIsAbout()
    {
        const Scratch scratch;
        const UnrealGame game;
        const std::string text = "LogRHI: Display: Encountered a new graphics PSO: " + game.moss;
        const Path log = scratch.write("log.txt", text);
        WindowDriver user;
        user.open(game.writeInto(scratch));
        user.open(log);
        user.waitForPanes();
        user.pickFile(log);
        user.onDialog([](QWidget& replace) { static_cast<QMessageBox&>(replace).button(QMessageBox::Yes)->click(); });
        user.chooseMenu({"saveReport"});
        user.waitForPanes();
        QVERIFY2(user.message().contains("is an input"), qPrintable(user.message()));
        QCOMPARE(pso::asText(contentOf(log)), text);
    }
};

KILN_TEST(PageReportsTest)
#include "page_reports_test.moc"
