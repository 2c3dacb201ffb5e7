# What runs in a game's process: no Qt.
kiln_library(layer PUBLIC psokiln::link psokiln::vulkan nlohmann_json::nlohmann_json Threads::Threads)
