kiln_library(report PUBLIC psokiln::bake PRIVATE nlohmann_json::nlohmann_json Qt6::Core)
