kiln_library(operations PUBLIC psokiln::live psokiln::workspace psokiln::report)
