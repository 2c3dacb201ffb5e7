kiln_library(report PUBLIC psokiln::bake psokiln::preview PRIVATE nlohmann_json::nlohmann_json Qt6::Core)
