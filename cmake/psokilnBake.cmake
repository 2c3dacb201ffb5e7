# psokiln_bake(TARGET RECIPE game.pso.json OUTPUT game.psoa [OPTIONS --compress ...])
#
# Adds a target that bakes the recipe, and bakes it again when any file that it read changes. A relative RECIPE is in
# the current source folder, and a relative OUTPUT in the current build folder.
function(psokiln_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "RECIPE;OUTPUT" OPTIONS)
    if(NOT given_RECIPE OR NOT given_OUTPUT OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: psokiln_bake(TARGET RECIPE FILE OUTPUT FILE [OPTIONS OPTION...])")
    endif()
    cmake_path(ABSOLUTE_PATH given_RECIPE NORMALIZE)
    cmake_path(ABSOLUTE_PATH given_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
    cmake_path(GET given_OUTPUT PARENT_PATH folder)

    find_program(PSOKILN_CLI psokiln-cli DOC "PSO Kiln's command line")
    if(NOT PSOKILN_CLI)
        message(FATAL_ERROR "psokiln_bake() needs psokiln-cli. Install PSO Kiln, or set PSOKILN_CLI to its path.")
    endif()

    add_custom_command(OUTPUT ${given_OUTPUT}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
        COMMAND ${PSOKILN_CLI} bake ${given_RECIPE} -o ${given_OUTPUT}
            --depfile ${given_OUTPUT}.d --no-backup ${given_OPTIONS}
        COMMAND ${CMAKE_COMMAND} -E touch ${given_OUTPUT} # A bake that changes nothing leaves the file as old as it was.
        DEPENDS ${PSOKILN_CLI} ${given_RECIPE}
        DEPFILE ${given_OUTPUT}.d
        COMMENT "Baking ${given_RECIPE}"
        VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${given_OUTPUT})
endfunction()
