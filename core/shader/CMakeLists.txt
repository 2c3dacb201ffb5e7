kiln_library(shader PUBLIC psokiln::model PRIVATE spirv-cross-c-shared SPIRV-Tools-static nlohmann_json::nlohmann_json)
