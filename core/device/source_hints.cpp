#include "device/source_hints.h"

#include "base/decoded_text.h"
#include "base/files.h"
#include "base/per_thread.h"

#include <QRegularExpression>

namespace psokiln {
namespace {

/// Each pattern is compiled once, since this runs for every pipeline that is drawn.
QRegularExpressionMatchIterator matchesOf(const QString& pattern, const QString& text)
{
    auto& compiled = perThread<std::map<QString, QRegularExpression>>();
    return compiled.try_emplace(pattern, pattern, QRegularExpression::CaseInsensitiveOption)
        .first->second.globalMatch(text);
}

void addConstants(Material& hints, const QString& text)
{
    static const QRegularExpression declared(
        R"(\b(?:float|half|u?int|bool|[iub]?vec)[1-4]?\s+(\w+)\s*(?::[^=;\n]*)?=\s*(?:[a-z]+[1-4]?\s*\(|\{)?([-\d.,\sef]+|true|false)[)}]?\s*;)");
    for (const QRegularExpressionMatch& match :
         matchesOf(R"([(,=]\s*-\s*(?:normalize\s*\(\s*)?((?:\w+\.)?\w*(?:light|sun)\w*\.?dir\w*))", text))
        assign(hints, {ParameterKind::constant, match.captured(1).toStdString(), "light_rays"});
    for (const QRegularExpressionMatch& match : declared.globalMatch(text)) {
        const QString value = match.captured(2) == "false" ? "0" : match.captured(2).remove('f');
        const auto hint =
            MaterialSetting::parse(ParameterKind::constant, (match.captured(1) + '=' + value).toStdString());
        if (hint && !hint->numbers.empty())
            assign(hints, *hint);
    }
}

/// `state` has assignments such as AddressU = Clamp. Where it names no address mode, that is `usualMode`.
MaterialSetting declaredSampler(const QString& name, const QString& state, const std::string& usualMode)
{
    const auto valueOf = [&](const QString& member, const QString& values) {
        auto matches = matchesOf(R"(\b)" + member + R"(\s*=\s*\w*?()" + values + ')', state);
        return matches.hasNext() ? matches.next().captured(1).toLower().replace("wrap", "repeat").toStdString() : "";
    };
    const auto modeAlong = [&](const QString& axis) {
        const std::string mode = valueOf("address" + axis, "wrap|clamp|mirror|border");
        return mode.empty() ? usualMode : mode;
    };
    const std::string across = modeAlong("U");
    const std::string down = modeAlong("V");
    const bool magnifiesByPoint = !valueOf("filter", "mag_(?:mip_)?point").empty();
    return {ParameterKind::sampler,
            name.toStdString(),
            across == "repeat" && down == "clamp"   ? "repeat_u"
            : across == "clamp" && down == "repeat" ? "repeat_v"
                                                    : across,
            {},
            std::string(magnifiesByPoint ? pointOption : linearOption)};
}

void addSamplers(Material& hints, const QString& text)
{
    for (const QRegularExpressionMatch& match : matchesOf(R"(\bSamplerState\s+(\w+)[^;{,]*\{([^}]*)\})", text))
        assign(hints, declaredSampler(match.captured(1), match.captured(2), "clamp"));

    // A root signature knows a sampler only by its register and its space.
    const auto placeIn = [](const QString& declaration) {
        static const QRegularExpression place(R"(\bs(\d+)(?:[^)]*\bspace\s*=?\s*([1-9]\d*))?)");
        return place.match(declaration).capturedTexts().mid(1);
    };
    std::map<QStringList, QString> states;
    for (const QRegularExpressionMatch& match : matchesOf(R"(\bStaticSampler\s*\(([^)]*)\))", text))
        states[placeIn(match.captured(1))] = match.captured(1);
    for (const QRegularExpressionMatch& match :
         matchesOf(R"(\bSamplerState\s+(\w+)\s*:\s*register\s*\(([^)]*)\))", text)) {
        if (const auto state = states.find(placeIn(match.captured(2))); state != states.end())
            assign(hints, declaredSampler(match.captured(1), state->second, "repeat"));
    }
}

} // namespace

Material hintsIn(std::span<const Path> sources)
{
    static const QRegularExpression comment(R"(//[^\r\n]*|/\*[\s\S]*?\*/)");
    QString text;
    for (const Path& source : sources)
        text += decodeText(readFile(source).value_or(SharedBytes()).view()).text.remove(comment) + '\n';
    Material hints;
    addConstants(hints, text);
    addSamplers(hints, text);
    return hints;
}

} // namespace psokiln
