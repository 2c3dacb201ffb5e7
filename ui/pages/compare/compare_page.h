#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QTabBar;

namespace psokiln::ui {

class BuildsPage;
class MissesPage;

/// Every comparison: of pipelines, with another build or a capture, and with an engine's log.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    enum class Part : std::uint8_t { pipelines, changes, patchSize, cacheMisses, loggedMisses };

    explicit ComparePage(Document& document);

    void showPart(Part part);
    BuildsPage& builds() { return *m_builds; }
    MissesPage& misses() { return *m_misses; }

private:
    QTabBar* m_parts;
    BuildsPage* m_builds;
    MissesPage* m_misses;
};

} // namespace psokiln::ui
