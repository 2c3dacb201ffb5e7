add_subdirectory(link)
add_subdirectory(layer)
kiln_library(live PUBLIC psokiln::bake psokiln::link)
target_compile_definitions(kiln_live PRIVATE KILN_LAYER="${KILN_LAYER}")
