#include "device/source_hints.h"

#include "base/decoded_text.h"
#include "base/files.h"

#include <QRegularExpression>

namespace psokiln {

Material hintsIn(std::span<const Path> sources)
{
    static const QRegularExpression comment(R"(//[^\r\n]*|/\*[\s\S]*?\*/)");
    static const QRegularExpression declared(
        R"(\b(?:float|half|u?int|bool)[1-4]?\s+(\w+)\s*(?::[^=;\n]*)?=\s*(?:[a-z]+[1-4]?\s*\(|\{)?([-\d.,\sef]+|true|false)[)}]?\s*;)");
    static const QRegularExpression reversed(
        R"([(,=]\s*-\s*(?:normalize\s*\(\s*)?((?:\w+\.)?\w*(?:light|sun)\w*dir\w*))",
        QRegularExpression::CaseInsensitiveOption);
    Material hints;
    for (const Path& source : sources) {
        const SharedBytes bytes = readFile(source).value_or(SharedBytes());
        const QString text = decodeText(bytes.view()).text.remove(comment);
        for (const QRegularExpressionMatch& match : reversed.globalMatch(text))
            assign(hints, {ParameterKind::constant, match.captured(1).toStdString(), "light_rays"});
        for (const QRegularExpressionMatch& match : declared.globalMatch(text)) {
            const QString value = match.captured(2) == "false" ? "0" : match.captured(2).remove('f');
            const auto hint =
                MaterialSetting::parse(ParameterKind::constant, (match.captured(1) + '=' + value).toStdString());
            if (hint && !hint->numbers.empty())
                assign(hints, *hint);
        }
    }
    return hints;
}

} // namespace psokiln
