#pragma once

#include "formats/sodb/database.h"

/// Version 2 of Microsoft's schema.
namespace psokiln::sodb {

inline constexpr std::uint32_t applicationId = 0x0d3d'50db;
inline constexpr std::uint32_t schemaVersion = 2;

struct Column {
    std::string name;
    std::string_view type;
    bool isRequired = true;
    std::string refersTo; ///< A table, by its Key.
};

/// One has a Key of its own, or else associates the row that its first column names with others.
struct Table {
    std::string name;
    bool hasKey = true;
    std::vector<Column> columns;
};

std::span<const Table> allTables();
void createSchema(Database& database);
/// Deletes the rows that no group leads to.
void collectGarbage(Database& database);

} // namespace psokiln::sodb
