#version 450
// Three overlapping triangles, made from vertex numbers alone. The last faces away.

layout(set = 0, binding = 0) uniform Frame { vec4 colors[3]; } frame;
layout(push_constant) uniform Draw { float size; } draw;
layout(location = 0) out vec4 color;

void main()
{
    const vec2 corners[] = vec2[](vec2(0, -0.6), vec2(0.55, 0.45), vec2(-0.55, 0.45));
    const vec2 centers[] = vec2[](vec2(-0.3, -0.25), vec2(0.3, -0.1), vec2(0, 0.35));
    int card = gl_VertexIndex / 3;
    vec2 corner = corners[gl_VertexIndex % 3] * vec2(card == 2 ? -1 : 1, 1);
    color = frame.colors[card] * (0.8 + corner.y / 2);
    gl_Position = vec4((centers[card] + corner) * draw.size, 0.5, 1);
}
