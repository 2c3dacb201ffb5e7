#pragma once

#include "live/recorder.h"
#include "support/fixtures.h"

#include <QProcess>

namespace psokiln::test {

/// Chooses lavapipe with the validation layer, and gives this process an address of its own for launchers.
void prepareForGames(const Scratch& scratch);

/// The program in tests/game, started as a launcher would start it.
class Game {
public:
    struct Frame {
        QByteArray picture; ///< Its hash.
        int magentaPixels = 0;
        int validationMessages = 0;
    };

    /// With no address, it runs without the layer.
    explicit Game(const QString& words, const std::string& address = live::launcherAddress());
    ~Game();

    Frame draw(const char* line = "");
    /// Ends its input, and gives its exit code, or -1 if it crashed.
    int end(const char* lastLine = nullptr);
    void kill();

    /// What it draws by itself.
    static QByteArray pictureOf(const QString& words) { return Game(words, {}).draw().picture; }

private:
    QProcess m_process;
};

} // namespace psokiln::test
