#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>

namespace psokiln {

using Json = nlohmann::ordered_json;

/// The forms that a report is rendered in. They combine with `|` to say where one part of it appears.
enum class Form : std::uint8_t { text = 1, html = 2, json = 4, csv = 8 };

constexpr Form operator|(Form a, Form b)
{
    return static_cast<Form>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr bool includes(Form forms, Form form)
{
    return (forms | form) == forms;
}

inline constexpr Form forPeople = Form::text | Form::html;
inline constexpr Form forPrograms = Form::json | Form::csv;

/// Rows of typed cells. A cell is worked out only when a form that has its column is rendered.
struct Table {
    /// How people are shown a cell. Programs get the value itself.
    enum class Type : std::uint8_t { text, count, bytes, microseconds, figure };

    struct Column {
        std::string key; ///< The JSON member and the CSV heading. "a/b" is the member b of an object a.
        std::string title;
        Form forms;
        Type type;
        std::function<Json(std::size_t row)> cell;
    };

    bool hasHeadings() const { return std::ranges::count(columns, "", &Column::title) < std::ssize(columns); }
    /// A cell with this value is left out of its row's JSON object.
    static Json omitted() { return Json::value_t::discarded; }

    std::string key; ///< Its JSON member, spelled as a column's is. If it is empty, the table is the whole document.
    std::size_t rowCount = 0;
    std::vector<Column> columns;
    std::string title;
    /// In JSON it is an object, and the first column names each row. A single other column gives the value itself.
    bool isKeyed = false;
    /// For long cells: people see the first column as a heading, and each other one on a line of its own.
    bool isRecords = false;
    std::size_t mostInText = SIZE_MAX;
};

/// Builds a Table with a row for each item. A cell is given by a function of the item, or by one of its members. The
/// functions run later, so they must own what they use.
template <typename Item> class TableOf : public Table {
public:
    TableOf(std::string member, std::vector<Item> items)
        : Table{std::move(member), items.size()}, m_items(std::make_shared<std::vector<Item>>(std::move(items)))
    {
    }

    TableOf& column(std::string name, std::string heading, auto cellOf, Type type = Type::text)
    {
        return add(std::move(name), std::move(heading), forPeople | forPrograms, type, std::move(cellOf));
    }
    /// A column that only programs get.
    TableOf& data(std::string name, auto cellOf) { return data(std::move(name), forPrograms, std::move(cellOf)); }
    TableOf& data(std::string name, Form forms, auto cellOf)
    {
        return add(std::move(name), {}, forms, Type::text, std::move(cellOf));
    }
    /// A column that only people see.
    TableOf& shown(std::string heading, auto cellOf, Type type = Type::text, Form forms = forPeople)
    {
        return add({}, std::move(heading), forms, type, std::move(cellOf));
    }

private:
    TableOf& add(std::string name, std::string heading, Form forms, Type type, auto cellOf)
    {
        auto cell = [items = m_items, cellOf = std::move(cellOf)](std::size_t row) -> Json {
            return std::invoke(cellOf, std::as_const((*items)[row]));
        };
        columns.push_back({std::move(name), std::move(heading), forms, type, std::move(cell)});
        return *this;
    }

    std::shared_ptr<std::vector<Item>> m_items;
};

} // namespace psokiln
