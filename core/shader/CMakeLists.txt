kiln_library(shader PUBLIC psokiln::model PRIVATE spirv-cross-c-shared nlohmann_json::nlohmann_json)
