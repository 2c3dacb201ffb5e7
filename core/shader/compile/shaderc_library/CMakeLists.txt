# Only the worker links it: the compiler is large, and bad input can crash it.
kiln_library(shaderc PUBLIC psokiln::shader
    PRIVATE ${SHADERC_LIBRARY} glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits
        SPIRV-Tools-opt SPIRV-Tools-static)
target_include_directories(kiln_shaderc SYSTEM PRIVATE ${SHADERC_INCLUDE_DIR})
if(KILN_SANITIZE) # glslang is built without the type information that this check needs.
    target_compile_options(kiln_shaderc PRIVATE -fno-sanitize=vptr)
endif()
