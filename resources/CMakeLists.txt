if(KILN_WINDOW AND NOT WIN32)
    install(FILES desktop/psokiln.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES desktop/psokiln.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES icons/psokiln.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

# The sample project, baked from its HLSL by the command line that was just built.
if(NOT KILN_WORKER)
    message(STATUS "Building without the sample, which needs psokiln-worker")
    return()
endif()

cmake_path(SET sample NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${KILN_SAMPLE})

file(GLOB_RECURSE sample_sources CONFIGURE_DEPENDS sample/*)
add_custom_command(OUTPUT ${sample}/emberfall.psoa
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/sample ${sample}
    COMMAND ${CMAKE_COMMAND} -E env PSOKILN_CACHE=${PROJECT_BINARY_DIR}/cache ${CMAKE_CROSSCOMPILING_EMULATOR}
        $<TARGET_FILE:psokiln-cli> bake ${sample}/emberfall.pso.json --no-backup
    DEPENDS psokiln-cli psokiln-worker ${sample_sources}
    COMMENT "Baking the sample")
add_executable(psokiln-sample-art sample_art/main.cpp sample_art/meshes.cpp sample_art/textures.cpp)
target_link_libraries(psokiln-sample-art PRIVATE psokiln::assets gltf_and_stb)
target_compile_definitions(psokiln-sample-art PRIVATE GLM_ENABLE_EXPERIMENTAL) # For its splines.
kiln_compile_in_batches(psokiln-sample-art)
add_custom_command(OUTPUT ${sample}/textures/rock.png
    COMMAND psokiln-sample-art ${sample} DEPENDS psokiln-sample-art COMMENT "Making the sample's meshes and textures")

add_custom_target(sample ALL DEPENDS ${sample}/emberfall.psoa ${sample}/textures/rock.png)
add_dependencies(programs sample)
cmake_path(SET installed NORMALIZE ${CMAKE_INSTALL_BINDIR}/${KILN_SAMPLE})
install(DIRECTORY ${sample}/ DESTINATION ${installed} PATTERN *.bak EXCLUDE)
