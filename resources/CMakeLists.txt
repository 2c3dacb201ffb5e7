# The sample project, baked from its HLSL by the command line that was just built.
if(NOT GLSLC)
    message(STATUS "Building without the sample, which needs glslc")
    return()
endif()

set(sample ${PROJECT_BINARY_DIR}/share/psokiln/sample)
file(GLOB_RECURSE sample_sources CONFIGURE_DEPENDS sample/*)
add_custom_command(OUTPUT ${sample}/emberfall.psoa
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/sample ${sample}
    COMMAND ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
        $<TARGET_FILE:psokiln-cli> bake ${sample}/emberfall.pso.json
    DEPENDS psokiln-cli ${sample_sources}
    COMMENT "Baking the sample")
add_custom_target(sample ALL DEPENDS ${sample}/emberfall.psoa)
add_dependencies(programs sample)
