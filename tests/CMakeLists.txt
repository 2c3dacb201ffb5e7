set(KILN_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH "Real files to test against. Tests that need them skip without it.")

add_subdirectory(support)

# Makes a test of each *_test.cpp under FOLDER. The other arguments are what they link.
function(kiln_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${ARGN})
        set_target_properties(${name} PROPERTIES AUTOMOC ON)
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            "QT_QPA_PLATFORM=offscreen;LANG=C.UTF-8;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache" TIMEOUT 900)
    endforeach()
endfunction()

kiln_tests(core psokiln::testing)
kiln_tests(app psokiln::testing)
if(KILN_SANITIZE) # A sanitizer needs more memory than the one allows, and flags that the other does not pass on.
    set_tests_properties(limits_test install_test PROPERTIES DISABLED ON)
endif()
if(KILN_WINDOW)
    add_library(window_driver STATIC ui/window_driver.cpp)
    target_link_libraries(window_driver PUBLIC psokiln::testing psokiln::ui)
    kiln_tests(ui window_driver)
    add_executable(psokiln-screenshots ui/screenshots.cpp)
    target_link_libraries(psokiln-screenshots PRIVATE window_driver)
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
