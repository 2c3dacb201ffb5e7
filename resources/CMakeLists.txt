# The sample project: HLSL to SPIR-V, then baked by the command line that was just built.
if(NOT GLSLC)
    message(STATUS "Building without the sample, which needs glslc")
    return()
endif()
set(sample_source ${CMAKE_CURRENT_SOURCE_DIR}/sample)
set(sample ${PROJECT_BINARY_DIR}/share/psokiln/sample)
file(MAKE_DIRECTORY ${sample}/spirv)

# sample_shader(NAME STAGE FILE ENTRY [DEFINE...])
function(sample_shader name stage file entry)
    set(stage_vs vert)
    set(stage_ps frag)
    set(stage_cs comp)
    list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE defines)
    set(output ${sample}/spirv/${name}.${stage}.spv)
    add_custom_command(OUTPUT ${output}
        COMMAND ${GLSLC} -x hlsl -O -fshader-stage=${stage_${stage}} -fentry-point=${entry} ${defines}
            -fauto-map-locations -fauto-bind-uniforms -fhlsl-iomap
            -ftexture-binding-base 100 -fssbo-binding-base 100 -fsampler-binding-base 200
            -fimage-binding-base 300 -fuav-binding-base 300
            ${sample_source}/shaders/${file}.hlsl -o ${output}
        DEPENDS ${sample_source}/shaders/${file}.hlsl ${sample_source}/shaders/common.hlsli
        COMMENT "Compiling sample shader ${name}.${stage}")
    set(sample_shaders ${sample_shaders} ${output} PARENT_SCOPE)
endfunction()

foreach(motion static skinned wind waves)
    string(TOUPPER ${motion} define)
    sample_shader(${motion} vs mesh vertex ${define})
    if(NOT motion STREQUAL waves)
        sample_shader(${motion}-shadow vs mesh vertex ${define} SHADOW)
    endif()
endforeach()
foreach(entry standard plain triplanar emissive skin leaf glass water cutout)
    sample_shader(${entry} ps surface ${entry})
endforeach()
foreach(entry billboard onScreen)
    sample_shader(${entry} vs sprite ${entry})
endforeach()
foreach(entry textured soft glyph flatColor)
    sample_shader(${entry} ps sprite ${entry})
endforeach()
sample_shader(fullScreen vs post fullScreen)
foreach(entry sky bright blur toneMap smoothEdges)
    sample_shader(${entry} ps post ${entry})
endforeach()
foreach(entry simulate cull histogram)
    sample_shader(${entry} cs compute ${entry})
endforeach()

add_custom_command(OUTPUT ${sample}/emberfall.psoa
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${sample_source} ${sample}
    COMMAND psokiln-cli bake ${sample}/emberfall.pso.json
    DEPENDS psokiln-cli ${sample_source}/emberfall.pso.json ${sample_shaders}
    COMMENT "Baking the sample")
add_custom_target(sample ALL DEPENDS ${sample}/emberfall.psoa)
add_dependencies(programs sample)
