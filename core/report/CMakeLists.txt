kiln_library(report PUBLIC psokiln::workspace)
