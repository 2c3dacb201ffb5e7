#include "common.hlsli"

RWStructuredBuffer<float4> items : register(u0);
RWStructuredBuffer<uint> counts : register(u1);

// Items are pairs: a position with its age, then a velocity.
[numthreads(64, 1, 1)]
void simulate(uint3 id : SV_DispatchThreadID)
{
    const float frame = 1.0 / 60;
    float3 velocity = items[2 * id.x + 1].xyz + float3(windStrength, -9.8, 0) * frame;
    items[2 * id.x] += float4(velocity, 1) * frame;
    items[2 * id.x + 1].xyz = velocity * 0.99;
}

// Items are bounding spheres. Counts gets the number of visible ones, then their indices.
[numthreads(64, 1, 1)]
void cull(uint3 id : SV_DispatchThreadID)
{
    float4 center = mul(viewProjection, float4(items[id.x].xyz, 1));
    if (all(abs(center.xy) < center.w + items[id.x].w)) {
        uint place;
        InterlockedAdd(counts[0], 1, place);
        counts[place + 1] = id.x;
    }
}

[numthreads(16, 16, 1)]
void histogram(uint3 id : SV_DispatchThreadID)
{
    float stops = log2(luminance(baseMap.Load(int3(id.xy, 0)).rgb) + 1e-4);
    InterlockedAdd(counts[(uint)clamp(stops * 4 + 32, 0, 63)], 1);
}
