#include "base/json_document.h"

#include "base/wording.h"
#include "pso/text.h"

#include <set>
#include <sstream>

namespace psokiln {
namespace {

using Json = JsonNode::Json;

std::string memberPlace(const std::string& parent, const std::string& member)
{
    return parent.empty() ? member : parent + '.' + member;
}

/// Walks the text without building anything, and tells `visit` the place of each member and item.
class PlaceWalker : public nlohmann::json_sax<Json> {
public:
    PlaceWalker(std::size_t size, std::function<bool(const std::string& place)> visit)
        : m_size(size), m_visit(std::move(visit))
    {
    }

    bool null() override { return value(); }
    bool boolean(bool) override { return value(); }
    bool number_integer(number_integer_t) override { return value(); }
    bool number_unsigned(number_unsigned_t) override { return value(); }
    bool number_float(number_float_t, const string_t&) override { return value(); }
    bool string(string_t&) override { return value(); }
    bool binary(binary_t&) override { return value(); }
    bool start_object(std::size_t) override { return open(false); }
    bool start_array(std::size_t) override { return open(true); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override
    {
        constexpr std::size_t maxMembers = 1000; // Ordered objects find their members by searching.
        Level& level = m_levels.back();
        if (level.names.size() >= maxMembers)
            throw JsonNode::Mistake{level.place, fmt::format("An object may have at most {} members.", maxMembers)};
        m_place = memberPlace(level.place, name);
        if (!level.names.insert(name).second)
            throw JsonNode::Mistake{m_place, fmt::format("\"{}\" is given twice.", name)};
        return m_visit(m_place);
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception& error) override
    {
        if (position > m_size)
            throw JsonNode::Mistake{"", "It ends too soon: it is empty, was cut short, or lacks a closing bracket."};
        const std::string_view what = error.what();
        throw JsonNode::Mistake{"", fmt::format("This is not valid JSON, which allows no comments or trailing commas, "
                                                "and needs each backslash doubled: {}",
                                                what.substr(what.find("] ") + 2, 300))};
    }

private:
    struct Level {
        std::string place;
        bool isArray;
        std::size_t count = 0;
        std::set<std::string> names;
    };

    bool value()
    {
        if (m_levels.empty() || !m_levels.back().isArray)
            return true;
        m_place = fmt::format("{}[{}]", m_levels.back().place, m_levels.back().count++);
        return m_visit(m_place);
    }

    bool open(bool isArray)
    {
        if (m_levels.size() >= maxDocumentDepth)
            throw JsonNode::Mistake{"", fmt::format("It is nested more than {} deep.", maxDocumentDepth)};
        const bool goOn = value();
        m_levels.push_back({m_place, isArray});
        return goOn;
    }

    bool close()
    {
        m_levels.pop_back();
        return true;
    }

    std::size_t m_size;
    std::function<bool(const std::string&)> m_visit;
    std::vector<Level> m_levels;
    std::string m_place;
};

} // namespace

void JsonNode::expect(bool holds, std::string_view what) const
{
    if (!holds)
        refuse(fmt::format("This should be {}, but is {} {}.", what,
                           m_json->is_object() || m_json->is_array() ? "an" : "a", m_json->type_name()));
}

std::string JsonNode::text() const
{
    expect(isText(), "text in quotes");
    return m_json->get<std::string>();
}

std::string JsonNode::scalarText() const
{
    expect(m_json->is_primitive() && !m_json->is_null(), "a single value");
    return isText() ? text() : m_json->dump();
}

std::uint32_t JsonNode::number(std::uint32_t maximum) const
{
    expect(m_json->is_number(), "a number");
    const auto value = m_json->get<double>();
    if (value < 0 || value > maximum || value != std::floor(value))
        refuse(fmt::format("This should be a whole number from 0 to {}.", maximum));
    return static_cast<std::uint32_t>(value);
}

std::int64_t JsonNode::integer() const
{
    if (real() != std::floor(real()) || std::abs(real()) > 1e9F)
        refuse("This should be a small whole number.");
    return m_json->get<std::int64_t>();
}

std::uint64_t JsonNode::key() const
{
    expect(m_json->is_number(), "a number");
    if (!m_json->is_number_unsigned())
        refuse("This should be a whole number of up to 64 bits. A tool that holds numbers as floating point, or as "
               "signed, has probably spoiled it.");
    return m_json->get<std::uint64_t>();
}

float JsonNode::real() const
{
    expect(m_json->is_number(), "a number");
    if (std::abs(m_json->get<double>()) > std::numeric_limits<float>::max())
        refuse("This number is too large.");
    return m_json->get<float>();
}

bool JsonNode::flag() const
{
    expect(m_json->is_boolean(), "true or false");
    return m_json->get<bool>();
}

JsonNode JsonNode::atPointer(const std::string& pointer) const
{
    const Json::json_pointer path(pointer);
    if (!m_json->contains(path))
        refuse(fmt::format("\"{}\" is missing.", pointer.substr(1)));
    return {(*m_json)[path], m_place + pso::replaced(pointer, "/", ".")};
}

std::vector<JsonNode> JsonNode::items() const
{
    expect(m_json->is_array(), "a list in square brackets");
    std::vector<JsonNode> nodes;
    for (const Json& item : *m_json)
        nodes.emplace_back(item, fmt::format("{}[{}]", m_place, nodes.size()));
    return nodes;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const
{
    expect(m_json->is_object(), "an object in braces");
    std::vector<std::pair<std::string, JsonNode>> nodes;
    for (const auto& [name, value] : m_json->items())
        nodes.emplace_back(name, JsonNode(value, memberPlace(m_place, name)));
    return nodes;
}

const JsonNode& JsonNode::allowOnly(const std::vector<std::string>& names) const
{
    for (const auto& [name, node] : members()) {
        if (std::ranges::find(names, name) == names.end())
            node.refuse(fmt::format("There is no member \"{}\" here.{}", name, didYouMean(name, names)));
    }
    return *this;
}

std::optional<JsonNode> JsonNode::find(const std::string& member) const
{
    expect(m_json->is_object(), "an object in braces");
    const auto found = m_json->find(member);
    return found == m_json->end() || found->is_null() ? std::nullopt
                                                      : std::optional(JsonNode(*found, memberPlace(m_place, member)));
}

JsonNode JsonNode::at(const std::string& member) const
{
    const auto found = find(member);
    if (!found)
        refuse(fmt::format("\"{}\" is missing.", member));
    return *found;
}

std::string JsonNode::textOr(const std::string& member) const
{
    const auto found = find(member);
    return found ? found->text() : "";
}

Json parseJsonDocument(std::string_view text)
{
    if (text.find('\0') != std::string_view::npos) // The parser would take it as the end.
        throw JsonNode::Mistake{"", "It holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8."};
    PlaceWalker walker(text.size(), [](const std::string&) { return true; });
    Json::sax_parse(text, &walker);
    return Json::parse(text);
}

std::string canonicalJson(std::string text)
{
    constexpr int deepest = 64; // Printing recurses.
    bool isShallow = true;
    const auto limit = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        return isShallow = isShallow && depth <= deepest;
    };
    if (text.find('{') == std::string::npos)
        return text;
    const auto json = nlohmann::json::parse(text, limit, false);
    return json.is_discarded() || !isShallow ? std::move(text) : json.dump();
}

std::size_t lineOfPlace(std::string_view text, std::string_view place)
{
    std::istringstream in{std::string(text)};
    PlaceWalker walker(text.size(), [&](const std::string& reached) { return reached != place; });
    if (place.empty() || Json::sax_parse(in, &walker))
        return 0;
    return 1 +
           static_cast<std::size_t>(std::ranges::count(text.substr(0, static_cast<std::size_t>(in.tellg()) - 1), '\n'));
}

} // namespace psokiln
