kiln_library(query PUBLIC psokiln::formats)
