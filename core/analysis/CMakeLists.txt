kiln_library(analysis PUBLIC psokiln::model)
