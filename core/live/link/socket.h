#pragma once

#include <psokiln/pso/bytes.h>
#include <psokiln/pso/error.h>

#include <utility>

/// A stream between two processes of one user, on one machine: a Unix socket, or on Windows a named pipe. The layer can
/// have no Qt, and so no QLocalSocket. Nothing here waits for the other end.
namespace psokiln::live {

class Socket {
public:
    /// Nothing if nobody listens there.
    static std::optional<Socket> connect(const std::string& address);

    Socket(Socket&& other) noexcept : m_handle(std::exchange(other.m_handle, none)), m_process(other.m_process) {}
    ~Socket();

    /// Each gives the number of bytes that it moved, which may be 0, or nothing once the other end has gone.
    std::optional<std::size_t> read(std::span<std::uint8_t> buffer) const;
    std::optional<std::size_t> write(pso::Bytes bytes) const;

private:
    friend class Listener;
    static constexpr std::intptr_t none = -1;

    explicit Socket(std::intptr_t handle);

    std::intptr_t m_handle;
    int m_process = 0; // A forked child has the socket too, and must leave it alone.
};

class Listener {
public:
    /// The address is a path in a folder of the user's alone, or the name of a pipe.
    static pso::Result<std::unique_ptr<Listener>> open(const std::string& address);

    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    /// Nothing if nobody is waiting.
    std::optional<Socket> accept();

private:
    Listener(Socket socket, std::string address) : m_socket(std::move(socket)), m_address(std::move(address)) {}

    Socket m_socket;
    std::string m_address;
};

} // namespace psokiln::live
