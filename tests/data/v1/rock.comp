#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer Counts { uint count; } counts[];
void main() { counts[gl_WorkGroupID.x].count = 0; }
