kiln_library(formats PUBLIC psokiln::analysis PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson PkgConfig::libdeflate Qt6::Core)
