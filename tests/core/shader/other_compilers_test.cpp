#include "bake/validation.h"
#include "pso/text.h"
#include "shader/compile/compiler.h"
#include "shader/compile/source_compiler.h"
#include "shader/read/listing.h"
#include "shader/read/newer_spirv.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

using Instruction = SpirvModule::Instruction;

/// The compute shader of the frozen sample, with more instructions, each before the first of an opcode.
Blob computeShaderWith(const std::vector<std::pair<SpvOp, Instruction>>& additions)
{
    SpirvModule module(contentOf(testData("v1/count.cs.spv")));
    module.header[3] += 1000;
    for (const auto& [before, added] : additions)
        module.instructions.insert(std::ranges::find(module.instructions, before, &Instruction::opcode), added);
    return joined(std::array{module.bytes()});
}

Bytes codeOf(const Archive& archive, Stage stage)
{
    return archive.components[archive.bytecodeOf(archive[0], stage)].stored.view();
}

} // namespace

/// Shaders as other compilers and other authors write them.
class OtherCompilersTest : public QObject {
    Q_OBJECT

    /// `members` are those of one pipeline.
    Result<Project> projectOf(std::string_view members) const
    {
        return tryOpen(m_folder->write(
            "it.pso.json", fmt::format(R"({{"version": 1, "pipelines": [{{"name": "it", {}}}]}})", members)));
    }

    Result<Project> hlslProject(std::string_view source, std::string_view more = "") const
    {
        m_folder->write("it.hlsl", source);
        return projectOf(fmt::format(
            R"("shaders": {{"vs": {{"file": "it.hlsl", "entry": "vs"}}, "ps": {{"file": "it.hlsl", "entry": "ps"}}}}{})",
            more));
    }

    Result<Project> computeProject(std::string_view file, std::string_view source, std::string_view more = "") const
    {
        m_folder->write(file, source);
        return projectOf(fmt::format(R"("shaders": {{"cs": {{"file": "{}"{}}}}})", file, more));
    }

    static const Reflection& shaderOf(const Project& project, Stage stage)
    {
        return *project.shaders().of(project.archive(), project.archive()[0], stage);
    }

    std::optional<Scratch> m_folder;

private Q_SLOTS:
    void init() { m_folder.emplace(); }

    void aNewerModuleBakesWithANoteAndIsStillRead()
    {
        const Reflection plain = must(reflect(computeShaderWith({}), Stage::cs));
        const SpirvModule original(computeShaderWith({}));
        const std::uint32_t entry =
            std::ranges::find(original.instructions, SpvOpEntryPoint, &Instruction::opcode)->operands[1];
        const std::pair<std::string, Blob> modules[] = {
            {"source language 99", computeShaderWith({{SpvOpDecorate, {SpvOpSource, {99, 1}}}})},
            {"capability 9000", computeShaderWith({{SpvOpCapability, {SpvOpCapability, {9000}}}})},
            {"execution mode 9001", computeShaderWith({{SpvOpExecutionMode, {SpvOpExecutionMode, {entry, 9001}}}})},
            // A new type, and code that uses it.
            {"opcode 9002", computeShaderWith({{SpvOpFunction, {9002, {900}}},
                                               {SpvOpFunction, {SpvOpTypePointer, {901, SpvStorageClassPrivate, 900}}},
                                               {SpvOpReturn, {SpvOpUndef, {900, 902}}}})}};
        for (const auto& [feature, code] : modules) {
            const Project project = must(computeProject("new.spv", pso::asText(code)));
            QVERIFY(pso::sameBytes(codeOf(project.archive(), Stage::cs), code));
            const Reflection& shader = shaderOf(project, Stage::cs);
            QCOMPARE(toList(shader.newerFeatures), QStringList{feature.c_str()});
            QVERIFY(shader.threadGroup == plain.threadGroup);
            QVERIFY(shader.resources.size() == plain.resources.size());
            QVERIFY(shader.resources.at(0).isUsed);
            for (const ListingKind kind : {ListingKind::disassembly, ListingKind::glsl})
                QVERIFY(must(listBytecode(code, Stage::cs, {}, kind)).find(feature) != std::string::npos);
            const QJsonValue report =
                cli({"bake", *m_folder / "it.pso.json", "-o", *m_folder / "it.psoa", "--json"}).json();
            QVERIFY(report["notes"][0].toString().contains(feature.c_str()));
        }
    }

    void aMalformedModuleIsNotTakenForANewerOne()
    {
        const std::pair<SpvOp, Instruction> undefinedId{SpvOpReturn, {SpvOpUndef, {900, 902}}};
        for (const Blob& code : {computeShaderWith({{SpvOpReturn, {3000}}}), computeShaderWith({undefinedId}),
                                 computeShaderWith({undefinedId, {SpvOpDecorate, {SpvOpSource, {11, 1}}}})})
            QVERIFY(errorOf(computeProject("bad.spv", pso::asText(code))).contains("not valid"));
    }

    void aTextureAndASamplerShareABinding()
    {
        const auto source = [](std::string_view second) {
            return fmt::format(R"(#version 450
                layout(binding = 1) uniform texture2D image;
                layout(binding = 1) uniform sampler filtering;
                layout(binding = {}) buffer Data {{ vec4 color; }};
                void main() {{ color = textureLod(sampler2D(image, filtering), vec2(0), 0); }})",
                               second);
        };
        const Archive archive = must(computeProject("it.comp", source("0"))).archive();
        const auto layout =
            must(VulkanLayout::decode(archive.components[archive[0].components[Slot::bindings]].bytes().view()));
        QCOMPARE(layout.find(0, 1)->type, combinedImageSampler);
        QVERIFY(errorOf(computeProject("it.comp", source("1"))).contains("is both"));
    }

    void aSourceGetsTheOldestTargetThatCompilesIt()
    {
        const auto* plain = "#version 460\nvoid main() {}";
        const auto* wave =
            "RWBuffer<uint> b; [numthreads(8,1,1)] void main(uint i : SV_GroupIndex) { b[i] = WaveActiveSum(i); }";
        const auto* rays = R"(#version 460
            #extension GL_EXT_ray_query : require
            layout(binding = 0) uniform accelerationStructureEXT scene;
            void main() { rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0, vec3(1), 1); })";
        const auto modelOf = [](const Result<Project>& project) { return shaderOf(must(project), Stage::cs).model; };
        QCOMPARE(modelOf(computeProject("it.comp", plain)), "SPIR-V 1.0");
        QCOMPARE(modelOf(computeProject("it.hlsl", wave)), "SPIR-V 1.3");
        const Project traced = must(computeProject("it.comp", rays));
        QCOMPARE(shaderOf(traced, Stage::cs).resources.at(0).kindName(), "acceleration structure");

        const Project chosen = must(computeProject("it.comp", plain, R"(, "target_env": "vulkan1.2")"));
        QCOMPARE(shaderOf(chosen, Stage::cs).model, "SPIR-V 1.5");
        QVERIFY(formatRecipe(chosen.recipe()).find("vulkan1.2") != std::string::npos);
        QVERIFY(!computeProject("it.hlsl", wave, R"(, "target_env": "vulkan1.0")"));
        QVERIFY(errorOf(computeProject("it.comp", plain, R"(, "target_env": "opengl")")).contains("vulkan1.3"));
    }

    void shadercsLimitsAreWorkedRoundOrNamed()
    {
        QVERIFY(computeProject("it.hlsl", "RWBuffer<float4> b; [numthreads(1,1,1)] void main() { b[0] = "
                                          "select(and(b[0] > 0, b[1] > 0), b[0], 0); }"));
        const auto refused = computeProject(
            "it.hlsl", "template <typename T> T twice(T x) { return 2 * x; } [numthreads(1,1,1)] void main() {}");
        QVERIFY(!refused);
        QVERIFY(refused.error().nextStep().find("DXC") != std::string::npos);
    }

    void aCrashInTheOptimiserIsWorkedRound()
    {
        const SharedBytes code(contentOf(testData("v1/count.cs.spv")));
        const auto crashesWhenOptimising = [&](const CompilerRequest& request) -> Result<CompilerReply> {
            return request.shader.keepsNames ? CompilerReply{.output = code}
                                             : CompilerReply{.complaint = fmt::format("{} crashed.", compilerGuest)};
        };
        const CompilerReply reply = must(shadercCompiler.compile({"it.comp", Stage::cs}, crashesWhenOptimising));
        QVERIFY(pso::sameBytes(reply.output.view(), code.view()));
    }

    void vertexElementsFeedTheirSemantics()
    {
        const auto* source = R"(
            float4 vs(float2 uv : TexCoord1, float2x2 world : WORLD, float3 p : POSITION) : SV_Position { return float4(p + mul(world, uv).xxy, 1); }
            float4 ps() : SV_Target { return 1; })";
        const auto layoutWith = [](std::string_view last) {
            return fmt::format(R"(, "vertex_layout": [{{"semantic": "POSITION0", "format": "R32G32B32_FLOAT"}},
                {{"semantic": "WORLD", "index": 1, "format": "R32G32_FLOAT"}}, {{"semantic": "world", "format": "R32G32_FLOAT"}},
                {{"semantic": "{}", "index": 1, "format": "R32G32_FLOAT"}}])",
                               last);
        };
        const Archive archive = must(hlslProject(source, layoutWith("TEXCOORD"))).archive();
        for (int i = 0; i < 4; ++i)
            QCOMPARE(archive.state(archive[0]).get("vertex.attr#.location", i).bits, 3U - i);
        Job job;
        QCOMPARE(must(newErrors(must(hlslProject(source, layoutWith("COLOR"))), job)).at(0).codeName(), "vertex_input");
    }

    void stagesMeetBySemantic()
    {
        const std::string vertices =
            R"(struct V { float4 p : SV_Position; float4 color : COLOR; float4 uv[2] : TEXCOORD0; };
            V vs() { V o; o.p = 0; o.color = 1; o.uv[0] = 2; o.uv[1] = 3; return o; })";
        const Project project = must(hlslProject(
            vertices + "float4 ps(float3 uv : TEXCOORD1, float4 c : Color0) : SV_Target { return uv.xyzz + c; }"));
        const std::vector<Signal>& inputs = shaderOf(project, Stage::ps).inputs;
        QVERIFY(inputs.at(0).typeName() == "float4");
        QVERIFY(inputs[0].location == 0);
        QVERIFY(inputs.at(1).typeName() == "float3");
        QVERIFY(inputs[1].location == 2);
        QVERIFY(validateSpirv(codeOf(project.archive(), Stage::ps)));
        QVERIFY(pso::asText(codeOf(project.archive(), Stage::vs)).find("SPV_GOOGLE") == std::string::npos);

        QVERIFY(errorOf(hlslProject(vertices + "float4 ps(float4 n : NORMAL) : SV_Target { return n; }"))
                    .contains("takes NORMAL0"));
        const std::string fixed =
            vertices +
            "\n#define AT(n) [[vk::location(n)]]\nfloat4 ps(AT(1) float4 n : NORMAL) : SV_Target { return n; }";
        for (int run = 0; run < 2; ++run) // The second comes from the cache.
            QCOMPARE(shaderOf(must(hlslProject(fixed)), Stage::ps).inputs.at(0).location, 1U);

        // A location in one entry point says nothing of another.
        const Project mixed = must(hlslProject(vertices + R"(
            float4 other([[vk::location(0)]] float3 uv : TEXCOORD1) : SV_Target { return 1; }
            float4 ps(float3 uv : TEXCOORD1) : SV_Target { return uv.xyzz; })"));
        QCOMPARE(shaderOf(mixed, Stage::ps).inputs.at(0).location, 2U);
        QVERIFY(errorOf(hlslProject(vertices +
                                    "float4 ps(float4 a : COLOR, float4 b : COLOR0) : SV_Target { return a + b; }"))
                    .contains("takes COLOR0 twice"));
    }

    void whatGlslcGetsWrongIsRefused()
    {
        const std::string nested = R"(struct Pair { float4 a; float4 b; };
            struct V { float4 p : SV_Position; float4 c : COLOR; Pair pair : TEXCOORD0; };
            V vs() { return (V)1; })";
        QVERIFY(errorOf(hlslProject(nested + "float4 ps(float4 b : TEXCOORD1) : SV_Target { return b; }"))
                    .contains("semantic of a struct"));
        const Project same = must(hlslProject(
            nested +
            "float4 ps(Pair pair : TEXCOORD0, float3 c : COLOR) : SV_Target { return pair.a + pair.b + c.x; }"));
        QCOMPARE(shaderOf(same, Stage::ps).inputs.at(0).typeName(), "float3");

        m_folder->write("it.hlsl", R"(struct V { float4 p : SV_Position; float4 uv[2] : TEXCOORD0; };
            [maxvertexcount(3)] void main(triangle V all[3], inout TriangleStream<V> to) { to.Append(all[2]); })");
        QVERIFY(errorOf(projectOf(R"("shaders": {"gs": "it.hlsl"})")).contains("compiles wrongly"));
    }

    void aPromotedExtensionIsNewerAndNotMalformed()
    {
        Words name(10);
        std::ranges::copy(std::string_view("SPV_KHR_compute_shader_derivatives"), reinterpret_cast<char*>(name.data()));
        name.pop_back();
        const Blob code =
            computeShaderWith({{SpvOpCapability, {SpvOpCapability, {SpvCapabilityComputeDerivativeGroupLinearNV}}},
                               {SpvOpExtInstImport, {SpvOpExtension, name}}});
        QVERIFY(computeProject("new.spv", pso::asText(code)));
    }

    void anInputWiderThanItsOutputIsAWarning()
    {
        QVERIFY(hlslProject(R"(void vs(out float4 p : SV_Position, out float2 uv : UV) { p = 0; uv = 1; }
            float4 ps(float4 uv : UV) : SV_Target { return uv; })"));
        const Outcome outcome = cli({"lint", *m_folder / "it.pso.json"});
        QVERIFY2(outcome.output.contains("outputs float2"), outcome.output);
    }
};

KILN_TEST(OtherCompilersTest)
#include "other_compilers_test.moc"
