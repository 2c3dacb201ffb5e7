#include "shader/compile/source_scan.h"

#include "pso/text.h"

#include <QCache>
#include <QRegularExpression>

#include <mutex>

namespace psokiln {
namespace {

/// Stands for a backslash at the end of a line.
constexpr std::string_view continuation = "\x01";

/// The length of the quoted text that `rest` starts with. It ends with its line at the latest.
std::size_t lengthOfQuote(std::string_view rest, char closing)
{
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != closing && rest[length] != '\n')
        length += rest[length] == '\\' ? 2 : 1;
    return length + 1;
}

SourceScan scanned(std::string code)
{
    static const QRegularExpression include(R"re(^# ?include ?(?:"([^"\n]*)"|<([^>\n]*)>)?)re",
                                            QRegularExpression::MultilineOption);
    SourceScan scan{.codeId = pso::contentId(pso::asBytes(code)),
                    .words = wordsIn(code),
                    .seesItsPlace = seesItsPlace(code),
                    .pastesTokens = code.find("##") != std::string::npos};
    for (const QRegularExpressionMatch& match : include.globalMatch(QString::fromStdString(code)))
        scan.includes.push_back(
            {match.captured(match.hasCaptured(2) ? 2 : 1).replace('\\', '/').toStdString(), match.hasCaptured(2)});
    scan.code = std::move(code);
    return scan;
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

bool seesItsPlace(const std::string& code)
{
    static const QRegularExpression place(R"(__LINE__|__FILE__|include ?["<]([/\\]|\w:))");
    return QString::fromStdString(code).contains(place);
}

std::shared_ptr<const SourceScan> SourceScan::of(const std::string& text)
{
    using Shared = std::shared_ptr<const SourceScan>;
    constexpr qsizetype mostBytes = 32 << 20;
    static std::mutex mutex;
    static QCache<std::uint64_t, Shared> recent(mostBytes);
    const auto key = static_cast<std::uint64_t>(pso::contentId(pso::asBytes(text)));
    const std::scoped_lock held(mutex);
    if (const Shared* known = recent[key])
        return *known;
    Shared scan = std::make_shared<SourceScan>(scanned(codeOf(text)));
    recent.insert(key, new Shared(scan), std::ssize(text));
    return scan;
}

} // namespace psokiln
