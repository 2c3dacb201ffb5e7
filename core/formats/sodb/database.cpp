#include "formats/sodb/database.h"

#include "base/lists.h"
#include "base/output.h"

#include <QTemporaryDir>

#include <sqlite3.h>

namespace psokiln::sodb {
namespace {

Cell columnOf(sqlite3_stmt* statement, int column)
{
    switch (const int type = sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return std::int64_t{sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
    default: {
        // As a blob, text would come in the database's own encoding.
        const auto* start = type == SQLITE_TEXT
                                ? sqlite3_column_text(statement, column)
                                : static_cast<const std::uint8_t*>(sqlite3_column_blob(statement, column));
        const Bytes bytes(start, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
        return type == SQLITE_TEXT ? Cell(std::string(pso::asText(bytes))) : Cell(Blob(bytes.begin(), bytes.end()));
    }
    }
}

int bind(sqlite3_stmt* statement, int position, const Cell& cell)
{
    if (const auto* whole = std::get_if<std::int64_t>(&cell))
        return sqlite3_bind_int64(statement, position, *whole);
    if (const auto* real = std::get_if<double>(&cell))
        return sqlite3_bind_double(statement, position, *real);
    if (const auto* text = std::get_if<std::string>(&cell))
        return sqlite3_bind_text64(statement, position, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
    if (const auto* blob = std::get_if<Blob>(&cell))
        return blob->empty() ? sqlite3_bind_zeroblob(statement, position, 0)
                             : sqlite3_bind_blob64(statement, position, blob->data(), blob->size(), SQLITE_STATIC);
    return sqlite3_bind_null(statement, position);
}

} // namespace

const Cell& cellOf(const Row& row, std::string_view column)
{
    static const Cell null;
    const auto found = row.find(column);
    return found == row.end() ? null : found->second;
}

Bytes bytesOf(const Cell& cell)
{
    if (const auto* text = std::get_if<std::string>(&cell))
        return pso::asBytes(*text);
    return std::holds_alternative<Blob>(cell) ? Bytes(std::get<Blob>(cell)) : Bytes();
}

struct Database::Connection {
    void check(int result) const
    {
        if (result != SQLITE_OK && result != SQLITE_DONE)
            throw std::runtime_error(sqlite3_errmsg(handle.get()));
    }

    Allowance* allowance = nullptr;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle{nullptr, sqlite3_close};
    std::map<std::string, std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>> statements;
};

Database::Database(const Path& path) : m_connection(std::make_shared<Connection>())
{
    sqlite3* handle = nullptr;
    const int result = sqlite3_open(toUtf8(path).c_str(), &handle);
    m_connection->handle.reset(handle);
    m_connection->check(result);
    for (const int option :
         {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
        sqlite3_db_config(handle, option, 0, nullptr);
    // Zeros in freed space, so that every build of SQLite writes the same bytes.
    sqlite3_exec(handle, "PRAGMA secure_delete = ON", nullptr, nullptr, nullptr);
}

Database::Database(Bytes image) : Database(Path(":memory:"))
{
    constexpr std::size_t journalModeOffset = 18;
    if (image.size() <= journalModeOffset + 1)
        return;
    auto* copy = static_cast<unsigned char*>(sqlite3_malloc64(image.size()));
    if (!copy)
        throw std::bad_alloc();
    std::ranges::copy(image, copy);
    copy[journalModeOffset] = copy[journalModeOffset + 1] = 1; // Memory has no write-ahead log.
    m_connection->check(sqlite3_deserialize(m_connection->handle.get(), "main", copy, std::ssize(image),
                                            std::ssize(image),
                                            SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE));
    sqlite3_int64 limit = INT64_MAX;
    sqlite3_file_control(m_connection->handle.get(), "main", SQLITE_FCNTL_SIZE_LIMIT, &limit);
}

Blob Database::checkpointed(Bytes image, Bytes log)
{
    const QTemporaryDir folder;
    const Path copy = pathOf(folder.path()) / "copy";
    if (const auto written =
            replaceOwnFile(copy, image).and_then([&] { return replaceOwnFile(Path(copy).concat("-wal"), log); });
        !folder.isValid() || !written)
        throw std::runtime_error("no temporary copy can be made to take in its write-ahead log");
    return Database(copy).image();
}

void Database::chargeTo(Allowance& allowance)
{
    constexpr int stepsAtOnce = 1000;
    const auto isSpent = [](void* left) -> int { return !static_cast<Allowance*>(left)->take(stepsAtOnce); };
    m_connection->allowance = &allowance;
    sqlite3_progress_handler(m_connection->handle.get(), stepsAtOnce, isSpent, &allowance);
}

std::vector<Row> Database::run(const std::string& sql, const std::vector<Cell>& parameters)
{
    auto found = m_connection->statements.find(sql);
    if (found == m_connection->statements.end()) {
        sqlite3_stmt* prepared = nullptr;
        m_connection->check(sqlite3_prepare_v2(m_connection->handle.get(), sql.c_str(), -1, &prepared, nullptr));
        found = m_connection->statements.try_emplace(sql, prepared, sqlite3_finalize).first;
    }
    sqlite3_stmt* statement = found->second.get();
    for (std::size_t i = 0; i < parameters.size(); ++i)
        m_connection->check(bind(statement, static_cast<int>(i) + 1, parameters[i]));
    std::vector<Row> rows;
    while (sqlite3_step(statement) == SQLITE_ROW) {
        Row& row = rows.emplace_back();
        for (int column = 0; column < sqlite3_column_count(statement); ++column) {
            const Cell& cell = row[sqlite3_column_name(statement, column)] = columnOf(statement, column);
            if (m_connection->allowance)
                m_connection->allowance->take(sizeof(Cell) + bytesOf(cell).size());
        }
    }
    m_connection->check(sqlite3_reset(statement));
    return rows;
}

void Database::insert(std::string_view table, const Row& row, std::string_view onConflict)
{
    const std::vector<std::string> columns = mapped(row, &Row::value_type::first);
    run(fmt::format("INSERT OR {} INTO {} ({}) VALUES ({})", onConflict, table, fmt::join(columns, ", "),
                    fmt::join(std::string(row.size(), '?'), ", ")),
        mapped(row, &Row::value_type::second));
}

int Database::changes() const
{
    return sqlite3_changes(m_connection->handle.get());
}

Blob Database::image() const
{
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> bytes(
        sqlite3_serialize(m_connection->handle.get(), "main", &size, 0), sqlite3_free);
    if (!bytes)
        throw std::runtime_error("the database cannot be read as a whole");
    return {bytes.get(), bytes.get() + size};
}

} // namespace psokiln::sodb
