kiln_library(workspace PUBLIC psokiln::bake)
