#pragma once

#include "live/link/messages.h"
#include "live/link/socket.h"

namespace psokiln::live {

/// Each end starts with these bytes, which hold the link's version.
Blob greeting();
/// A message as it is sent: its length, and then its bytes.
Blob framed(Bytes message);

/// Finds the messages in the bytes that arrive.
class Inbox {
public:
    static constexpr std::uint32_t largestMessage = 256U << 20;

    void add(Bytes arrived) { pso::ByteWriter(m_bytes).bytes(arrived); }
    bool isEmpty() const { return m_bytes.empty(); }

    /// Nothing until a whole one is there. After an error, nothing more can be read.
    template <typename Message> pso::Result<std::optional<Message>> take()
    {
        KILN_TRY(const std::optional<Blob> bytes, takeBytes());
        std::optional<Message> message = bytes ? fromBytes<Message>(*bytes) : std::nullopt;
        if (bytes && !message)
            return pso::fail(pso::ErrorCode::invalidArgument, "It sent a malformed message.");
        return message;
    }

private:
    pso::Result<std::optional<Blob>> takeBytes();

    Blob m_bytes;
    bool m_isGreeted = false;
};

/// Messages over a socket. It never waits, so its owner calls exchange() now and then.
class Channel {
public:
    explicit Channel(Socket socket) : m_socket(std::move(socket)) {}

    /// Only while it is idle, so that no more than one message ever waits for a stalled reader.
    void send(const auto& message) { m_outgoing = framed(toBytes(message)); }
    bool isIdle() const { return m_outgoing.empty(); }
    /// Moves what it can each way. False if that was nothing.
    bool exchange();
    /// False once the other end has gone. The inbox still has what came before.
    bool isOpen() const { return m_isOpen; }

    Inbox inbox;

private:
    Socket m_socket;
    Blob m_outgoing = greeting();
    std::size_t m_sent = 0;
    Blob m_buffer = Blob(256U << 10);
    bool m_isOpen = true;
};

} // namespace psokiln::live
