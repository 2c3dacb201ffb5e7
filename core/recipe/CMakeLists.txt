kiln_library(recipe PUBLIC psokiln::compare psokiln::lint)
