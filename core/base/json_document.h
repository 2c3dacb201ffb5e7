#pragma once

#include "base/decoded_text.h"
#include "base/files.h"

#include <nlohmann/json.hpp>

namespace psokiln {

/// A value of a JSON document that people edit, which knows where it is and so can say where a mistake is.
/// Its accessors throw Mistake.
class JsonNode {
public:
    using Json = nlohmann::ordered_json;

    struct Mistake {
        /// Where it is in the document, such as "pipelines[3].state". Empty for the document as a whole.
        std::string place;
        std::string message;
    };

    JsonNode(const Json& json, std::string place) : m_json(&json), m_place(std::move(place)) {}

    [[noreturn]] void refuse(std::string message) const { throw Mistake{m_place, std::move(message)}; }

    template <typename T> T require(Result<T> result) const
    {
        if (!result)
            refuse(std::move(result.error().message));
        if constexpr (!std::is_void_v<T>)
            return std::move(*result);
    }

    const Json& json() const { return *m_json; }
    bool isText() const { return m_json->is_string(); }
    std::string text() const;
    std::string scalarText() const; ///< Text, a number or a boolean, as it would be typed.
    std::uint32_t number(std::uint32_t maximum) const;
    std::int64_t integer() const;
    std::uint64_t key() const; ///< A whole number that needs all 64 bits.
    float real() const;
    bool flag() const;
    std::vector<JsonNode> items() const;
    std::vector<std::pair<std::string, JsonNode>> members() const;

    /// Refuses any other member, with the nearest of these.
    const JsonNode& allowOnly(const std::vector<std::string>& names) const;

    std::optional<JsonNode> find(const std::string& member) const; ///< Null counts as absent.
    JsonNode at(const std::string& member) const;
    JsonNode atPointer(const std::string& pointer) const; ///< Finds a node by a JSON pointer, such as "/state/rt/0".
    std::string textOr(const std::string& member) const;  ///< Empty if absent.

private:
    void expect(bool holds, std::string_view what) const;

    const Json* m_json;
    std::string m_place;
};

inline constexpr int maxDocumentDepth = 16;

/// Throws Mistake on bad syntax, on a member given twice, and on deep nesting.
JsonNode::Json parseJsonDocument(std::string_view text);

/// Equal for JSON that differs only in spacing and in the order of members. Any other text comes back as it is.
std::string canonicalJson(std::string text);

/// The line on which a place starts, counting from 1. 0 if there is no such place.
std::size_t lineOfPlace(std::string_view text, std::string_view place);

/// Decodes and parses a file for `read`. A Mistake becomes an error with the file, the line and the place.
template <typename Read>
auto readJsonFile(Bytes bytes, const Path& path, Code code, Read read) -> Result<decltype(read(JsonNode::Json()))>
{
    const DecodedText decoded = decodeText(bytes);
    if (!decoded.isExact) // A name with a character replaced would be saved and baked like that.
        return fail(code, toUtf8(path) + ": It is not UTF-8 text. Save it as UTF-8.");
    const std::string text = decoded.text.toStdString();
    try {
        return read(parseJsonDocument(text));
    } catch (const JsonNode::Mistake& mistake) {
        const std::string where =
            mistake.place.empty() ? "" : ':' + std::to_string(lineOfPlace(text, mistake.place)) + ": " + mistake.place;
        return fail(code, toUtf8(path) + where + ": " + mistake.message);
    }
}

} // namespace psokiln
