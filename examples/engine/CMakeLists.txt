cmake_minimum_required(VERSION 3.25)
project(engine-example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(psokiln 0.1 REQUIRED)
    find_package(Vulkan REQUIRED)
    find_program(GLSLC glslc REQUIRED)
    if(PSOKILN_CLI) # The same pipelines from a recipe. The engine can load this archive in place of its own.
        psokiln_bake(cards RECIPE assets/cards.pso.json OUTPUT baked.psoa)
    endif()
elseif(NOT (Vulkan_FOUND AND GLSLC))
    return()
endif()

add_executable(engine-example main.cpp gpu.cpp)
target_link_libraries(engine-example PRIVATE psokiln::vulkan Vulkan::Vulkan)
target_include_directories(engine-example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
foreach(shader cards.vert cards.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS assets/${shader} VERBATIM
        COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${GLSLC} -mfmt=c ${CMAKE_CURRENT_SOURCE_DIR}/assets/${shader} -o ${shader}.inc)
    target_sources(engine-example PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
endforeach()
