#include "support/generator.h"
#include "support/test_main.h"
#include "ui/support/calculation.h"
#include "window_driver.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QTableView>

using namespace psokiln;
using namespace psokiln::test;

/// An archive so large that the panes work out what they show on other threads.
class LargeDocumentTest : public QObject {
    Q_OBJECT

    static constexpr int count = 24'000;
    static_assert(ui::areMany(count));

    Scratch m_scratch;
    Path m_path = m_scratch.write("large.psoa", encoded(generateArchive(count), ".psoa"));

    static QString textAt(const QAbstractItemView& view, int row, int column = 0)
    {
        return view.model()->index(row, column).data().toString();
    }

private Q_SLOTS:
    void theListAnswersOnlyTheLatestSearch()
    {
        WindowDriver user;
        user.open(m_path);
        const auto& list = user.find<QTableView>("Pipelines");
        user.waitForPanes();
        QCOMPARE(list.model()->rowCount(), count);
        user.type(user.find<QLineEdit>("Search"), "/material1234/"); // Each key starts a search.
        user.waitForPanes();
        QCOMPARE(user.text("Search result"), "4 of 24,000 pipelines; 1 selected but hidden");
        QCOMPARE(textAt(list, 0), "level34/material1234/pass0");
    }

    void anEditWhileAPageIsListingShowsTheEditedArchive()
    {
        WindowDriver user;
        user.open(m_path);
        user.waitForPanes();
        user.select("level0/material0/pass0");
        user.press(QKeySequence("Ctrl+3"));
        user.press(QKeySequence::New);
        user.press(QKeySequence("Ctrl+3"));
        user.waitForPanes();
        QCOMPARE(user.find<QTableView>("Users").model()->rowCount(), count + 1);
        user.press(QKeySequence("Ctrl+4"));
        user.press(QKeySequence::Undo);
        user.waitForPanes();
        QCOMPARE(user.find<QTableView>("Pipelines").model()->rowCount(), count);
        QCOMPARE(user.find<QTableView>("Pipeline CRCs").model()->rowCount(), count);
    }

    void aPickerFindsAPipelineByPartOfItsName()
    {
        WindowDriver user;
        user.open(m_path);
        user.waitForPanes();
        user.select("level0/material0/pass0");
        user.showPage(PageId::variant);
        auto& picker = user.find<QComboBox>("Compare from");
        user.type(picker, "MATERIAL5999/");
        user.waitForPanes();
        const auto* matches = qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget());
        QVERIFY(matches);
        QCOMPARE(matches->model()->rowCount(), 4);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QCOMPARE(picker.currentText(), "level49/material5999/pass0");
        QCOMPARE(user.find<QTreeView>("Comparison").model()->headerData(1, Qt::Horizontal), picker.currentText());
    }

    void closingWhileThePanesAreListingIsSafe()
    {
        WindowDriver user;
        user.open(m_path);
        for (const char* keys : {"Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+8", "Ctrl+7"})
            user.press(QKeySequence(keys));
        user.press(QKeySequence("Ctrl+W"));
        QTRY_VERIFY(!user.window().currentView());
    }
};

KILN_TEST(LargeDocumentTest)
#include "large_document_test.moc"
