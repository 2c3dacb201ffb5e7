#include "support/game.h"

namespace psokiln::test {

void prepareForGames(const Scratch& scratch)
{
    qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
    qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    qputenv("XDG_RUNTIME_DIR", toUtf8(scratch.folder()).c_str());
}

Game::Game(const QString& words, const std::string& address)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : address.empty() ? live::Variables() : live::variablesFor(address))
        environment.insert(name.c_str(), value.c_str());
    environment.insert("ASAN_OPTIONS", "detect_leaks=0"); // Lavapipe leaks a little for each device.
    m_process.setProcessEnvironment(environment);
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    m_process.start(pathText(program("test-game")), words.split(' ', Qt::SkipEmptyParts));
}

Game::~Game()
{
    end();
}

Game::Frame Game::draw(const char* line)
{
    m_process.write(QByteArray(line) + '\n');
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(60'000))
            throw std::runtime_error("The game has stopped drawing.");
    }
    const QList<QByteArray> words = m_process.readLine().trimmed().split(' ');
    return {words.value(0), words.value(1).toInt(), words.value(2).toInt()};
}

int Game::end(const char* lastLine)
{
    if (lastLine)
        m_process.write(QByteArray(lastLine) + '\n');
    m_process.closeWriteChannel();
    m_process.waitForFinished();
    return m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1;
}

void Game::kill()
{
    m_process.kill();
    m_process.waitForFinished();
}

} // namespace psokiln::test
