kiln_library(operations PUBLIC psokiln::workspace psokiln::report)
