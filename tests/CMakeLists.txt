set(KILN_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH "Real files to test against. Tests that need them skip without it.")

add_subdirectory(support)
add_custom_target(test_programs COMMENT "All that the tests need")
add_dependencies(test_programs programs)

add_subdirectory(game)

# These need what only Linux has: fork and resource limits, Mesa's RADV, a compiler at hand, DirectX-Headers, or a Vulkan
# loader that takes layers, which Wine's does not.
if(WIN32)
    set(left_out disk_faults_test limits_test machine_code_test baked_cache_test install_test workers_test d3d12_streams_test
        layer_test quick3d_test live_test)
    set(manifest ${CMAKE_CURRENT_BINARY_DIR}/manifest.rc) # As the programs have, so that variables are UTF-8.
    file(CONFIGURE OUTPUT ${manifest} CONTENT "1 24 \"${PROJECT_SOURCE_DIR}/windows/program.manifest\"\n")
endif()

# kiln_tests(PROGRAM SOURCES FILE... LINK LIBRARY...) makes one program, and a test of each file.
function(kiln_tests program)
    cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "SOURCES;LINK")
    add_executable(${program} main.cpp ${manifest})
    target_link_libraries(${program} PRIVATE psokiln::testing ${_LINK})
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    kiln_compile_in_batches(${program})
    target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>) # Optimising takes longer than running.
    add_dependencies(test_programs ${program})
    foreach(source IN LISTS _SOURCES)
        get_filename_component(name ${source} NAME_WE)
        if(name IN_LIST left_out)
            continue()
        endif()
        target_sources(${program} PRIVATE ${source})
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            "QT_QPA_PLATFORM=offscreen;QT_FORCE_STDERR_LOGGING=1;LANG=C.UTF-8;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;PSOKILN_CACHE=${PROJECT_BINARY_DIR}/cache"
            TIMEOUT 900)
    endforeach()
endfunction()

file(GLOB_RECURSE core_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
    core/*_test.cpp app/*_test.cpp fuzz/*_test.cpp)
set(device_tests describer_test engine_objects_test vulkan_variants_test vulkan_loader_test variant_pixels_test baked_cache_test)
list(JOIN device_tests | on_a_device)
set(device_sources ${core_sources})
list(FILTER device_sources INCLUDE REGEX "${on_a_device}|d3d12_")
list(REMOVE_ITEM core_sources ${device_sources} core/pso/allocations_test.cpp)
list(REMOVE_ITEM device_tests ${left_out})

add_subdirectory(fuzz)
kiln_tests(core_tests SOURCES ${core_sources}
    LINK fuzz_targets draco::draco meshoptimizer::meshoptimizer OpenEXR::OpenEXR TIFF::TIFF)
if(KILN_SANITIZE MATCHES address) # For programs that load the layer, and were not built with it.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
target_compile_definitions(core_tests PRIVATE KILN_SANITIZER_LIBRARY="${asan}")
kiln_tests(device_tests SOURCES ${device_sources}
    LINK psokiln::gpu psokiln::d3d12 $<IF:$<BOOL:${WIN32}>,d3d12,${VKD3D_UTILS_LIBRARY}>)
kiln_tests(allocation_tests SOURCES core/pso/allocations_test.cpp) # It replaces operator new.
# The first holds a simdjson parser, whose layout is another without optimisation. The second has Windows' macros.
set_source_files_properties(core/formats/foz_records_test.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
set_source_files_properties(core/runtime/d3d12_loader_test.cpp core/runtime/d3d12_streams_test.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT WIN32)
    find_path(DIRECTX_HEADERS_INCLUDE_DIR directx/d3dx12.h REQUIRED)
    add_library(microsoft_parser STATIC core/runtime/microsoft_parser.cpp)
    target_include_directories(microsoft_parser PRIVATE .)
    target_include_directories(microsoft_parser SYSTEM PRIVATE ${DIRECTX_HEADERS_INCLUDE_DIR} ${DIRECTX_HEADERS_INCLUDE_DIR}/wsl/stubs)
    target_link_libraries(microsoft_parser PRIVATE fmt::fmt)
    target_link_libraries(device_tests PRIVATE microsoft_parser)

    add_library(resetting_loader SHARED core/device/resetting_loader.cpp)
    file(REAL_PATH ${Vulkan_LIBRARY} real_loader)
    target_compile_definitions(resetting_loader PRIVATE KILN_REAL_LOADER="${real_loader}")
    set_target_properties(resetting_loader PROPERTIES OUTPUT_NAME vulkan SUFFIX .so.1 NO_SONAME ON
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/resetting_loader)
    target_compile_definitions(core_tests PRIVATE KILN_RESETTING_LOADER="$<TARGET_FILE_DIR:resetting_loader>")
    add_dependencies(core_tests resetting_loader)
endif()
if(CMAKE_CROSSCOMPILING_EMULATOR) # Under Wine, the layer is the host's, and a test's own variables do not reach it.
    set_property(TEST ${device_tests} preview_test own_shaders_test direct3d_test
        APPEND PROPERTY ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
endif()
if(KILN_SANITIZE) # A sanitizer needs more memory than the one allows, and flags that the other does not pass on.
    set_tests_properties(limits_test install_test PROPERTIES DISABLED ON)
    # Lavapipe leaks a little for each device, and is unloaded before a suppression could name it.
    set_property(TEST ${device_tests} d3d12_loader_test APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
if(KILN_WINDOW)
    add_library(window_driver STATIC ui/window_driver.cpp)
    target_link_libraries(window_driver PUBLIC psokiln::testing psokiln::shell)
    file(GLOB window_sources CONFIGURE_DEPENDS ui/*_test.cpp)
    kiln_tests(window_tests SOURCES ${window_sources} LINK window_driver)
    add_executable(psokiln-screenshots ui/screenshots.cpp)
    target_link_libraries(psokiln-screenshots PRIVATE window_driver)
endif()

if(NOT WIN32) # Dropping a Result must not compile.
    file(CONFIGURE OUTPUT dropped_result.cpp CONTENT "#include \"base/files.h\"\nvoid drop() { psokiln::readFile({}); }\n")
    get_directory_property(definitions COMPILE_DEFINITIONS)
    list(TRANSFORM definitions PREPEND -D)
    add_test(NAME dropped_result_test COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -Werror ${definitions}
        -I${PROJECT_SOURCE_DIR}/core -I${PROJECT_SOURCE_DIR}/core/include dropped_result.cpp)
    set_tests_properties(dropped_result_test PROPERTIES PASS_REGULAR_EXPRESSION "error.*nodiscard")
endif()

if(NOT WIN32) # They read /proc, and time programs through a shell.
    add_subdirectory(bench)
endif()
