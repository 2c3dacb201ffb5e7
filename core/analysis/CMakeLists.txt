kiln_library(analysis PUBLIC psokiln::query)
