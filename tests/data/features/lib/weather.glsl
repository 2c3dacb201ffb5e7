#ifndef WEATHER_GLSL
#define WEATHER_GLSL
#ifndef QUALITY
#define QUALITY 1
#endif

vec3 weathered(vec3 color)
{
#ifdef SNOW
    color += 0.5 * sin(gl_FragCoord.y);
#endif
#if QUALITY > 2
    color *= cos(gl_FragCoord.x);
#endif
    return color * (1.0 / QUALITY);
}
#endif
