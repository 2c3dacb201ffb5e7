#pragma once

#include "ui/pages/actions.h"

#include <QWidget>

class QTabBar;

namespace psokiln::ui {

class ArchiveComparison;
class MissesPage;

/// This document against another build, a recording, an engine's log, or its budgets.
class BuildsPage : public QWidget {
    Q_OBJECT

public:
    enum class Part : std::uint8_t { changes, patchSize, shaderCost, cacheMisses, loggedMisses, budgets };

    BuildsPage(Document& document, const Actions& actions);

    void showPart(Part part);
    ArchiveComparison& builds() { return *m_builds; }
    MissesPage& misses() { return *m_misses; }

private:
    QTabBar* m_parts;
    ArchiveComparison* m_builds;
    MissesPage* m_misses;
};

} // namespace psokiln::ui
