#include "shader/read/d3d_container.h"
#include "support/containers.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_writer.h>

#include <cstring>
#include <future>

// After Qt, whose names their macros would break.
#define INITGUID
#include <psokiln/runtime/d3d12/describe.h>
#include <psokiln/runtime/d3d12/loader.h>

#ifndef _WIN32
#include <vkd3d_utils.h>
#endif

using namespace psokiln;
using namespace psokiln::test;

namespace {

pso::SharedArchive bakedFrom(const Path& recipe)
{
    return must(pso::SharedArchive::open(SharedBytes(encoded(openFile(recipe), ".psoa", true)), pso::bytecodeTarget));
}

pso::NamedPipeline describedAgain(std::string_view name, const d3d12::Description& it)
{
    const Bytes rootSignature = it.pipeline().bindings.view();
    return must(it.pipeline().state.kind == PipelineKind::compute
                    ? d3d12::describe(name, it.compute(), rootSignature)
                    : d3d12::describe(name, it.graphics(), rootSignature));
}

/// The pipelines that load, and that have other components once they are described and written. Limits are a console's.
QStringList changedByDescribing(const Path& file)
{
    const Archive before = openFile(file);
    const pso::SharedArchive baked = bakedFrom(file);
    pso::ArchiveWriter writer;
    for (const Pipeline& pipeline : before.pipelines()) {
        if (const auto filled = d3d12::Description::of(must(baked.load(pipeline.name))))
            must(writer.add(describedAgain(pipeline.name, *filled)));
    }
    const Archive after = must(readBytes(writer.encode()));
    qInfo("%u of %u load.", after.size(), before.size());
    QStringList changed(after.size() > before.size() / 2 ? 0 : 1, "Too few load.");
    for (const Pipeline& pipeline : after.pipelines()) {
        for (const Slot slot : pso::allSlots) {
            if (slot != Slot::limits && slot != Slot::hints &&
                after.idOf(pipeline.components[slot]) !=
                    before.idOf(pipelineOf(before, pipeline.name).components[slot]))
                changed.append(QString::fromStdString(fmt::format("{}: {}", pipeline.name, name(slot))));
        }
    }
    return changed;
}

void assignAll(PipelineState& state, std::string_view assignments)
{
    for (const Setting& setting : settings(assignments))
        state.set(*setting.field, must(setting.valueFor(Api::d3d12)));
}

} // namespace

/// The device is vkd3d's, over lavapipe, also under Wine.
class D3d12LoaderTest : public QObject {
    Q_OBJECT

    pso::PipelineDescription madeUp(std::string_view name) const { return must(m_game.load(name)); }

    /// With shaders that vkd3d can translate: signed, and doing nothing.
    pso::PipelineDescription runnable(std::string_view name) const
    {
        pso::PipelineDescription pipeline = madeUp(name);
        for (const Stage stage : pso::allStages) {
            if (!pipeline.shaders[stage].empty())
                pipeline.shaders[stage] =
                    SharedBytes(withRetailDigest(madeUpShader(stage, stage == Stage::cs ? ">>1x1x1,62=0" : ">>62=0")));
        }
        pipeline.bindings = SharedBytes(withRetailDigest(pipeline.bindings.view()));
        return pipeline;
    }

    const Scratch m_scratch;
    const pso::SharedArchive m_game = bakedFrom(writeDirect3dGame(m_scratch.folder()));
    ID3D12Device* m_device = nullptr;

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
        qputenv("VKD3D_DEBUG", "none");
        qputenv("VKD3D_SHADER_DEBUG", "none");
        QCOMPARE(
            D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_ID3D12Device, reinterpret_cast<void**>(&m_device)),
            S_OK);
    }

    void cleanupTestCase() { QCOMPARE(m_device->Release(), 0U); }

    void everyFieldReachesItsMember()
    {
        pso::PipelineDescription pipeline = madeUp("textured");
        assignAll(
            pipeline.state,
            "blend.alpha_to_coverage=true blend.independent=true blend.rt1.enable=true blend.rt1.src=src_color "
            "blend.rt1.dst=inv_dest_alpha blend.rt1.op=rev_subtract blend.rt1.src_alpha=dest_alpha "
            "blend.rt1.dst_alpha=inv_src_alpha blend.rt1.op_alpha=max blend.rt1.write_mask=gb "
            "blend.rt2.logic_enable=true blend.rt2.logic_op=xor raster.fill=wireframe raster.cull=front "
            "raster.front_ccw=true raster.depth_bias=-7 raster.slope_bias=1.5 raster.bias_clamp=0.25 "
            "raster.depth_clip=false raster.antialiased_lines=true raster.forced_samples=4 raster.conservative=true "
            "depth.write=false depth.func=greater_equal stencil.enable=true stencil.front.read_mask=0x0f "
            "stencil.back.read_mask=0x0f stencil.front.write_mask=0xf0 stencil.back.write_mask=0xf0 "
            "stencil.front.fail=zero stencil.front.depth_fail=incr_sat stencil.front.pass=replace "
            "stencil.front.func=equal stencil.back.pass=invert targets.count=3 targets.rt1=R16G16_FLOAT "
            "targets.rt2=R32_UINT samples.count=4 samples.quality=2 samples.mask=0x5 topology=line "
            "strip_cut=0xffff node_mask=2 vertex.attr0.index=3 vertex.attr0.slot=1 vertex.attr0.offset=12 "
            "vertex.attr0.per_instance=true vertex.attr0.step_rate=5 stream_out.stride0=32 stream_out.rasterized=1");
        pipeline.state.set(
            pso::field("stream_out.entries"),
            Value::ofText(
                R"([{"SemanticName": "COLOR", "SemanticIndex": 1, "Stream": 2, "StartComponent": 1, "ComponentCount": 3, "OutputSlot": 0}])"));
        const d3d12::Description description = must(d3d12::Description::of(pipeline));
        const D3D12_GRAPHICS_PIPELINE_STATE_DESC& it = description.graphics();

        QVERIFY(it.VS.pShaderBytecode == pipeline.shaders[Stage::vs].view().data());
        QVERIFY(it.VS.BytecodeLength == pipeline.shaders[Stage::vs].size());
        QVERIFY(it.PS.pShaderBytecode == pipeline.shaders[Stage::ps].view().data());
        QVERIFY(it.GS.BytecodeLength == 0);
        const D3D12_RENDER_TARGET_BLEND_DESC& blend = it.BlendState.RenderTarget[1];
        QVERIFY(it.BlendState.AlphaToCoverageEnable);
        QVERIFY(it.BlendState.IndependentBlendEnable);
        QVERIFY(blend.BlendEnable);
        QVERIFY(!blend.LogicOpEnable);
        QVERIFY(blend.SrcBlend == D3D12_BLEND_SRC_COLOR);
        QVERIFY(blend.DestBlend == D3D12_BLEND_INV_DEST_ALPHA);
        QVERIFY(blend.BlendOp == D3D12_BLEND_OP_REV_SUBTRACT);
        QVERIFY(blend.SrcBlendAlpha == D3D12_BLEND_DEST_ALPHA);
        QVERIFY(blend.DestBlendAlpha == D3D12_BLEND_INV_SRC_ALPHA);
        QVERIFY(blend.BlendOpAlpha == D3D12_BLEND_OP_MAX);
        QCOMPARE(blend.RenderTargetWriteMask, D3D12_COLOR_WRITE_ENABLE_GREEN | D3D12_COLOR_WRITE_ENABLE_BLUE);
        QVERIFY(it.BlendState.RenderTarget[2].LogicOpEnable);
        int logicOp = 0; // vkd3d's enum ends before XOR.
        std::memcpy(&logicOp, &it.BlendState.RenderTarget[2].LogicOp, sizeof logicOp);
        QCOMPARE(logicOp, 10);
        const D3D12_RASTERIZER_DESC& raster = it.RasterizerState;
        QVERIFY(raster.FillMode == D3D12_FILL_MODE_WIREFRAME);
        QVERIFY(raster.CullMode == D3D12_CULL_MODE_FRONT);
        QVERIFY(raster.FrontCounterClockwise);
        QVERIFY(raster.DepthBias == -7);
        QVERIFY(raster.SlopeScaledDepthBias == 1.5F);
        QVERIFY(raster.DepthBiasClamp == 0.25F);
        QVERIFY(!raster.DepthClipEnable);
        QVERIFY(!raster.MultisampleEnable);
        QVERIFY(raster.AntialiasedLineEnable);
        QVERIFY(raster.ForcedSampleCount == 4);
        QVERIFY(raster.ConservativeRaster == D3D12_CONSERVATIVE_RASTERIZATION_MODE_ON);
        const D3D12_DEPTH_STENCIL_DESC& depth = it.DepthStencilState;
        QVERIFY(depth.DepthEnable);
        QVERIFY(depth.DepthWriteMask == D3D12_DEPTH_WRITE_MASK_ZERO);
        QVERIFY(depth.DepthFunc == D3D12_COMPARISON_FUNC_GREATER_EQUAL);
        QVERIFY(depth.StencilEnable);
        QVERIFY(depth.StencilReadMask == 0x0f);
        QVERIFY(depth.StencilWriteMask == 0xf0);
        QVERIFY(depth.FrontFace.StencilFailOp == D3D12_STENCIL_OP_ZERO);
        QVERIFY(depth.FrontFace.StencilDepthFailOp == D3D12_STENCIL_OP_INCR_SAT);
        QVERIFY(depth.FrontFace.StencilPassOp == D3D12_STENCIL_OP_REPLACE);
        QVERIFY(depth.FrontFace.StencilFunc == D3D12_COMPARISON_FUNC_EQUAL);
        QVERIFY(depth.BackFace.StencilPassOp == D3D12_STENCIL_OP_INVERT);
        QVERIFY(depth.BackFace.StencilFunc == D3D12_COMPARISON_FUNC_ALWAYS);
        QVERIFY(it.NumRenderTargets == 3);
        QVERIFY(it.RTVFormats[0] == DXGI_FORMAT_R8G8B8A8_UNORM);
        QVERIFY(it.RTVFormats[1] == DXGI_FORMAT_R16G16_FLOAT);
        QVERIFY(it.RTVFormats[2] == DXGI_FORMAT_R32_UINT);
        QVERIFY(it.RTVFormats[3] == DXGI_FORMAT_UNKNOWN);
        QVERIFY(it.DSVFormat == DXGI_FORMAT_D32_FLOAT);
        QVERIFY(it.SampleDesc.Count == 4);
        QVERIFY(it.SampleDesc.Quality == 2);
        QVERIFY(it.SampleMask == 5);
        QVERIFY(it.NodeMask == 2);
        QVERIFY(it.PrimitiveTopologyType == D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE);
        QVERIFY(it.IBStripCutValue == D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFF);
        QCOMPARE(it.InputLayout.NumElements, 1U);
        const D3D12_INPUT_ELEMENT_DESC& element = it.InputLayout.pInputElementDescs[0];
        QCOMPARE(element.SemanticName, "POSITION");
        QVERIFY(element.SemanticIndex == 3);
        QVERIFY(element.Format == DXGI_FORMAT_R32G32B32A32_FLOAT);
        QVERIFY(element.InputSlot == 1);
        QVERIFY(element.AlignedByteOffset == 12);
        QVERIFY(element.InputSlotClass == D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA);
        QVERIFY(element.InstanceDataStepRate == 5);
        const D3D12_STREAM_OUTPUT_DESC& stream = it.StreamOutput;
        QVERIFY(stream.NumEntries == 1);
        QVERIFY(stream.NumStrides == 1);
        QVERIFY(stream.pBufferStrides[0] == 32);
        QVERIFY(stream.RasterizedStream == 1);
        QCOMPARE(stream.pSODeclaration->SemanticName, "COLOR");
        QVERIFY(stream.pSODeclaration->Stream == 2);
        QVERIFY(stream.pSODeclaration->SemanticIndex == 1);
        QVERIFY(stream.pSODeclaration->StartComponent == 1);
        QVERIFY(stream.pSODeclaration->ComponentCount == 3);

        const PipelineState again = must(describedAgain("it", description).pipeline.state());
        for (const Field& field : pso::allFields()) {
            if (field.type != FieldType::text && field.path != "raster.bias_enable")
                QVERIFY2(again.get(field) == pipeline.state.get(field), field.path.c_str());
        }
        QCOMPARE(parseJson(again.get("stream_out.entries").text.c_str()),
                 parseJson(pipeline.state.get("stream_out.entries").text.c_str()));

        const d3d12::Description compute = must(d3d12::Description::of(madeUp("mips")));
        QCOMPARE(compute.compute().CS.BytecodeLength, compute.pipeline().shaders[Stage::cs].size());
    }

    void describingGivesBackTheSameComponents()
    {
        QCOMPARE(changedByDescribing(writeDirect3dGame(m_scratch.folder())), QStringList());
    }

    void soItDoesForTheCorpus()
    {
        REQUIRE_CORPUS();
        QCOMPARE(changedByDescribing(corpus("d3d/sdl.pso.json")), QStringList());
        QCOMPARE(changedByDescribing(corpus("sodb/sdl-from-schema.sodb")), QStringList());
    }

    void anEnginesZerosAndMistakesAreUnderstood()
    {
        const pso::PipelineDescription source = runnable("colors/triangle");
        D3D12_GRAPHICS_PIPELINE_STATE_DESC own{
            .VS = {source.shaders[Stage::vs].view().data(), source.shaders[Stage::vs].size()}};
        own.RasterizerState.FrontCounterClockwise = -1;
        const PipelineState state = must(must(d3d12::describe("bare", own, {})).pipeline.state());
        QCOMPARE(state.choice("blend.rt3.src"), "one");
        QCOMPARE(state.choice("stencil.back.func"), "always");
        QCOMPARE(state.choice("raster.front_ccw"), "true");

        const d3d12::Pipeline loaded = must(d3d12::Loader(*m_device).load(source));
        own.pRootSignature = loaded.rootSignature();
        QVERIFY(errorOf(d3d12::describe("bare", own, {}))
                    .startsWith("Pipeline \"bare\": It needs the serialized root signature"));
        own.PS = own.VS;
        QVERIFY(errorOf(d3d12::describe("bare", own, source.bindings.view())).contains("compiled as a vertex shader"));
    }

    void aDeserializedPipelineLoadsWithTheEnginesRootSignature()
    {
        const pso::PipelineDescription source = runnable("colors/triangle");
        const auto serialized = must(
            describedAgain("it", must(d3d12::Description::of(source))).pipeline.serialize(pso::SerializeFlags::none));
        const auto borrowed =
            must(pso::BorrowingPipeline::deserialize(serialized.manifest, serialized.locations(), pso::bytecodeTarget));
        const d3d12::Pipeline engines = must(d3d12::Loader(*m_device).load(source));

        const d3d12::Loader loader(*m_device);
        const auto load = [&] { return must(loader.load(borrowed, {engines.rootSignature()})); };
        auto onAnotherThread = std::async(std::launch::async, load);
        const d3d12::Pipeline base = load();
        QCOMPARE(onAnotherThread.get().handle(), base.handle());
        QCOMPARE(base.description().graphics().PS.pShaderBytecode, serialized.locations()[Slot::ps].data());
        QVERIFY(must(loader.load(borrowed)).handle() != base.handle());

        PipelineState state = source.state;
        assignAll(state, "raster.cull=none");
        QCOMPARE(must(loader.derive(base, std::array{state.group(Slot::rasterizer)})).rootSignature(),
                 engines.rootSignature());
    }

    void whatHasNoMemberIsNamed()
    {
        for (const char* assignments : {"depth.bounds_test=true", "stencil.enable=true stencil.back.read_mask=0x01",
                                        "raster.bias_enable=true raster.depth_bias=0.5", "views.count=2"}) {
            pso::PipelineDescription pipeline = madeUp("textured");
            assignAll(pipeline.state, assignments);
            QVERIFY2(errorOf(d3d12::Description::of(pipeline))
                         .startsWith(QString(assignments).section(' ', -1).section('=', 0, 0)),
                     assignments);
        }
        QVERIFY(errorOf(d3d12::Loader(*m_device).load(bakedFrom(testData("v1/small.psoa")), "panel"))
                    .contains("Vulkan pipeline"));
    }

    void dxbcIsCreatedAndDerived()
    {
        const d3d12::Loader loader(*m_device);
        const d3d12::Pipeline base = must(loader.load(runnable("colors/triangle")));
        QVERIFY(base.handle());
        QVERIFY(base.rootSignature());
        QCOMPARE(loader.load(m_game, "mips").error().slot, Slot::bindings); // It is not signed.
        QCOMPARE(must(loader.load(runnable("mips"))).rootSignature(), base.rootSignature());

        PipelineState state = base.description().pipeline().state;
        assignAll(state, "raster.cull=none blend.rt0.enable=true blend.rt0.logic_enable=true");
        const d3d12::Pipeline twoSided = must(loader.derive(base, std::array{state.group(Slot::rasterizer)}));
        QVERIFY(twoSided.handle() != base.handle());
        QVERIFY(twoSided.description().graphics().RasterizerState.CullMode == D3D12_CULL_MODE_NONE);
        QCOMPARE(twoSided.description().graphics().PS.pShaderBytecode,
                 base.description().graphics().PS.pShaderBytecode);
        // Blending and a logic operation at once, which shows that the device looks at what it is given.
        QVERIFY(errorOf(loader.derive(base, std::array{state.group(Slot::blend)})).contains("E_INVALIDARG"));
    }

    void realDxbcIsCreatedAndRealDxilIsDescribed()
    {
        REQUIRE_CORPUS();
        const d3d12::Loader loader(*m_device);
        const pso::SharedArchive sdl = bakedFrom(corpus("d3d/sdl.pso.json"));
        for (std::uint32_t i = 0; i < sdl.view().pipelineCount(); ++i) {
            const d3d12::Description description = must(d3d12::Description::of(must(sdl.load(i))));
            QVERIFY(description.graphics().VS.BytecodeLength + description.compute().CS.BytecodeLength > 0);
        }

        pso::PipelineDescription real = runnable("colors/triangle");
        real.shaders[Stage::vs] = must(readFile(corpus("d3d/sdl-d3d11/VertexShader.cso")));
        real.shaders[Stage::ps] = must(readFile(corpus("d3d/sdl-d3d11/PixelShader_Colors.cso")));
        QVERIFY2(!loader.load(real), "Its root signature lacks the shaders' constants.");
        real.bindings = SharedBytes(withRetailDigest(madeUpRootSignature("b0,flags1")));
        QCOMPARE(errorOf(loader.load(real)), "");
    }
};

KILN_TEST(D3d12LoaderTest)
#include "d3d12_loader_test.moc"
