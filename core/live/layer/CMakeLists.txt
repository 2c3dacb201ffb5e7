# What runs in a game's process: no Qt.
kiln_library(layer PUBLIC psokiln::link nlohmann_json::nlohmann_json Threads::Threads)
