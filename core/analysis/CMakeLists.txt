kiln_library(analysis PUBLIC psokiln::model PRIVATE psokiln::shader)
