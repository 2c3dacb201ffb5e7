# Both ends of the link between a game and its recorder: no Qt.
kiln_library(link PUBLIC psokiln::vulkan)
target_include_directories(kiln_link PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(kiln_link PUBLIC fmt::fmt)
set_source_files_properties(socket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # Keeps the macros of windows.h apart.
