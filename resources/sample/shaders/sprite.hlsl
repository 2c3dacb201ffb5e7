// Particles and the interface.
#include "common.hlsli"

Sprite billboard(float3 center : POSITION, float2 uv : TEXCOORD0, float4 color : COLOR)
{
    float3 right = normalize(cross(float3(0, 1, 0), cameraPosition - center));
    float3 corner = center + (right * (uv.x - 0.5) + float3(0, 0.5 - uv.y, 0)) * color.a;
    Sprite result = {mul(viewProjection, float4(corner, 1)), uv, color * tint};
    return result;
}

Sprite onScreen(float3 pixel : POSITION, float2 uv : TEXCOORD0, float4 color : COLOR)
{
    Sprite result = {float4(pixel.xy / screenSize * 2 - 1, 0, 1), uv, color};
    return result;
}

float4 textured(Sprite sprite) : SV_Target
{
    return baseMap.Sample(linearSampler, sprite.uv) * sprite.color;
}

float4 soft(Sprite sprite) : SV_Target
{
    float sceneDepth = detailMap.Load(int3(sprite.position.xy, 0)).r;
    return textured(sprite) * float4(1, 1, 1, saturate((sceneDepth - sprite.position.z) * 400));
}

float4 glyph(Sprite sprite) : SV_Target
{
    float edge = baseMap.Sample(linearSampler, sprite.uv).r - 0.5;
    return sprite.color * float4(1, 1, 1, saturate(edge / fwidth(edge) + 0.5));
}

float4 flatColor(Sprite sprite) : SV_Target
{
    return sprite.color;
}
