#include "device/name_words.h"

#include "base/per_thread.h"

#include <QRegularExpression>

#include <map>

namespace psokiln {

QString wordsOfName(const std::string& name)
{
    static const QRegularExpression gap(R"([^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]|[0-9]))");
    return QString::fromStdString(name).split(gap, Qt::SkipEmptyParts).join(' ').toLower();
}

bool says(const QString& words, const char* pattern)
{
    auto& compiled = perThread<std::map<std::string_view, QRegularExpression>>();
    return words.contains(compiled.try_emplace(pattern, QString(pattern)).first->second);
}

} // namespace psokiln
