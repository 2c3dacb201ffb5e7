// Pixel shaders for lit surfaces. MOSS, SNOW and WET are the features of the cliff.
#include "common.hlsli"

Texture2D shadowMap : register(t2);
SamplerComparisonState shadowSampler : register(s1);

float sunVisibility(float3 worldPosition)
{
    float4 inLight = mul(lightViewProjection, float4(worldPosition, 1));
    float2 uv = inLight.xy * float2(0.5, -0.5) + 0.5;
    float lit = 0;
    for (int tap = 0; tap < 4; ++tap)
        lit += shadowMap.SampleCmpLevelZero(shadowSampler, uv + (float2(tap & 1, tap >> 1) - 0.5) / 2048, inLight.z);
    return lit / 4;
}

float3 shade(Surface surface, float3 albedo, float3 normal)
{
    float3 toEye = normalize(cameraPosition - surface.worldPosition);
    float3 halfway = normalize(toEye + sunDirection);
    float alpha = pow(roughness, 4);
    float spread = pow(saturate(dot(normal, halfway)), 2) * (alpha - 1) + 1;
    float3 fresnel = lerp(lerp(0.04, albedo, metalness), 1, pow(1 - saturate(dot(halfway, toEye)), 5));
    float3 reflected = albedo * (1 - metalness) + fresnel * alpha / (4 * spread * spread);
    float3 sun = sunColor * saturate(dot(normal, sunDirection)) * sunVisibility(surface.worldPosition);
    return withFog(reflected * sun + albedo * skyColor * (0.5 + 0.5 * normal.y), surface.worldPosition);
}

float3 bumped(Surface surface, float2 uv)
{
    float2 slope = detailMap.Sample(linearSampler, uv).xy * 2 - 1;
    float3 tangent = normalize(ddx(surface.worldPosition) * ddy(uv).y - ddy(surface.worldPosition) * ddx(uv).y);
    return normalize(surface.normal + slope.x * tangent + slope.y * cross(surface.normal, tangent));
}

float4 albedoOf(Surface surface)
{
    return baseMap.Sample(linearSampler, surface.uv) * tint;
}

float4 standard(Surface surface) : SV_Target
{
    float4 albedo = albedoOf(surface);
    return float4(shade(surface, albedo.rgb, bumped(surface, surface.uv)), albedo.a);
}

float4 plain(Surface surface) : SV_Target
{
    return float4(shade(surface, albedoOf(surface).rgb, normalize(surface.normal)), 1);
}

float4 triplanar(Surface surface) : SV_Target
{
    float3 weights = pow(abs(surface.normal), 4);
    float3 at = surface.worldPosition * 0.25;
    float3 albedo = baseMap.Sample(linearSampler, at.yz).rgb * weights.x
                  + baseMap.Sample(linearSampler, at.xz).rgb * weights.y
                  + baseMap.Sample(linearSampler, at.xy).rgb * weights.z;
    albedo /= dot(weights, 1);
    float3 normal = bumped(surface, at.xz);
#ifdef MOSS
    float patches = baseMap.Sample(linearSampler, at.xy * 1.7 + at.z).g;
    albedo = lerp(albedo, float3(0.07, 0.2, 0.02), smoothstep(0.1, 0.5, patches - 0.4 * normal.y + 0.15));
#endif
#ifdef SNOW
    albedo = lerp(albedo, float3(0.75, 0.85, 1), smoothstep(0.25, 0.5, normal.y));
#endif
#ifdef WET
    float3 mirrored = reflect(normalize(surface.worldPosition - cameraPosition), normal);
    float3 glint = sunColor * pow(saturate(dot(mirrored, sunDirection)), 40);
    return float4(shade(surface, albedo * 0.35, normal) + 0.6 * glint, 1);
#else
    return float4(shade(surface, albedo, normal), 1);
#endif
}

float4 emissive(Surface surface) : SV_Target
{
    float4 albedo = albedoOf(surface);
    float pulse = detailMap.Sample(linearSampler, surface.uv + time * 0.02).r;
    return float4(withFog(albedo.rgb * glow * (0.6 + pulse), surface.worldPosition), albedo.a);
}

float4 skin(Surface surface) : SV_Target
{
    float3 albedo = albedoOf(surface).rgb;
    float scatter = smoothstep(-0.4, 0.2, dot(surface.normal, sunDirection));
    return float4(shade(surface, albedo, bumped(surface, surface.uv)) + albedo * float3(0.3, 0.05, 0.02) * scatter, 1);
}

float4 leaf(Surface surface, bool isFront : SV_IsFrontFace) : SV_Target
{
    float4 albedo = albedoOf(surface);
    clip(albedo.a - cutoff);
    float3 normal = normalize(isFront ? surface.normal : -surface.normal);
    float3 through = albedo.rgb * sunColor * 0.3 * saturate(-dot(normal, sunDirection));
    return float4(shade(surface, albedo.rgb, normal) + through, albedo.a);
}

float4 glass(Surface surface) : SV_Target
{
    float4 albedo = albedoOf(surface);
    float rim = pow(1 - saturate(dot(normalize(cameraPosition - surface.worldPosition), surface.normal)), 5);
    return float4(shade(surface, albedo.rgb, surface.normal) + skyColor * rim, lerp(albedo.a, 1, rim));
}

float4 water(Surface surface) : SV_Target
{
    float3 normal = normalize(bumped(surface, surface.uv + time * 0.03) + bumped(surface, surface.uv * 2.3 - time * 0.05));
    return float4(shade(surface, tint.rgb, normal), tint.a);
}

void cutout(Surface surface)
{
    clip(albedoOf(surface).a - cutoff);
}
