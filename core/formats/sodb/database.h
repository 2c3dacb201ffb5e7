#pragma once

#include "formats/allowance.h"

#include <map>
#include <variant>

struct sqlite3;

namespace psokiln::sodb {

using Cell = std::variant<std::monostate, std::int64_t, double, std::string, Blob>;
/// By column name. A column that is not there is null.
using Row = std::map<std::string, Cell, std::less<>>;

inline bool isNull(const Cell& cell)
{
    return std::holds_alternative<std::monostate>(cell);
}
const Cell& cellOf(const Row& row, std::string_view column);
/// A blob's or a text's.
Bytes bytesOf(const Cell& cell);

/// SQLite on a private copy in memory, with views and triggers off. Throws std::runtime_error.
class Database {
public:
    explicit Database(Bytes image = {});
    /// The image of a database once its write-ahead log is folded in. Touches neither.
    static Blob checkpointed(Bytes image, Bytes log);

    /// From now on statements pay for their steps and their results, and fail once `allowance` is used up.
    void chargeTo(Allowance& allowance);

    /// Values go in `parameters`, never into the SQL.
    std::vector<Row> run(const std::string& sql, const std::vector<Cell>& parameters = {});
    void insert(std::string_view table, const Row& row, std::string_view onConflict = "IGNORE");
    int changes() const;
    Blob image() const;

private:
    explicit Database(const Path& path);

    struct Connection;
    std::shared_ptr<Connection> m_connection;
};

} // namespace psokiln::sodb
