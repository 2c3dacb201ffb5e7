# Makes a subfolder the library psokiln::NAME. The other arguments are what it links.
function(kiln_window_part name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.h)
    add_library(kiln_${name} STATIC ${sources})
    add_library(psokiln::${name} ALIAS kiln_${name})
    target_link_libraries(kiln_${name} ${ARGN})
    target_include_directories(kiln_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    set_target_properties(kiln_${name} PROPERTIES AUTOMOC ON)
    kiln_compile_in_batches(kiln_${name})
endfunction()

# Each depends only on those above it.
kiln_window_part(support PUBLIC psokiln::operations Qt6::Widgets PRIVATE Qt6::Svg)
kiln_window_part(document PUBLIC psokiln::support)
kiln_window_part(widgets PUBLIC psokiln::document PRIVATE Qt6::Charts)
kiln_window_part(pages PUBLIC psokiln::widgets)
kiln_window_part(shell PUBLIC psokiln::pages)
target_compile_definitions(kiln_shell PRIVATE KILN_SAMPLE="${KILN_SAMPLE}")

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(kiln_support icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(kiln_shell manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
