#pragma once

#include "compare/driver_caches.h"
#include "ui/pages/page.h"
#include "ui/support/tasks.h"

class QLabel;

namespace psokiln::ui {

class TableView;

/// Takes the Overview's place for another program's cache: whom it is for, and where it would be rejected.
class DriverCachePage : public Page {
public:
    explicit DriverCachePage(Document& document);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    void compare(const std::function<Result<CacheComparison>(const Archive&, Job&)>& comparison);

    QLabel* m_heading;
    TableView* m_facts;
    QLabel* m_verdict;
};

} // namespace psokiln::ui
