// Shared by every shader of Emberfall, the sample game.

cbuffer Frame : register(b0)
{
    float4x4 viewProjection;
    float4x4 lightViewProjection;
    float3 cameraPosition;
    float time;
    float3 sunDirection;
    float exposure;
    float3 sunColor;
    float fogDensity;
    float3 skyColor;
    float windStrength;
    float2 screenSize;
};

cbuffer Object : register(b1)
{
    float4x4 world;
    float4 tint;
    float roughness;
    float metalness;
    float cutoff;
    float glow;
};

Texture2D baseMap : register(t0);
Texture2D detailMap : register(t1);
SamplerState linearSampler : register(s0);

struct Surface {
    float4 position : SV_Position;
    float3 worldPosition : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Sprite {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
};

float luminance(float3 color)
{
    return dot(color, float3(0.2126, 0.7152, 0.0722));
}

float3 withFog(float3 color, float3 worldPosition)
{
    return lerp(skyColor, color, exp(-fogDensity * distance(worldPosition, cameraPosition)));
}
