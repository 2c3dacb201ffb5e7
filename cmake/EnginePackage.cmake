# What find_package(psokiln) finds: the libraries, their headers, psokiln_bake() and the example.
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/psokiln)
foreach(name pso vulkan d3d12)
    if(TARGET kiln_${name})
        install(TARGETS kiln_${name} EXPORT psokilnTargets COMPONENT engine)
        add_dependencies(programs kiln_${name})
    endif()
endforeach()
install(EXPORT psokilnTargets NAMESPACE psokiln:: DESTINATION ${package} COMPONENT engine)
install(DIRECTORY core/include/ TYPE INCLUDE COMPONENT engine)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/psokiln COMPONENT engine)

include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/psokilnConfig.cmake.in psokilnConfig.cmake INSTALL_DESTINATION ${package}
    PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(psokilnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/psokilnConfig.cmake ${PROJECT_BINARY_DIR}/psokilnConfigVersion.cmake
    cmake/psokilnBake.cmake DESTINATION ${package} COMPONENT engine)
