file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(psokiln-bench ${sources})
target_link_libraries(psokiln-bench PRIVATE psokiln::testing)
