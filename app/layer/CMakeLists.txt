add_library(psokiln-layer MODULE main.cpp $<$<BOOL:${WIN32}>:exports.def>)
target_link_libraries(psokiln-layer PRIVATE psokiln::layer)
set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${KILN_LAYER})
set_target_properties(psokiln-layer PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
if(MINGW) # The game may have loaded other versions of these under the same names.
    target_link_options(psokiln-layer PRIVATE -static-libstdc++ -static-libgcc)
elseif(LINUX) # Vulkan's loader would unload it with each instance, even under a device's running thread.
    target_link_options(psokiln-layer PRIVATE LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

set(library $<IF:$<BOOL:${WIN32}>,.\\\\,./>$<TARGET_FILE_NAME:psokiln-layer>)
configure_file(manifest.json.in manifest.json.in @ONLY)
file(GENERATE OUTPUT ${folder}/psokiln-layer.json INPUT ${CMAKE_CURRENT_BINARY_DIR}/manifest.json.in)

# Not where Vulkan's loader looks by itself: only a program that is given our variables finds it.
cmake_path(SET installed NORMALIZE ${CMAKE_INSTALL_BINDIR}/${KILN_LAYER})
install(TARGETS psokiln-layer LIBRARY DESTINATION ${installed})
install(FILES ${folder}/psokiln-layer.json DESTINATION ${installed})
add_dependencies(programs psokiln-layer)
