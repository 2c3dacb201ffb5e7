add_executable(psokiln-bench main.cpp diagnosis.cpp preview_coverage.cpp engine.cpp command_costs.cpp commands.cpp
    features.cpp growth.cpp live.cpp loading.cpp null_driver.cpp recipes.cpp unity_project.cpp unreal.cpp)
target_link_libraries(psokiln-bench PRIVATE psokiln::testing psokiln::gpu ZLIB::ZLIB)
target_compile_definitions(psokiln-bench PRIVATE KILN_LAYER="${KILN_LAYER}")
if(KILN_WINDOW)
    target_sources(psokiln-bench PRIVATE containers.cpp gallery.cpp preview.cpp window.cpp)
    target_link_libraries(psokiln-bench PRIVATE window_driver)
    target_compile_definitions(psokiln-bench PRIVATE KILN_WINDOW)
endif()
