#pragma once

#include "formats/sodb/database.h"

/// How a row of pipeline_states, and the rows that it refers to, lie on the field table.
namespace psokiln::sodb {

/// Thrown for a key that leads nowhere.
struct Dangling {
    std::string table;
    Cell key;
};

Row lookUp(Database& database, std::string_view table, const Cell& key);
std::string shaderColumn(Stage stage);

/// What a null column stands for is D3D12's default. Throws on a value of the wrong type.
PipelineState decodeState(Database& database, const Row& pipeline, PipelineKind kind);
/// Stores the shared rows, and gives the columns that refer to them.
Row encodeState(Database& database, const PipelineState& state);
/// Stores a row under a hash of its content, and gives that key.
Blob store(Database& database, std::string_view table, Row row);

} // namespace psokiln::sodb
