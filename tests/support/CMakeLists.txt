kiln_library(testing PUBLIC psokiln::operations Qt6::Test)
target_include_directories(kiln_testing PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(kiln_testing PRIVATE
    KILN_CORPUS="${KILN_CORPUS}" KILN_SOURCE="${PROJECT_SOURCE_DIR}" KILN_BUILD="${PROJECT_BINARY_DIR}"
    KILN_SAMPLE="${KILN_SAMPLE}")
