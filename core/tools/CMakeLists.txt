kiln_library(tools PUBLIC psokiln::model Qt6::Core)
