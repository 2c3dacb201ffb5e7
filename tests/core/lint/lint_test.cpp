#include "bake/validation.h"
#include "lint/lint.h"
#include "pso/text.h"
#include "recipe/derive.h"
#include "shader/read/spirv_module.h"
#include "support/capture.h"
#include "support/containers.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/field_text.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// A pipeline that passes the rule, and a change to it that does not.
struct Case {
    const char* code;
    const char* passes;
    const char* change;
    Api api = Api::d3d12;
};

constexpr Api vulkan = Api::vulkan;
constexpr Case cases[] = {
    {"blend_with_logic_op", "blend.rt0.enable=true", "blend.rt0.logic_enable=true"},
    {"logic_op_with_independent_blend", "blend.rt0.logic_enable=true", "blend.independent=true"},
    {"logic_op_format", "blend.rt0.logic_enable=true targets.rt0=R8_UINT", "targets.rt0=R8_SINT"},
    {"color_factor_for_alpha", "blend.rt0.enable=true blend.rt0.src_alpha=src_alpha_sat",
     "blend.rt0.dst_alpha=inv_src_color"},
    {"blend_on_integer_target", "blend.rt0.enable=true targets.count=2 targets.rt1=R32_UINT",
     "ps=>SV_Target0,SV_Target1"},
    {"blend_on_integer_target", "targets.rt0=R32_UINT", "blend.rt0.enable=true", vulkan},
    {"dual_source_targets", "blend.rt0.enable=true blend.rt0.dst=src1_color ps=>SV_Target0,SV_Target1",
     "targets.count=2 targets.rt1=R8_UNORM"},
    {"dual_source_operation", "blend.rt0.enable=true blend.rt0.op=max", "blend.rt0.dst=src1_color"},
    {"dual_source_output", "blend.rt0.enable=true blend.rt0.dst=src1_color ps=>SV_Target0,SV_Target1",
     "ps=>SV_Target0"},
    {"factors_with_min_max", "blend.rt0.enable=true blend.rt0.op=min blend.rt0.dst=one", "blend.rt0.src=src_alpha"},
    {"ignored_target_blend", "targets.count=2 targets.rt1=R8_UNORM blend.rt0.enable=true", "blend.rt1.write_mask=r"},
    {"empty_sample_mask", "samples.count=4 samples.mask=0x8", "samples.count=2"},
    {"unknown_value", "blend.rt0.src=#12", "blend.rt0.enable=true"},
    {"not_a_number", "raster.slope_bias=1", "raster.slope_bias=#0x7fc00000"},
    {"test_without_depth_target", "", "targets.depth=none"},
    {"stencil_without_stencil_bits", "stencil.enable=true", "targets.depth=D32_FLOAT"},
    {"depth_bounds_range", "depth.bounds_test=true depth.bounds_min=0.5", "depth.bounds_max=0.25", vulkan},
    {"forced_sample_count", "raster.forced_samples=4", "raster.forced_samples=3"},
    {"forced_samples_with_depth", "raster.forced_samples=4 depth.test=false targets.depth=none", "depth.test=true"},
    {"forced_samples_with_msaa", "raster.forced_samples=4", "samples.count=2"},
    {"conservative_fill", "raster.conservative=true", "raster.fill=wireframe"},
    {"conservative_topology", "raster.conservative=true", "topology=line"},
    {"centre_pattern", "raster.antialiased_lines=true", "samples.quality=4294967294"},
    {"line_state", "topology=line raster.stipple=true raster.stipple_factor=256", "raster.stipple_factor=0", vulkan},
    {"partly_dynamic", "raster.stipple_factor=? raster.stipple_pattern=?", "raster.stipple_factor=2", vulkan},
    {"target_count", "", "targets.rt3=R8_UNORM"},
    {"color_target_format", "", "targets.rt0=R8G8B8A8_TYPELESS"},
    {"depth_target_format", "", "targets.depth=R32_FLOAT"},
    {"sample_count", "samples.count=8", "samples.count=3"},
    {"samples_without_targets", "samples.count=4 targets.count=0 targets.rt0=none", "targets.depth=none"},
    {"sample_shading_range", "samples.min_shading=2", "samples.shading=true", vulkan},
    {"tessellation_stages", "hs=> ds=>", "ds="},
    {"patch_topology", "hs=> ds=> topology=patch", "topology=triangle"},
    {"patch_topology", "gs=> topology=patch", "gs="},
    {"restart_with_list", "primitive_restart=true topology=line_strip", "topology=line", vulkan},
    {"missing_stage", "ps=", "vs="},
    {"mesh_stages", "ms=> vs= ps=", "vs=>"},
    {"view_count", "views.count=4", "views.count=5"},
    {"duplicate_attribute", "vertex.count=2 vertex.attr0.semantic=UV vertex.attr1.semantic=uv vertex.attr1.index=1",
     "vertex.attr1.index=0"},
    {"vertex_step_rate", "vertex.count=1 vertex.attr0.per_instance=true vertex.attr0.step_rate=1",
     "vertex.attr0.per_instance=false"},
    {"vertex_buffer", "vertex.count=1 vertex.attr0.slot=15", "vertex.attr0.slot=32"},
    {"vertex_buffer", "vertex.count=1 vertex.attr0.slot=3 vertex.buffer0.slot=3", "vertex.buffer0.slot=0", vulkan},
    {"attribute_alignment", "vertex.count=1 vertex.attr0.format=R16_FLOAT vertex.attr0.offset=6",
     "vertex.attr0.format=R32G32_FLOAT"},
    {"attribute_conventions", "vertex.count=1 vertex.attr0.semantic=UV", "vertex.attr0.semantic=UV1"},
    {"missing_root_signature", "", "root="},
    {"overlapping_registers", "root=t0,t1,b0", "root=t0,b0,t0"},
    {"root_signature_cost", "root=t0,63", "root=t0,t1,63"},
    {"root_signature_flags", "stream_out.entries=[] root=flags64", "root=flags0"},
    {"unbound_resource", "ps=>>t1 root=t1", "root=t0,b1"},
    {"shader_not_checked", "", "ps=!"},
    {"stage_linkage", "vs=>SV_Position0,UV0,UV1 ps=SV_Position0,UV0,SV_IsFrontFace0>", "ps=SV_Position0,UV1>"},
    {"stage_linkage", "vs=>SV_Position0,UV0 ps=SV_Position0,UV0>", "vs=>SV_Position0,UV0:float:3"},
    {"stage_linkage", "vs=>SV_Position0,UV0 ps=SV_Position0,UV0>", "ps=SV_Position0,UV0:uint>"},
    {"stage_linkage", "vs=>SV_Position0,UV0 ps=SV_Position0,UV0>", "ps=SV_Position0,UV0:half>"},
    {"stage_linkage", "ps=SV_Position0,SV_PrimitiveID0>", "gs=>SV_Position0"},
    {"stage_linkage", "vs= ms=>SV_Position0>>TINT0 ps=TINT0>", "ps=TINT0:float:3>"},
    {"stage_linkage", "hs=>UV0 ds=UV0>SV_Position0", "hs=>UV0,UV1"},
    {"stage_linkage", "hs=>>>EDGE0 ds=>SV_Position0>>EDGE0", "ds=>SV_Position0>>EDGE1"},
    {"stage_linkage", "hs=>>148=3 ds=>SV_Position0>147=3", "hs=>>148=4"},
    {"stage_linkage", "hs=>>149=2 ds=>SV_Position0>149=2", "hs=>>149=3"},
    {"stage_linkage", "ps=UV0> stream_out.entries=[] stream_out.rasterized=4294967295", "stream_out.rasterized=0"},
    {"geometry_input", "gs=>>93=7", "topology=line"},
    {"geometry_input", "topology=patch hs=>>151=4 ds=> gs=>>93=3", "gs=>>93=7"},
    {"advanced_blend", "blend.rt0.op=screen", "blend.rt0.enable=true", vulkan},
    {"line_mode_with_coverage", "raster.line_mode=bresenham", "blend.alpha_to_coverage=true", vulkan},
    {"missing_fragment_state", "", "samples.count=-", vulkan},
    {"blend_on_integer_target", "targets.rt0=R32_UINT blend.rt0.write_mask=none", "blend.rt0.enable=true"},
    {"vertex_input", "vs=SV_VertexID0,UV0> vertex.count=1 vertex.attr0.semantic=uv", "vertex.attr0.index=1"},
    {"pixel_output", "ps=>SV_Target0:uint targets.rt0=R8_UINT", "targets.rt0=R8_UNORM"},
    {"unwritten_channel", "ps=>SV_Target0:float:7 targets.rt0=R11G11B10_FLOAT", "targets.rt0=R8G8B8A8_UNORM"},
    {"coverage_output", "blend.alpha_to_coverage=true", "ps=>SV_Target0,SV_Coverage0"},
    {"thread_group_size", "vs= ps= cs=>>32x32x1", "cs=>>32x32x2"},
};

constexpr std::array withTestsOfTheirOwn{"same_effect", "override_without_effect", "newer_shader", "read_only_target"};

/// Fields are set with no checks, "#" gives raw bits, "-" none, "?" leaves it to draw time, and a stage or "root" takes
/// what support/containers.h does.
Archive archiveOf(Api api, const std::string& assignments)
{
    const std::string all = (api == Api::d3d12 ? "vs=>SV_Position0 ps=SV_Position0>SV_Target0 root=flags1 " : "") +
                            std::string("targets.rt0=R8G8B8A8_UNORM targets.depth=D24_UNORM_S8_UINT ") + assignments;
    Archive archive;
    Pipeline pipeline{.name = "it", .api = api};
    PipelineState state = PipelineState::defaults(PipelineKind::graphics, api, 1);
    for (const std::string_view assignment : pso::split(all, ' ')) {
        const std::string_view path = assignment.substr(0, assignment.find('='));
        const std::string text(assignment.substr(path.size() + 1));
        if (const auto stage = pso::stageNamed(path); stage || path == "root") {
            const Slot slot = stage ? pso::instructionsSlot(*stage) : Slot::bindings;
            const SharedBytes bytes(text == "!" ? Blob(9)
                                    : stage     ? madeUpShader(*stage, text)
                                                : madeUpRootSignature(text));
            pipeline.components[slot] = text.empty() ? noComponent : archive.addComponent(pso::kindOf(slot), bytes);
        } else if (const Field& field = pso::field(path); text.starts_with('#')) {
            state.set(field, Value::of(std::stoul(text.substr(1), nullptr, 0) |
                                       (field.choices ? pso::ChoiceSet::unknownFlag : 0)));
        } else {
            state.set(field, text == "-"   ? Value()
                             : text == "?" ? Value{.stored = true, .dynamic = true}
                                           : must(pso::parseValue(field, text, api)));
        }
    }
    for (const Slot slot : pso::allSlots)
        pipeline.components[slot] =
            pso::holdsState(slot) ? archive.addState(state.group(slot)) : pipeline.components[slot];
    archive.add(pipeline);
    return archive;
}

std::vector<Finding> problemsOf(const Archive& archive, std::string_view code = {})
{
    ReflectionCache shaders;
    Job job;
    std::vector<Finding> problems = must(lintArchive(archive, shaders, job));
    std::erase_if(problems, [&](const Finding& problem) {
        return code.empty() ? problem.severity() != Severity::error : problem.codeName() != code;
    });
    return problems;
}

Project withVariant(const Project& project, const std::string& base, std::vector<std::string> assignments)
{
    return must(deriveVariants(project, {.base = base, .name = base + "/new", .assignments = std::move(assignments)}))
        .project;
}

} // namespace

class LintTest : public QObject {
    Q_OBJECT

    const Project m_small = openProject(testData("v1/small.pso.json"));

private Q_SLOTS:
    void eachRuleTellsItsTwoCasesApartAndItsFixWorks()
    {
        for (const Case& it : cases) {
            QVERIFY2(problemsOf(archiveOf(it.api, it.passes), it.code).empty(), it.code);
            std::string broken = std::string(it.passes) + ' ' + it.change;
            const auto problems = problemsOf(archiveOf(it.api, broken), it.code);
            QVERIFY2(!problems.empty() && problems[0].rule->field, it.code);
            for (const Setting& setting : settingsOf(problems[0].rule->fix))
                broken += ' ' + setting.field->path + '=' + setting.value;
            QVERIFY2(problemsOf(archiveOf(it.api, broken), it.code).empty() == problems[0].rule->hasFix(), it.code);
        }
    }

    void everyRuleHasACaseAndIsInTheManual()
    {
        const Blob manual = contentOf(sourceFile("docs/lint.md"));
        for (const std::string_view code : allLintCodes()) {
            QVERIFY2(std::ranges::count(withTestsOfTheirOwn, code) || std::ranges::count(cases, code, &Case::code),
                     code.data());
            QVERIFY2(pso::asText(manual).find('`' + std::string(code) + '`') != std::string::npos, code.data());
        }
    }

    void anOverrideWithoutEffectMakesATwin()
    {
        QVERIFY(problemsOf(m_small.archive(), "override_without_effect").empty());
        QVERIFY(problemsOf(m_small.archive(), "same_effect").empty());

        const Project idle = withVariant(m_small, "panel", {"blend.rt0.src=zero"});
        QCOMPARE(problemsOf(idle.archive(), "same_effect").at(0).message,
                 "It has the same effect as panel, so one of them would do.");
        RecipeEditor editor(idle);
        must(applyFix(editor, "panel/new", *problemsOf(idle.archive(), "override_without_effect").at(0).rule));
        QVERIFY(editor.recipe().variants.back().state.empty());
    }

    void oneCauseIsOneFinding()
    {
        Capture capture;
        for (foz::Key key = 0xa; key <= 0xc; ++key)
            capture.addGraphics(
                key,
                R"({"renderPass": "0000000000000000", "pNext": [{"sType": 1000044002, "depthAttachmentFormat": 126}]})");
        const auto problems = problemsOf(capture.read(), "pixel_output");
        QCOMPARE(problems.size(), 1U);
        QCOMPARE(toList(problems[0].pipelines), namesOf(capture.read()));
        QCOMPARE(problems[0].severity(), Severity::note); // An output with no target is legal.
    }

    void outputsFollowRemappedLocations()
    {
        const auto problemsWith = [](const std::string& locations) {
            return problemsOf(Capture()
                                  .addGraphics(0xa, R"({"renderPass": "0000000000000000", "pNext": [
                {"sType": 1000044002, "colorAttachmentFormats": [41, 37], "depthAttachmentFormat": 0},
                {"sType": 1000232001, "colorAttachmentLocations": )" +
                                                        locations + "}]}")
                                  .read(),
                              "pixel_output")
                .size();
        };
        QCOMPARE(problemsWith("[4294967295, 0]"), 0U);
        QCOMPARE(problemsWith("[0, 1]"), 1U);
    }

    void aNewerShaderIsANote()
    {
        SpirvModule module(contentOf(testData("v1/flat.ps.spv")));
        module.instructions.insert(module.instructions.begin(), {SpvOpCapability, {9000}});
        const Archive archive = Capture()
                                    .addModule(5, module.bytes().view())
                                    .addGraphics(0xa, R"({"stages": [{"module": "0000000000000005", "stage": 16}]})")
                                    .read();
        QVERIFY(archive.findings.empty());
        QVERIFY(problemsOf(archive, "shader_not_checked").empty());
        QCOMPARE(problemsOf(archive, "newer_shader").at(0).severity(), Severity::note);
    }

    void spirvIsCheckedAgainstItsLayouts()
    {
        Recipe recipe = m_small.recipe();
        recipe.pipelines[0].vertexLayout->pop_back();
        recipe.pipelines[1].bindings = SpelledObject{"{}", VulkanLayout().encode()};
        const Archive archive = must(m_small.withRecipe(recipe)).archive();
        QCOMPARE(problemsOf(archive, "vertex_input").at(0).message,
                 "The vertex shader takes location 2, which the vertex layout does not supply.");
        QVERIFY(problemsOf(archive, "unbound_resource").at(0).message.starts_with("The compute shader uses a"));
    }

    void newErrorsBlockABakeAndOldOnesDoNot()
    {
        const Scratch scratch;
        const Project flawed = openProject(scratch.write(
            "flawed.psoa", encoded(archiveOf(Api::d3d12, "targets.rt0=R32_UINT samples.count=3"), ".psoa")));
        Job job;
        const BakeOptions options{scratch / "out.psoa"};
        QVERIFY(planBake(flawed, options, job));
        QVERIFY(planBake(withVariant(flawed, "it", {"raster.cull=none"}), options, job));

        const auto refused = planBake(withVariant(flawed, "it", {"blend.rt0.enable=true"}), options, job);
        QVERIFY(errorOf(refused).contains("it/new, blend.rt0.enable: Target 0 holds integers"));
        QCOMPARE(refused.error().code, Code::invalidState);
    }

    void whatRanOnRealDriversHasNoErrors()
    {
        REQUIRE_CORPUS();
        std::vector<Path> files{sample("emberfall.psoa"), corpus("d3d/sdl.pso.json")};
        for (const auto* folder : {"foz", "unity", "sodb"})
            std::copy_if(std::filesystem::directory_iterator(corpus(folder)), {}, std::back_inserter(files),
                         [](const Path& path) { return formatForWriting(path).has_value(); });
        for (const Path& file : files) {
            const auto errors = problemsOf(openFile(file));
            QVERIFY2(errors.empty(), errors.empty() ? "" : (fileName(file) + ": " + errors[0].message).c_str());
        }
    }
};

KILN_TEST(LintTest)
#include "lint_test.moc"
