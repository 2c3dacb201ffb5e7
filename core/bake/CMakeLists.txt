kiln_library(bake PUBLIC psokiln::formats PRIVATE simdjson::simdjson)
