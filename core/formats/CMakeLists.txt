kiln_library(formats PUBLIC psokiln::analysis nlohmann_json::nlohmann_json
    PRIVATE SQLite::SQLite3 simdjson::simdjson PkgConfig::libdeflate Qt6::Core)
