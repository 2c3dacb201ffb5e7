#pragma once

#include <QString>

namespace psokiln {

/// "g_mWorldViewProj2" gives "g m world view proj 2".
QString wordsOfName(const std::string& name);
/// True if the regular expression, which must be a literal, matches somewhere in the words.
bool says(const QString& words, const char* pattern);

} // namespace psokiln
