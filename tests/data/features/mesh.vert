#version 450
layout(location = 0) in vec3 position;
#ifdef SKINNED
layout(location = 1) in vec3 offset;
#endif

void main()
{
    gl_Position = vec4(0.5 * position.xy, 0.5, 1);
#ifdef SKINNED
    gl_Position.xy += offset.xy;
#endif
#ifdef SHADOW
    gl_Position.z += 0.01;
#endif
}
