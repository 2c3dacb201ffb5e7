cmake_minimum_required(VERSION 3.25)
project(psokiln VERSION 0.1.0 DESCRIPTION "Inspector and editor for archives of GPU pipeline state objects" LANGUAGES CXX)

option(KILN_WINDOW "Build the window as well as the command line" ON)
option(KILN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(CTest)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
if(KILN_WINDOW)
    add_subdirectory(ui)
endif()

add_custom_target(programs COMMENT "Everything but the tests")
add_subdirectory(app)
add_subdirectory(resources)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
