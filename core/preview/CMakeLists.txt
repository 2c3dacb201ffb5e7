kiln_library(preview PUBLIC psokiln::tools PRIVATE PNG::PNG)
