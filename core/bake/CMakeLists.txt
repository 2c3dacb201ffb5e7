kiln_library(bake PUBLIC psokiln::formats PRIVATE  Qt6::Core)
