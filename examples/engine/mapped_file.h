#pragma once

#include <cstdint>
#include <span>

/// Maps a file for the rest of the program's life. Empty if it cannot. An engine has its own way to do this.
std::span<const std::uint8_t> mapFile(const char* path);
