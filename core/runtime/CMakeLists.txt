# Between a pipeline and a graphics API: no Qt. Each is built where its API's headers are.
if(Vulkan_INCLUDE_DIR)
    add_subdirectory(vulkan)
endif()
if(WIN32 OR VKD3D_INCLUDE_DIR)
    add_subdirectory(d3d12)
endif()
