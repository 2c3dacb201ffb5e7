kiln_library(state PUBLIC psokiln::model psokiln::vulkan)
