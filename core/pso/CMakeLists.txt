# What engines link: no Qt.
kiln_library(pso PUBLIC tl::expected PRIVATE fmt::fmt ZLIB::ZLIB)
target_include_directories(kiln_pso PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_include_directories(kiln_pso SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
