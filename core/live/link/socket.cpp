#include "live/link/socket.h"

#include <system_error>

#ifdef _WIN32
#include <windows.h>
// It needs the header above.
#include <sddl.h>
#else
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#endif

namespace psokiln::live {
namespace {

tl::unexpected<pso::Error> cannotListen(bool isTaken, int error)
{
    return pso::fail(pso::ErrorCode::invalidArgument,
                     isTaken ? "Another recording is already waiting for a launcher's program."
                             : "The recorder cannot listen: " + std::system_category().message(error));
}

} // namespace

#ifdef _WIN32

namespace {

constexpr DWORD pipeSize = 1U << 20;

HANDLE asHandle(std::intptr_t handle)
{
    return reinterpret_cast<HANDLE>(handle);
}

std::intptr_t createPipe(const std::string& address, DWORD flags)
{
    SECURITY_ATTRIBUTES onlyOwner{sizeof(onlyOwner)};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorA("D:P(A;;GA;;;OW)", SDDL_REVISION_1,
                                                              &onlyOwner.lpSecurityDescriptor, nullptr))
        return -1;
    const std::unique_ptr<void, decltype(&LocalFree)> descriptor(onlyOwner.lpSecurityDescriptor, LocalFree);
    return reinterpret_cast<std::intptr_t>(
        CreateNamedPipeA(address.c_str(), PIPE_ACCESS_DUPLEX | flags, PIPE_NOWAIT | PIPE_REJECT_REMOTE_CLIENTS,
                         PIPE_UNLIMITED_INSTANCES, pipeSize, pipeSize, 0, &onlyOwner));
}

} // namespace

Socket::Socket(std::intptr_t handle) : m_handle(handle) {}

Socket::~Socket()
{
    if (m_handle != none)
        CloseHandle(asHandle(m_handle));
}

std::optional<Socket> Socket::connect(const std::string& address)
{
    constexpr DWORD patienceMs = 1000; // A pipe takes one program, and the listener then makes the next.
    if (!address.starts_with(R"(\\.\pipe\)") || !WaitNamedPipeA(address.c_str(), patienceMs))
        return std::nullopt;
    Socket socket(reinterpret_cast<std::intptr_t>(CreateFileA(address.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                                              OPEN_EXISTING, SECURITY_SQOS_PRESENT, nullptr)));
    DWORD mode = PIPE_NOWAIT;
    if (socket.m_handle == none || !SetNamedPipeHandleState(asHandle(socket.m_handle), &mode, nullptr, nullptr))
        return std::nullopt;
    return socket;
}

std::optional<std::size_t> Socket::read(std::span<std::uint8_t> buffer) const
{
    DWORD count = 0;
    const bool isOpen =
        ReadFile(asHandle(m_handle), buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr) ||
        GetLastError() == ERROR_NO_DATA;
    return isOpen ? std::optional<std::size_t>(count) : std::nullopt;
}

std::optional<std::size_t> Socket::write(pso::Bytes bytes) const
{
    DWORD count = 0; // A pipe may take nothing of more than it has room for.
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), pipeSize / 16));
    return WriteFile(asHandle(m_handle), bytes.data(), size, &count, nullptr) ? std::optional<std::size_t>(count)
                                                                              : std::nullopt;
}

pso::Result<std::unique_ptr<Listener>> Listener::open(const std::string& address)
{
    Socket pipe(createPipe(address, FILE_FLAG_FIRST_PIPE_INSTANCE));
    if (const DWORD error = GetLastError(); pipe.m_handle == Socket::none)
        return cannotListen(error == ERROR_ACCESS_DENIED, static_cast<int>(error));
    return std::unique_ptr<Listener>(new Listener(std::move(pipe), address));
}

Listener::~Listener() = default;

std::optional<Socket> Listener::accept()
{
    if (ConnectNamedPipe(asHandle(m_socket.m_handle), nullptr) ||
        (GetLastError() != ERROR_PIPE_CONNECTED && GetLastError() != ERROR_NO_DATA))
        return std::nullopt;
    return Socket(std::exchange(m_socket.m_handle, createPipe(m_address, 0)));
}

#else

namespace {

constexpr int socketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

/// Calls connect() or bind().
bool attach(std::intptr_t handle, const std::string& path, decltype(&connect) call)
{
    sockaddr_un address{AF_UNIX};
    errno = ENAMETOOLONG;
    return path.copy(address.sun_path, sizeof(address.sun_path) - 1) == path.size() &&
           call(static_cast<int>(handle), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

std::optional<std::size_t> bytesMoved(ssize_t count)
{
    if (count > 0)
        return count;
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<std::size_t>(0) : std::nullopt;
}

} // namespace

Socket::Socket(std::intptr_t handle) : m_handle(handle), m_process(getpid()) {}

Socket::~Socket()
{
    if (m_handle != none)
        close(static_cast<int>(m_handle));
}

std::optional<Socket> Socket::connect(const std::string& address)
{
    Socket made(socket(AF_UNIX, SOCK_STREAM | socketFlags, 0));
    return attach(made.m_handle, address, ::connect) ? std::optional(std::move(made)) : std::nullopt;
}

std::optional<std::size_t> Socket::read(std::span<std::uint8_t> buffer) const
{
    return bytesMoved(m_process == getpid() ? recv(static_cast<int>(m_handle), buffer.data(), buffer.size(), 0) : 0);
}

std::optional<std::size_t> Socket::write(pso::Bytes bytes) const
{
    return bytesMoved(m_process == getpid() ? send(static_cast<int>(m_handle), bytes.data(), bytes.size(), MSG_NOSIGNAL)
                                            : 0);
}

pso::Result<std::unique_ptr<Listener>> Listener::open(const std::string& address)
{
    if (Socket::connect(address))
        return cannotListen(true, 0);
    unlink(address.c_str()); // A recorder that was killed leaves it behind.
    Socket made(socket(AF_UNIX, SOCK_STREAM | socketFlags, 0));
    if (!attach(made.m_handle, address, bind) || chmod(address.c_str(), S_IRUSR | S_IWUSR) != 0 ||
        listen(static_cast<int>(made.m_handle), SOMAXCONN) != 0)
        return cannotListen(false, errno);
    return std::unique_ptr<Listener>(new Listener(std::move(made), address));
}

Listener::~Listener()
{
    unlink(m_address.c_str());
}

std::optional<Socket> Listener::accept() // NOLINT(readability-make-member-function-const): on Windows it changes
{
    const int accepted = accept4(static_cast<int>(m_socket.m_handle), nullptr, nullptr, socketFlags);
    return accepted < 0 ? std::nullopt : std::optional(Socket(accepted));
}

#endif

} // namespace psokiln::live
