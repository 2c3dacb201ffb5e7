file(GLOB cli_sources CONFIGURE_DEPENDS cli/*)
add_executable(psokiln-cli ${cli_sources})
target_link_libraries(psokiln-cli PRIVATE psokiln::report CLI11::CLI11)
add_dependencies(programs psokiln-cli)
