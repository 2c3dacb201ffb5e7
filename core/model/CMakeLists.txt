kiln_library(model PUBLIC psokiln::pso fmt::fmt PRIVATE Qt6::Core Threads::Threads)
