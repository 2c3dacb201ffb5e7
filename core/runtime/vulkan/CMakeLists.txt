kiln_engine_library(vulkan PUBLIC psokiln::pso PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(kiln_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${Vulkan_INCLUDE_DIR}>)
