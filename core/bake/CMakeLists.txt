kiln_library(bake PUBLIC psokiln::formats psokiln::shader PRIVATE nlohmann_json::nlohmann_json)
