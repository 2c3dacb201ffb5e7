#include "shader/compile/source_outline.h"

#include "base/lists.h"
#include "base/wording.h"
#include "pso/text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace psokiln {
namespace {

/// Stands for a backslash at the end of a line.
constexpr std::string_view continuation = "\x01";

std::unordered_set<std::string> wordsIn(std::string_view code)
{
    const auto isInWord = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
    std::unordered_set<std::string> words;
    for (const auto* start = code.begin(); (start = std::find_if(start, code.end(), isInWord)) != code.end();) {
        const auto* end = std::find_if_not(start, code.end(), isInWord);
        words.emplace(std::exchange(start, end), end);
    }
    return words;
}

/// The length of the quoted text that `rest` starts with. It ends with its line at the latest.
std::size_t lengthOfQuote(std::string_view rest, char closing)
{
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != closing && rest[length] != '\n')
        length += rest[length] == '\\' ? 2 : 1;
    return length + 1;
}

} // namespace

std::string codeOf(std::string_view text)
{
    const std::string spliced =
        pso::replaced(pso::replaced(pso::replaced(text, "\r\n", "\n"), "\r", "\n"), "\\\n", continuation);
    std::string code;
    const auto separate = [&code](char blank) {
        if (code.ends_with(' '))
            code.back() = blank;
        else if (!code.empty() && code.back() != '\n')
            code += blank;
    };
    std::size_t length = 0;
    for (std::string_view rest = spliced; !rest.empty(); rest.remove_prefix(std::min(length, rest.size()))) {
        length = 1;
        if (rest.starts_with("//")) {
            length = rest.find('\n');
            if (rest.substr(0, length).find(continuation) != std::string_view::npos)
                code += rest.substr(0, length); // Compilers disagree on whether the next line is a comment too.
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            length = end == std::string_view::npos ? end : end + 2;
            if (end == std::string_view::npos) // That is an error, which no cached result may hide.
                code += "/*";
            separate(' ');
        } else if (rest[0] == '"' || (rest[0] == '<' && (code.ends_with("include") || code.ends_with("include ")))) {
            length = lengthOfQuote(rest, rest[0] == '"' ? '"' : '>');
            code += rest.substr(0, length);
        } else if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n') {
            separate(rest[0] == '\n' ? '\n' : ' ');
        } else {
            code += rest[0];
        }
    }
    separate('\n');
    return code;
}

std::string_view nameOfDefine(std::string_view define)
{
    return define.substr(0, define.find_first_of("=("));
}

SourceOutline::SourceOutline(const SourceShader& shader)
{
    SourceFiles files;
    m_files.add(FileVersion::current(shader.file, FileKind::other));
    if (const std::string* text = files.read(shader.file).value_or(nullptr))
        add(absolutePath(shader.file), *text, shader.includeFolders, files);
    const std::vector<std::string>& options = shader.hlsl.dxcOptions;
    m_isComplete = m_isComplete && std::ranges::none_of(options, [](const std::string& it) {
                       return it.starts_with("-I") || it.starts_with("/I");
                   });
    m_words = wordsIn(m_code + pso::replaced(joined(options, " "), "-D", " "));
    m_pastesTokens = m_code.find("##") != std::string::npos;
}

/// Takes an include from every place where either compiler might find it. DXC looks beside each including file.
void SourceOutline::add(const Path& file, const std::string& text, std::vector<Path> folders, SourceFiles& files)
{
    constexpr std::size_t deepest = 100;
    static const QRegularExpression include(R"re(^# ?include ?(?:"([^"\n]*)"|<([^>\n]*)>)?)re",
                                            QRegularExpression::MultilineOption);
    if (!m_seen.insert(pathKey(pathOf(QFileInfo(file).canonicalFilePath()))).second)
        return;
    const std::string code = codeOf(text);
    m_code += code;
    folders.push_back(file.parent_path());
    folders.push_back(pathOf(QFileInfo(file.parent_path()).canonicalFilePath())); // Out of a link, ".." starts here.
    sortUnique(folders);
    for (const QRegularExpressionMatch& match : include.globalMatch(QString::fromStdString(code))) {
        const Path name = pathOf(QString(match.captured(1) + match.captured(2)).replace('\\', '/'));
        bool isKnown = match.hasCaptured(2); // One that is nowhere is for C++, as in a header that both languages use.
        for (const Path& folder : name.empty() || folders.size() > deepest ? std::vector<Path>() : folders) {
            const FileVersion version = FileVersion::current(resolvedPath(folder, name), FileKind::other);
            if (const std::string* included = files.read(version.path).value_or(nullptr)) {
                isKnown = true;
                m_files.add(version);
                add(version.path, *included, folders, files);
            }
        }
        m_isComplete = m_isComplete && isKnown;
    }
}

std::vector<std::string> SourceOutline::definesRead(std::vector<std::string> defines) const
{
    std::string values; // One define may stand for another.
    for (const std::string& define : defines)
        values.append(define, nameOfDefine(define).size()) += ' ';
    const std::unordered_set<std::string> inValues = wordsIn(values);
    const bool mayBePasted = m_pastesTokens || values.find("##") != std::string::npos;
    std::erase_if(defines, [&](const std::string& define) {
        // A name that is pasted together starts with a word of the sources.
        std::string start(nameOfDefine(define));
        while (!start.empty() && !m_words.contains(start) && !inValues.contains(start))
            start.resize(mayBePasted ? start.size() - 1 : 0);
        return m_isComplete && start.empty();
    });
    return defines;
}

} // namespace psokiln
