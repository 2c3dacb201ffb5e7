# Makes the current folder the static library psokiln::NAME. The other arguments are what it links.
function(kiln_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(kiln_${name} STATIC ${sources})
    add_library(psokiln::${name} ALIAS kiln_${name})
    target_link_libraries(kiln_${name} ${ARGN})
endfunction()
