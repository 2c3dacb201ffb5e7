kiln_library(gpu PUBLIC psokiln::assets psokiln::vulkan Vulkan::Headers)
# The loader is opened when a device is made, so that the worker can run DXC on a machine that has none.
target_compile_definitions(kiln_gpu PUBLIC VK_NO_PROTOTYPES VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL=0)

kiln_embed_shader(kiln_gpu scene.vert.inc scene.vert)
kiln_embed_shader(kiln_gpu scene.frag.inc scene.frag)
kiln_embed_shader(kiln_gpu dual_source.frag.inc scene.frag -DDUAL_SOURCE)
target_include_directories(kiln_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
