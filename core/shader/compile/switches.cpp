#include "shader/compile/switches.h"

#include "base/lists.h"

#include <QRegularExpression>

#include <set>

namespace psokiln {
namespace {

using namespace Qt::StringLiterals;

auto linesMatching(const QString& pattern, const QString& code)
{
    return QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(code);
}

struct Tested {
    QString name;
    std::set<int> numbers;
};

/// The names in the conditions, each with numbers on both sides of every comparison.
std::vector<Tested> testedIn(const QString& code)
{
    static const QRegularExpression term(uR"(\b([A-Za-z_]\w*)\b(?! ?\()(?: ?([=!<>]=|[<>]) ?(\d{1,6})\b)?)"_s);
    std::vector<Tested> tested;
    QHash<QString, std::size_t> places;
    for (const QRegularExpressionMatch& line : linesMatching(uR"(^# ?(?:ifn?def|if|elif)\b(.*)$)"_s, code)) {
        for (const QRegularExpressionMatch& match : term.globalMatch(line.captured(1))) {
            if (!places.contains(match.captured(1))) {
                places.insert(match.captured(1), tested.size());
                tested.push_back({match.captured(1)});
            }
            const int number = match.captured(3).toInt();
            const QString relation = match.captured(2);
            if (!relation.isEmpty())
                tested[places[match.captured(1)]].numbers.insert(
                    {number, relation == u">" || relation == u"<=" || number == 0 ? number + 1 : number - 1});
        }
    }
    return tested;
}

} // namespace

std::vector<Switch> switchesIn(const std::string& code)
{
    static const QRegularExpression builtIn(uR"(^(__|GL_|(defined|true|false|VULKAN)$))"_s);
    const QString text = QString::fromStdString(code);
    // "#ifndef N", "#define N 2" and "#endif" give a default. Whatever else the source defines is not a choice.
    QHash<QString, QString> defaults;
    QHash<QString, int> definitions;
    for (const QRegularExpressionMatch& match : linesMatching(uR"(^# ?define (\w+))"_s, text))
        ++definitions[match.captured(1)];
    for (const QRegularExpressionMatch& match :
         linesMatching(uR"(^# ?(?:ifndef |if ! ?defined[ (]+)(\w+)[ )]*\n# ?define \1 (\d{1,6})\n# ?endif)"_s, text)) {
        defaults.insert(match.captured(1), match.captured(2));
        --definitions[match.captured(1)];
    }

    std::vector<Switch> switches;
    for (auto& [name, numbers] : testedIn(text)) {
        if (definitions.value(name) > 0 || name.contains(builtIn))
            continue;
        const int usual = defaults.value(name).toInt();
        if (usual != 0 && numbers.empty())
            numbers.insert(usual - 1);
        if (defaults.contains(name) && !numbers.empty())
            numbers.insert(usual);
        std::vector<std::string> values = mapped(numbers, [](int it) { return std::to_string(it); });
        // The first value is the one that a material starts with.
        std::ranges::stable_partition(values, [usual](const std::string& it) { return it == std::to_string(usual); });
        switches.push_back(
            {name.toStdString(), values == std::vector<std::string>{"0", "1"} ? decltype(values)() : values});
    }
    return switches;
}

} // namespace psokiln
