kiln_library(base PUBLIC psokiln::pso fmt::fmt nlohmann_json::nlohmann_json Qt6::Core Threads::Threads)
target_include_directories(kiln_base PUBLIC ${PROJECT_SOURCE_DIR}/core)
set_source_files_properties(output.cpp system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # Keeps the macros of windows.h apart.
