#include "mapped_file.h"

#ifdef _WIN32

#include <windows.h>

std::span<const std::uint8_t> mapFile(const char* path)
{
    HANDLE file = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
    LARGE_INTEGER size{};
    if (!GetFileSizeEx(file, &size))
        return {};
    HANDLE mapping = CreateFileMappingA(file, nullptr, PAGE_READONLY, 0, 0, nullptr);
    const void* start = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    CloseHandle(mapping);
    CloseHandle(file);
    return {static_cast<const std::uint8_t*>(start), start ? static_cast<std::size_t>(size.QuadPart) : 0};
}

#else

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

std::span<const std::uint8_t> mapFile(const char* path)
{
    const int file = open(path, O_RDONLY);
    if (file < 0)
        return {};
    const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
    const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return {static_cast<const std::uint8_t*>(start), start == MAP_FAILED ? 0 : size};
}

#endif
