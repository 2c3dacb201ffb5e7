file(GLOB cli_sources CONFIGURE_DEPENDS cli/*)
add_executable(psokiln-cli ${cli_sources})
target_link_libraries(psokiln-cli PRIVATE psokiln::operations CLI11::CLI11)
kiln_compile_in_batches(psokiln-cli)
kiln_program(psokiln-cli "PSO Kiln command line")

if(KILN_WORKER)
    add_executable(psokiln-worker worker/main.cpp)
    target_link_libraries(psokiln-worker PRIVATE psokiln::gpu psokiln::shaderc $<TARGET_NAME_IF_EXISTS:psokiln::direct3d>)
    kiln_program(psokiln-worker "PSO Kiln worker")
endif()

add_subdirectory(layer)

if(KILN_WINDOW)
    add_executable(psokiln WIN32 window/main.cpp)
    target_link_libraries(psokiln PRIVATE psokiln::shell)
    kiln_program(psokiln "PSO Kiln")
endif()
