kiln_library(compare PUBLIC psokiln::analysis)
