#version 450
layout(constant_id = 0) const int place = 0;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(0.6 - 0.2 * place, 0.2 + 0.2 * place, 0.25, 0.5);
}
