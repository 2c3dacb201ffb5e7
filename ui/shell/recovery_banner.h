#pragma once

#include "ui/widgets/banner.h"
#include "workspace/recovery.h"

namespace psokiln::ui {

class MainWindow;

/// Offers, one after the other, the edits of windows that ended without closing.
class RecoveryBanner : public Banner {
public:
    explicit RecoveryBanner(MainWindow& window);

private:
    void offerNext();
    void restore();

    MainWindow& m_window;
    std::vector<std::unique_ptr<RecoveryCopy>> m_waiting;
};

} // namespace psokiln::ui
