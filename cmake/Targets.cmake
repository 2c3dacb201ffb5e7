# Most of a file's compile time goes on the headers and templates that its neighbours use too. So names that are private
# to a file must still differ within a folder.
function(kiln_compile_in_batches target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD "${KILN_UNITY}" UNITY_BUILD_BATCH_SIZE 14
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Makes the current folder the static library psokiln::NAME. The other arguments are what it links. A subfolder is a
# part of it, unless that has a CMakeLists.txt of its own.
function(kiln_library name)
    file(GLOB_RECURSE sources ${KILN_WATCH_FOLDERS} *.cpp *.h)
    file(GLOB other_libraries */CMakeLists.txt */*/CMakeLists.txt)
    foreach(other IN LISTS other_libraries)
        get_filename_component(folder ${other} DIRECTORY)
        file(GLOB_RECURSE its_sources ${folder}/*)
        list(REMOVE_ITEM sources ${its_sources})
    endforeach()
    add_library(kiln_${name} STATIC ${sources})
    add_library(psokiln::${name} ALIAS kiln_${name})
    target_link_libraries(kiln_${name} ${ARGN})
    kiln_compile_in_batches(kiln_${name})
endfunction()

# The same for a library that engines link. They see only core/include, and their own headers cannot hide any of ours.
function(kiln_engine_library name)
    kiln_library(${name} ${ARGN})
    target_link_libraries(kiln_${name} PRIVATE $<IF:$<BOOL:${KILN_TOOLS}>,fmt::fmt,$<BUILD_INTERFACE:fmt::fmt-header-only>>)
    target_include_directories(kiln_${name} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/core)
    set_target_properties(kiln_${name} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME psokiln-${name})
endfunction()

# Installs a program that users run. On Windows it gets the icon, the version and this description.
function(kiln_program name description)
    add_dependencies(programs ${name})
    install(TARGETS ${name})
    if(WIN32)
        configure_file(${PROJECT_SOURCE_DIR}/windows/program.rc.in ${name}.rc @ONLY)
        target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.rc)
        target_link_options(${name} PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>) # It is among the resources.
    endif()
endfunction()

# Compiles GLSL to SPIR-V as a C initializer, for the target to include. Further arguments go to glslc.
function(kiln_embed_shader target output source)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${GLSLC} -O -mfmt=c ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
        DEPENDS ${source})
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
endfunction()
