// Vertex shaders for meshes. SKINNED, WIND and WAVES pick how a vertex moves; SHADOW picks the camera.
#include "common.hlsli"

#ifdef SKINNED
StructuredBuffer<float4x4> bones : register(t4);
#endif

Surface mesh(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0
#ifdef SKINNED
    , uint4 joints : BLENDINDICES, float4 weights : BLENDWEIGHT
#endif
)
{
#ifdef SKINNED
    float4x4 skin = bones[joints.x] * weights.x + bones[joints.y] * weights.y
                  + bones[joints.z] * weights.z + bones[joints.w] * weights.w;
    position = mul(skin, float4(position, 1)).xyz;
    normal = mul((float3x3)skin, normal);
#endif
    Surface result;
    result.worldPosition = mul(world, float4(position, 1)).xyz;
#ifdef WIND
    float gust = sin(time * 1.7 + result.worldPosition.x * 0.3) + 0.4 * sin(time * 4.1 + result.worldPosition.z);
    result.worldPosition.xz += gust * windStrength * position.y * position.y;
#endif
#ifdef WAVES
    result.worldPosition.y += 0.15 * sin(time + dot(result.worldPosition.xz, float2(0.8, 0.5)));
#endif
#ifdef SHADOW
    result.position = mul(lightViewProjection, float4(result.worldPosition, 1));
#else
    result.position = mul(viewProjection, float4(result.worldPosition, 1));
#endif
    result.normal = normalize(mul((float3x3)world, normal));
    result.uv = uv;
    return result;
}
