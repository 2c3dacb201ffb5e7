#include "live/link/channel.h"

#include <fmt/format.h>

namespace psokiln::live {
namespace {

constexpr std::string_view linkMagic = "KILNLIVE";

} // namespace

Blob greeting()
{
    Blob bytes(linkMagic.begin(), linkMagic.end());
    pso::ByteWriter(bytes).u32(linkVersion);
    return bytes;
}

Blob framed(Bytes message)
{
    Blob bytes;
    pso::ByteWriter(bytes).text(pso::asText(message));
    return bytes;
}

pso::Result<std::optional<Blob>> Inbox::takeBytes()
{
    using pso::ErrorCode;
    pso::ByteReader in(m_bytes);
    if (!m_isGreeted) {
        const Bytes magic = in.take(linkMagic.size());
        const std::uint32_t version = in.u32();
        if (!magic.empty() && pso::asText(magic) != linkMagic)
            return pso::fail(ErrorCode::invalidArgument, "It is no part of PSO Kiln.");
        if (in.ok() && version != linkVersion)
            return pso::fail(
                ErrorCode::newerVersion,
                fmt::format("It is from another release of PSO Kiln, whose link has version {}, and not {}.", version,
                            linkVersion));
    }
    const std::uint32_t size = in.u32();
    if (size > largestMessage)
        return pso::fail(ErrorCode::invalidArgument,
                         fmt::format("It sent a message of more than {} MiB.", largestMessage >> 20));
    const Bytes whole = in.take(size);
    if (!in.ok())
        return std::nullopt;
    Blob message(whole.begin(), whole.end());
    m_bytes.erase(m_bytes.begin(), m_bytes.end() - static_cast<std::ptrdiff_t>(in.remaining()));
    m_isGreeted = true;
    return message;
}

bool Channel::exchange()
{
    const std::size_t sent = isIdle() ? 0 : m_socket.write(Bytes(m_outgoing).subspan(m_sent)).value_or(0);
    m_sent += sent;
    if (m_sent == m_outgoing.size()) {
        m_outgoing = Blob();
        m_sent = 0;
    }
    const std::optional<std::size_t> received = m_socket.read(m_buffer);
    m_isOpen = received.has_value();
    inbox.add(Bytes(m_buffer).first(received.value_or(0)));
    return sent > 0 || received > 0U;
}

} // namespace psokiln::live
