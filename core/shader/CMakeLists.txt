kiln_library(shader PUBLIC psokiln::tools PRIVATE spirv-cross-c-shared SPIRV-Tools-static nlohmann_json::nlohmann_json)
target_include_directories(kiln_shader SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
