kiln_library(formats PUBLIC psokiln::analysis nlohmann_json::nlohmann_json simdjson::simdjson
    PRIVATE SQLite::SQLite3 libdeflate::libdeflate Qt6::Core)
