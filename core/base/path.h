#pragma once

#include <filesystem>
#include <string>

class QString;

namespace psokiln {

using Path = std::filesystem::path;

/// All text in the core is UTF-8, paths included.
Path toPath(std::string_view utf8);
std::string toUtf8(const Path& path);
Path pathOf(const QString& text);
QString pathText(const Path& path);
std::string fileName(const Path& path);
/// Gives the extension in lower case, with its dot.
std::string extensionOf(const Path& path);

// These go through Qt, since MinGW's standard library knows neither network shares nor long paths.

/// `path` as seen from `folder`, without "." and "..".
Path resolvedPath(const Path& folder, const Path& path);
Path absolutePath(const Path& path);
/// Stays absolute if it is on another drive.
Path relativePath(const Path& folder, const Path& path);
/// The same for every spelling of a path: absolute and, on Windows, in lower case.
std::string pathKey(const Path& path);

bool isFolder(const Path& path);
/// Links count too.
bool isSameFile(const Path& a, const Path& b);

} // namespace psokiln
