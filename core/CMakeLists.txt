# Each library depends only on those above it.
add_subdirectory(pso)
add_subdirectory(model)
add_subdirectory(shader)
add_subdirectory(analysis)
add_subdirectory(formats)
add_subdirectory(bake)
add_subdirectory(report)
