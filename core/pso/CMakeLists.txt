# What engines link: no Qt.
kiln_engine_library(pso PUBLIC tl::expected PRIVATE ZLIB::ZLIB)
target_compile_features(kiln_pso PUBLIC cxx_std_20)
target_include_directories(kiln_pso PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(kiln_pso SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(KILN_TOOLS)
    target_link_libraries(kiln_pso PRIVATE libdeflate::libdeflate)
    target_compile_definitions(kiln_pso PRIVATE KILN_HAS_LIBDEFLATE) # The same CRC as zlib's, and faster.
endif()

# Traced, the search for a near spelling leaves a few inputs a second. What it does not inline is linked as traced.
if(KILN_FUZZ)
    set_source_files_properties(text.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=fuzzer-no-link;-O3;-mllvm;-inline-threshold=2000")
endif()
