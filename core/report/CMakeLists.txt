kiln_library(report PUBLIC psokiln::state)
