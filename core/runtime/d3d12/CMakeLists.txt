kiln_engine_library(d3d12 PUBLIC psokiln::pso PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(NOT WIN32)
    target_include_directories(kiln_d3d12 SYSTEM PUBLIC $<BUILD_INTERFACE:${VKD3D_INCLUDE_DIR}>)
endif()
if(KILN_SANITIZE MATCHES undefined)
    target_compile_options(kiln_d3d12 PUBLIC -fno-sanitize=vptr) # vkd3d's objects are written in C.
endif()
