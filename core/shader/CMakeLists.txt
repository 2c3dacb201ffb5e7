kiln_library(shader PUBLIC psokiln::state ${KILN_SPIRV_CROSS} PRIVATE SPIRV-Tools-static)
target_include_directories(kiln_shader SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
# dtl 1.20 has a mistake in a function that nobody calls, which Clang 19 finds unless it parses on demand.
set_source_files_properties(read/listing.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing>)
if(KILN_WORKER)
    add_subdirectory(compile/shaderc_library)
endif()
