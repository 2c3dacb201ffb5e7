#include "query/query_words.h"

#include "pso/text.h"

#include <utility>

namespace psokiln {

bool QueryWord::holds(double difference) const
{
    if (relation == "!=")
        return difference != 0;
    return difference == 0 ? relation.ends_with('=') : relation.starts_with(difference < 0 ? '<' : '>');
}

std::string QueryWord::spelled() const
{
    if (value.find_first_of(" \t\"'=<>") == std::string::npos)
        return path + relation + value;
    const char quote = value.find('"') == std::string::npos ? '"' : '\'';
    return path + relation + quote + value + quote;
}

Result<std::vector<QueryWord>> splitWords(std::string_view text)
{
    std::vector<QueryWord> words(1);
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        QueryWord& word = words.back();
        const bool isRelation = c == '=' || c == '<' || c == '>' || text.substr(i, 2) == "!=";
        if (quote ? c == quote : c == '"' || (c == '\'' && word.value.empty())) {
            quote = quote ? '\0' : c;
        } else if (!quote && (c == ' ' || c == '\t')) {
            // Spaces around an operator do not end the word.
            const std::string_view rest = pso::trimmed(text.substr(i));
            const bool beforeRelation =
                word.relation.empty() && (rest.find_first_of("=<>") == 0 || rest.starts_with("!="));
            if (!word.value.empty() && !beforeRelation)
                words.emplace_back();
        } else if (!quote && isRelation && (word.relation.empty() || word.value.empty())) {
            if (word.relation.empty())
                word.path = std::exchange(word.value, {});
            word.relation += c;
        } else {
            word.value += c;
        }
    }
    if (quote)
        return fail(Code::invalidRequest, "A quote is not closed.");
    return words;
}

} // namespace psokiln
