#version 450
// Two triangles that face opposite ways. Each pipeline's are further right, and nearer.
layout(constant_id = 0) const int place = 0;

void main()
{
    const vec2 corners[] = {{-0.9, -0.9}, {-0.9, 0.0}, {0.3, -0.4}, {-0.9, 0.0}, {0.3, 0.5}, {-0.9, 0.9}};
    gl_Position = vec4(corners[gl_VertexIndex] + vec2(0.3 * place, 0), 0.8 - 0.2 * place, 1);
}
