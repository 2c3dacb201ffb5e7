#include "shader/compile/entry_points.h"

#include <QHash>
#include <QRegularExpression>

namespace psokiln {

namespace {

using namespace Qt::StringLiterals;

bool matches(const QString& text, const QString& pattern)
{
    return text.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

/// What stands at the top level of a source, between one declaration and the next one's braces, and what those hold.
struct Definition {
    QString head;
    QString body;
};

std::vector<Definition> definitionsIn(QString text)
{
    text.remove(QRegularExpression(uR"(^\s*#.*$|"[^"\n]*")"_s, QRegularExpression::MultilineOption));
    std::vector<Definition> definitions;
    qsizetype start = 0;
    qsizetype opening = 0;
    for (qsizetype i = 0, depth = 0; i < text.size(); ++i) {
        if (text[i] == u'{' && depth++ == 0)
            opening = i;
        if (text[i] == u'}' && depth > 0 && --depth == 0)
            definitions.push_back(
                {text.sliced(start, opening - start).simplified(), text.sliced(opening, i - opening)});
        if (depth == 0 && (text[i] == u';' || text[i] == u'}'))
            start = i + 1;
    }
    return definitions;
}

class HlslScanner {
public:
    std::vector<pso::EntryPoint> scan(const QString& text)
    {
        static const QRegularExpression structure(uR"(\bstruct (\w+))"_s);
        static const QRegularExpression function(uR"(^(.*?)(\w+) (\w+) ?\((.*)\) ?(: ?\w+)?$)"_s);
        static const QRegularExpression attribute(uR"(\[\[.*?\]\]|\[.*?\])"_s);
        std::vector<pso::EntryPoint> found;
        for (const auto& [head, body] : definitionsIn(text)) {
            if (const auto named = structure.match(head); named.hasMatch()) {
                m_members[named.captured(1)] = expanded(body);
            } else if (const auto parts = function.match(QString(head).remove(attribute).simplified());
                       parts.hasMatch()) {
                if (const auto stage = stageOf(head, parts.captured(2) + parts.captured(5), parts.captured(4)))
                    found.push_back({*stage, parts.captured(3).toStdString()});
            }
        }
        return found;
    }

private:
    /// The distinct semantics of a declaration, and of the structs that it names.
    QString expanded(const QString& declaration) const
    {
        static const QRegularExpression word(uR"((?<!:)(:\s*)?\b(\w+)(?=(::)?))"_s);
        QStringList semantics;
        for (const QRegularExpressionMatch& match : word.globalMatch(declaration)) {
            if (match.hasCaptured(1) || match.captured(2) == "vk"_L1) // [[vk::location(0)]] does for a semantic.
                semantics.append(match.captured(2));
            else
                semantics.append(m_members.value(match.captured(2)).split(u' ', Qt::SkipEmptyParts));
        }
        semantics.removeDuplicates();
        return semantics.join(u' ');
    }

    std::optional<Stage> stageOf(const QString& head, const QString& result, const QString& parameters) const
    {
        if (matches(head, uR"(\[ ?numthreads)"_s))
            return matches(head, uR"(\[ ?outputtopology)"_s) ? Stage::ms : Stage::cs;
        for (const auto& [attribute, stage] :
             {std::pair("maxvertexcount", Stage::gs), {"patchconstantfunc", Stage::hs}, {"domain", Stage::ds}}) {
            if (matches(head, uR"(\[ ?)"_s + QLatin1String(attribute)))
                return stage;
        }
        QString outputs = expanded(result);
        QString inputs;
        for (const QString& parameter : parameters.split(u',', Qt::SkipEmptyParts)) {
            const QString semantics = expanded(parameter);
            if (semantics.isEmpty() && !matches(parameter, uR"(\buniform\b|^ ?void ?$)"_s))
                return std::nullopt; // Only a helper takes plain arguments.
            (matches(parameter, uR"(\b(in)?out\b)"_s) ? outputs : inputs) += u' ' + semantics;
        }
        if (matches(outputs, uR"(\bSV_(Target|Depth))"_s))
            return Stage::ps;
        if (matches(outputs, uR"(\bSV_Position)"_s))
            return Stage::vs;
        const bool onlyDiscards = result == "void"_L1 && outputs.isEmpty() && matches(inputs, uR"(\bSV_Position)"_s);
        return onlyDiscards ? std::optional(Stage::ps) : std::nullopt;
    }

    QHash<QString, QString> m_members; // The semantics in each struct.
};

/// Tells the stage from the name, as in rock.vert or rock.vert.glsl, or else from what only one stage has.
Stage stageOfGlsl(const Path& file, const QString& text)
{
    if (const auto stage = stageOfExtension(extensionOf(file) == ".glsl" ? file.stem() : file))
        return *stage;
    return text.contains("local_size_"_L1) ? Stage::cs : text.contains("gl_Position"_L1) ? Stage::vs : Stage::ps;
}

} // namespace

Result<std::vector<pso::EntryPoint>> findEntryPoints(const SourceShader& shader)
{
    if (isHlsl(shader.file)) {
        KILN_TRY(const std::string text, SourceCompiler().preprocess(shader));
        return HlslScanner().scan(QString::fromStdString(text));
    }
    KILN_TRY(const SharedBytes bytes, readFile(shader.file));
    if (isShaderSource(shader.file))
        return std::vector<pso::EntryPoint>{
            {stageOfGlsl(shader.file, QString::fromUtf8(QByteArrayView(bytes.view()))), "main"}};
    return inContext(orFail(pso::inspectBytecode(bytes.view()), Code::invalidRequest), fileName(shader.file))
        .map([](const pso::BytecodeInfo& info) { return info.entryPoints; });
}

} // namespace psokiln
