add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC psokiln::testing psokiln::assets psokiln::layer)

# Compiled in every build, so that it is always checked.
add_library(fuzz_entry OBJECT entry.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)
if(KILN_FUZZ)
    add_executable(psokiln-fuzz)
    target_link_libraries(psokiln-fuzz PRIVATE fuzz_entry)
    target_link_options(psokiln-fuzz PRIVATE -fsanitize=fuzzer)
endif()
