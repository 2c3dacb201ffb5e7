#version 450
#include "weather.glsl"
layout(location = 0) out vec4 color;
#ifdef WET
layout(binding = 0) uniform sampler2D puddles;
#endif

void main()
{
    color = vec4(weathered(vec3(1, 0, 0)), 1);
#ifdef WET
    color.b += texture(puddles, gl_FragCoord.xy).b;
#endif
}
