#include "base/parallel.h"
#include "base/program.h"
#include "benchmarks.h"
#include "pso/text.h"
#include "support/fixtures.h"

#include <QJsonArray>

namespace psokiln::bench {
using namespace test;
namespace {

constexpr std::string_view sharedCode = R"(// What every shader of the library shares.
vec3 shade(vec3 albedo, vec3 normal, vec3 toEye, vec3 sun, float roughness)
{
    vec3 halfway = normalize(toEye + sun);
    float alpha = pow(roughness, 4.0);
    float spread = pow(max(dot(normal, halfway), 0.0), 2.0) * (alpha - 1.0) + 1.0;
    float fresnel = 0.04 + 0.96 * pow(1.0 - max(dot(halfway, toEye), 0.0), 5.0);
    return (albedo + fresnel * alpha / (4.0 * spread * spread)) * max(dot(normal, sun), 0.0);
}
)";

constexpr std::string_view vertexBody = R"(
    vec4 placed = vec4(position, 1.0);
#ifdef SKINNED
    placed = MUL(bones[int(joints.x)], placed) * 0.5 + MUL(bones[int(joints.y)], placed) * 0.5;
#endif
#ifdef SHADOW
    placed.xyz -= 0.01 * sun;
#endif
    world = placed.xyz;
)";

constexpr std::string_view pixelBody = R"(
    vec3 normal = normalize(world);
    vec3 albedo = SAMPLE(world.xy * SCALE).rgb;
    float roughness = 0.8;
    for (int layer = 1; layer < QUALITY; ++layer)
        albedo *= 0.5 + SAMPLE(world.yz * float(layer)).rgb;
#ifdef WET
    roughness *= 0.3 + 0.2 * sin(world.y * 9.0);
#endif
#ifdef SNOW
    albedo += smoothstep(0.3, 0.6, normal.y);
#endif
#ifdef GBUFFER
    color = vec4(albedo, roughness);
#else
    color = vec4(shade(albedo, normal, normalize(eye - world), sun, roughness), 1.0);
#endif
)";

/// The same shaders in one language: what stands before the shared code, and around each stage's body.
struct Language {
    std::string_view name;
    std::string_view extension;
    std::string_view common;
    std::string_view vertex;
    std::string_view pixel;
};

constexpr Language glsl{"GLSL", "glsl", R"(#define MUL(a, b) ((a) * (b))
#define SAMPLE(at) texture(baseMap, at)
layout(binding = 0) uniform Frame { mat4 projection; mat4 bones[8]; vec3 eye; vec3 sun; };
layout(binding = 1) uniform sampler2D baseMap;
)",
                        R"(#version 450
#include "common.inc"
layout(location = 0) in vec3 position;
#ifdef SKINNED
layout(location = 1) in vec4 joints;
#endif
layout(location = 0) out vec3 world;
void main() { BODY gl_Position = projection * placed; })",
                        R"(#version 450
#include "common.inc"
layout(location = 0) in vec3 world;
layout(location = 0) out vec4 color;
void main() { BODY })"};

constexpr Language hlsl{"HLSL", "hlsl", R"(#define vec3 float3
#define vec4 float4
#define MUL mul
#define SAMPLE(at) baseMap.Sample(linearSampler, at)
cbuffer Frame : register(b0) { float4x4 projection; float4x4 bones[8]; float3 eye; float3 sun; };
Texture2D baseMap : register(t1);
SamplerState linearSampler : register(s2);
)",
                        R"(#include "common.inc"
float4 main(float3 position : POSITION,
#ifdef SKINNED
            float4 joints : BLENDINDICES,
#endif
            out float3 world : WORLD) : SV_Position { BODY return mul(projection, placed); })",
                        R"(#include "common.inc"
void main(float3 world : WORLD, out float4 color : SV_Target) { BODY })"};

/// Five materials, each with 11 combinations of features, in three passes and two vertex layouts.
Path writeLibrary(const Scratch& scratch, const Language& language)
{
    scratch.write("common.inc", std::string(language.common).append(sharedCode));
    scratch.write(fmt::format("mesh.{}", language.extension), pso::replaced(language.vertex, "BODY", vertexBody));
    std::vector<std::string> materials;
    for (int scale = 1; const char* name : {"rock", "soil", "bark", "brick", "steel"}) {
        scratch.write(
            fmt::format("{}.{}", name, language.extension),
            pso::replaced(language.pixel, "BODY", pso::replaced(pixelBody, "SCALE", fmt::format("{}.0", ++scale))));
        materials.push_back(fmt::format(R"({{"name": "{0}", "shaders": {{"vs": "mesh.{1}", "ps": "{0}.{1}"}},
  "features": {{"WET": [false, true], "SNOW": [false, true], "QUALITY": [1, 2, 3, 4]}},
  "exclude": [{{"WET": true, "SNOW": true}}, {{"SNOW": true, "QUALITY": 4}}],
  "passes": [{{"name": "forward"}}, {{"name": "gbuffer", "defines": ["GBUFFER"]}},
             {{"name": "shadow", "defines": ["SHADOW"], "shaders": {{"ps": null}}, "state": {{"targets.rt0": "NONE"}}}}],
  "layouts": [{{"name": "static"}}, {{"name": "skinned", "defines": ["SKINNED"],
               "vertex_layout": [{{"format": "R32G32B32_FLOAT"}}, {{"format": "R8G8B8A8_UNORM"}}]}}]}})",
                                        name, language.extension));
    }
    return scratch.write("library.pso.json", fmt::format(R"({{"version": 1, "output": "library.psoa",
"defaults": {{"vertex_layout": [{{"format": "R32G32B32_FLOAT"}}], "state": {{"targets.rt0": "R8G8B8A8_UNORM", "targets.depth": "D32_FLOAT"}}}},
"pipelines": [{}]}})",
                                                         fmt::join(materials, ",\n")));
}

/// Gives the shaders that it compiled, as "rock.hlsl+WET".
std::vector<std::string> bakeWithCache(const Path& recipe, const Path& cache)
{
    const Outcome baked = cli({"bake", recipe, "--json", "--no-backup"}, {"PSOKILN_CACHE=" + pathText(cache)});
    if (baked.exitCode != 0)
        throw std::runtime_error(baked.errors.toStdString());
    return mapped(baked.json()["compiled_shaders"].toArray(),
                  [](const auto& it) { return it.toString().toStdString(); });
}

void runGlslc(const Scratch& scratch, const std::string& shader)
{
    const std::vector<std::string_view> parts = pso::split(shader, '+');
    std::vector<std::string> arguments{"-O",
                                       "-fauto-bind-uniforms",
                                       "-fauto-map-locations",
                                       "-o-",
                                       shader.starts_with("mesh") ? "-fshader-stage=vert" : "-fshader-stage=frag",
                                       toUtf8(scratch / parts[0])};
    for (const std::string_view define : std::span(parts).subspan(1))
        arguments.push_back(fmt::format("-D{}", define));
    if (const Program::Output output = must(Program{{"glslc"}}.run(arguments)); output.exitCode != 0)
        throw std::runtime_error(output.errors);
}

void measureLibrary(const Language& language, double goal)
{
    const Scratch scratch;
    const Scratch caches;
    const Path recipe = writeLibrary(scratch, language);
    const Path cache = caches / "kept";
    const std::vector<std::string> shaders = bakeWithCache(recipe, cache);
    int bakes = 0;
    const auto bakeFromNothing = [&] { bakeWithCache(recipe, caches / std::to_string(++bakes)); };
    const auto runEach = [&] { std::ranges::for_each(shaders, std::bind_front(runGlslc, std::cref(scratch))); };
    const auto runOnEveryCore = [&] {
        forEachInParallel(shaders.size(), [&](std::size_t i) { runGlslc(scratch, shaders[i]); });
    };
    fmt::print("\n{}: {} pipelines and {} shaders, from a recipe of {} bytes. Against glslc on every core, a full bake "
               "takes {:.2f}.\n\n",
               language.name, openProject(recipe).archive().size(), shaders.size(), contentOf(recipe).size(),
               ratioOf(bakeFromNothing, runOnEveryCore, 3));
    const double ratio = ratioOf(bakeFromNothing, runEach, 3);

    scratch.write("common.inc", fmt::format("/* A comment\n   of two lines. */\n{}{}", language.common, sharedCode));
    const std::size_t afterComment = bakeWithCache(recipe, cache).size();
    const Scratch elsewhere;
    elsewhere.copyFolder(scratch.folder());
    const std::size_t afterMoving = bakeWithCache(elsewhere / "library.pso.json", cache).size();
    const auto vertexShaders =
        std::ranges::count_if(shaders, [](const std::string& it) { return it.starts_with("mesh"); });
    printGoals({{"A full bake, over a `glslc` run for each shader", ratio, goal},
                {"Shaders compiled after a comment in a shared include changes", static_cast<double>(afterComment), 0},
                {"Shaders compiled after the project moves", static_cast<double>(afterMoving), 0},
                {"Vertex shaders compiled, which read two of the six defines", static_cast<double>(vertexShaders), 4}});
}

} // namespace

void bakingFeatures()
{
    measureLibrary(glsl, 0.25);
    measureLibrary(hlsl, 0.4);
}

} // namespace psokiln::bench
