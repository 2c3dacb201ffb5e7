cmake_minimum_required(VERSION 3.25)
project(psokiln VERSION 0.1.0 DESCRIPTION "Inspector and editor for archives of GPU pipeline state objects" LANGUAGES CXX)

option(KILN_TOOLS "Build the programs. Without them there are only the libraries for engines, which need no Qt" ON)
option(KILN_WINDOW "Build the window as well as the command line" ON)
set(KILN_SANITIZE "" CACHE STRING "What to pass to -fsanitize=: address,undefined, or thread")
option(KILN_UNITY "Compile sources in batches, which is much faster from scratch" ON)
option(KILN_FUZZ "Build psokiln-fuzz, which needs Clang" OFF)

# KILN_SAMPLE leads from the programs to the sample, in the build folder and once installed.
if(WIN32)
    enable_language(RC)
    set(CMAKE_INSTALL_BINDIR .) # The programs are the first thing in the zip.
    set(CMAKE_INSTALL_DOCDIR .)
    set(KILN_SAMPLE sample)
else()
    set(KILN_SAMPLE ../share/psokiln/sample)
endif()

include(CTest)
include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_custom_target(programs COMMENT "Everything that is installed")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME engine)
add_subdirectory(core/pso)
add_subdirectory(core/runtime)
add_subdirectory(examples/engine)
if(NOT KILN_TOOLS)
    return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
add_subdirectory(core)
if(KILN_WINDOW)
    add_subdirectory(ui)
endif()

add_subdirectory(app)
add_subdirectory(resources)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
include(cmake/Packaging.cmake)
