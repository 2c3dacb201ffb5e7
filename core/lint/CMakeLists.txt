kiln_library(lint PUBLIC psokiln::query)
