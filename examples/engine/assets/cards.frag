#version 450

layout(constant_id = 0) const int BANDS = 0; // With none, the shading is smooth.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    result = BANDS == 0 ? color : ceil(color * BANDS) / BANDS;
}
