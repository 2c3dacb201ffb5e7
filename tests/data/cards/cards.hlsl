// Three overlapping triangles, made from vertex numbers alone. The last faces away.

struct Corner {
    float4 position : SV_Position;
    float4 color : COLOR;
    [[vk::builtin("PointSize")]] float size : PSIZE; // For a variant that fills with points.
};

Corner place(uint vertex : SV_VertexID)
{
    const float2 corners[] = {float2(0, -0.6), float2(0.55, 0.45), float2(-0.55, 0.45)};
    const float3 centers[] = {float3(-0.3, -0.25, 0.4), float3(0.3, -0.1, 0.6), float3(0, 0.35, 0.5)};
    const float4 colors[] = {float4(0.9, 0.3, 0.1, 0.7), float4(0.1, 0.6, 0.9, 0.5), float4(0.3, 0.8, 0.2, 0.6)};
    uint card = vertex / 3;
    float2 corner = corners[vertex % 3] * float2(card == 2 ? -1 : 1, 1);
    // Each leans, so that they cut through one another.
    Corner result = {float4(centers[card] + float3(corner, corner.x * (card - 1.0) * 0.9), 1), colors[card], 1};
    return result;
}

float4 paint(float4 color : COLOR) : SV_Target
{
    return color;
}
