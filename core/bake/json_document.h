#pragma once

#include "model/finding.h"

#include <nlohmann/json.hpp>

namespace psokiln {

/// A value of a JSON document that people edit, which knows where it is and so can say where a mistake is.
/// Its accessors throw Mistake.
class JsonNode {
public:
    using Json = nlohmann::ordered_json;

    struct Mistake {
        std::string place; ///< As "pipelines[3].state". Empty for the document as a whole.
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

    bool isText() const { return m_json->is_string(); }
    std::string text() const;
    std::string scalarText() const; ///< Text, a number or a boolean, as it would be typed.
    std::uint32_t number(std::uint32_t maximum) const;
    std::vector<JsonNode> items() const;
    std::vector<std::pair<std::string, JsonNode>> members() const;

    /// Refuses any other member, with the nearest of these.
    const JsonNode& allowOnly(const std::vector<std::string>& names) const;

    std::optional<JsonNode> find(const std::string& member) const; ///< Null counts as absent.
    JsonNode at(const std::string& member) const;
    std::string textOr(const std::string& member) const; ///< Empty if absent.

private:
    void expect(bool holds, std::string_view what) const;

    const Json* m_json;
    std::string m_place;
};

inline constexpr int maxRecipeDepth = 16;

/// Throws Mistake on bad syntax, on a member given twice, and on deep nesting.
JsonNode::Json parseJsonDocument(std::string_view text);

/// The line on which a place starts, counting from 1. 0 if there is no such place.
std::size_t lineOfPlace(std::string_view text, std::string_view place);

} // namespace psokiln
