kiln_library(analysis PUBLIC psokiln::shader)
