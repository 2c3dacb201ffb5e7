#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/pipeline.h>

using namespace psokiln;
using namespace psokiln::test;
using pso::BorrowingPipeline;
using pso::ErrorCode;
using pso::OwningPipeline;
using pso::SerializedPipeline;
using pso::SerializeFlags;

class CountingCompiler : public pso::Compiler {
public:
    std::string target() const override { return "bytecode"; }

    pso::Result<pso::PerStage<pso::CompiledStage>> compile(const pso::PipelineDescription& description) override
    {
        ++calls;
        return pso::BytecodeCompiler().compile(description).map([this](auto stages) {
            if (mergesStages)
                stages[Stage::ps] = {stages[Stage::vs].instructions, {}};
            return stages;
        });
    }

    int calls = 0;
    bool mergesStages = false;
};

namespace {

SharedBytes sampleShader(std::string_view pipeline, Slot slot)
{
    static const Archive archive = openFile(sample("emberfall.psoa"));
    return archive.components[pipelineOf(archive, pipeline).components[slot]].bytes();
}

pso::PipelineDescription graphics(std::string_view material = "glass/window")
{
    pso::PipelineDescription description{PipelineState::defaults(PipelineKind::graphics, Api::vulkan, 1)};
    description.shaders[Stage::vs] = sampleShader("opaque/rock", Slot::vs);
    description.shaders[Stage::ps] = sampleShader(material, Slot::ps);
    description.bindings = SharedBytes::copyOf(pso::asBytes("bindings"));
    return description;
}

pso::PipelineDescription compute()
{
    pso::PipelineDescription description{PipelineState::defaults(PipelineKind::compute, Api::vulkan, 0)};
    description.shaders[Stage::cs] = sampleShader("compute/cull", Slot::cs);
    return description;
}

State groupWith(std::string_view path, std::uint32_t bits)
{
    State group(pso::field(path).slot);
    group.set(pso::field(path), Value::of(bits));
    return group;
}

template <typename T>
concept Serializable = requires(const T& pipeline) { pipeline.serialize(SerializeFlags::none); };

} // namespace

class SerializationTest : public QObject {
    Q_OBJECT

    OwningPipeline create(const pso::PipelineDescription& description)
    {
        return must(OwningPipeline::create(description, m_compiler));
    }
    SerializedPipeline serialize(const pso::PipelineDescription& description)
    {
        return must(create(description).serialize(SerializeFlags::none));
    }
    static BorrowingPipeline load(const SerializedPipeline& from)
    {
        return must(BorrowingPipeline::deserialize(from.manifest, from.locations(), "bytecode"));
    }

    CountingCompiler m_compiler;

private Q_SLOTS:
    void init() { m_compiler = {}; }

    void s1OnlyCreatingCompiles()
    {
        const OwningPipeline created = create(graphics());
        const auto serialized = must(must(created.derive({})).serialize(SerializeFlags::none));
        QVERIFY(load(serialized).derive({}));
        QCOMPARE(m_compiler.calls, 1);
    }

    void s1CreatingChecksEachStageAgainstItsSlot()
    {
        auto description = graphics();
        description.shaders[Stage::ps] = description.shaders[Stage::vs];
        const auto created = OwningPipeline::create(description, m_compiler);
        QVERIFY(errorOf(created).contains("compiled as a vertex shader"));
        QCOMPARE(created.error().slot, Slot::ps);
    }

    void s2SerializingSplitsIntoOwnedComponentsUnderAManifest()
    {
        const SerializedPipeline serialized = serialize(graphics()); // The pipeline and its description are gone.
        for (const Slot slot : {Slot::vs, Slot::vsMetadata, Slot::ps, Slot::blend, Slot::rasterizer, Slot::depthStencil,
                                Slot::bindings}) {
            const Bytes bytes = serialized.components[slot].stored.view();
            QVERIFY(!bytes.empty());
            QCOMPARE(serialized.manifest.records[slot],
                     (pso::SlotRecord{std::uint32_t(bytes.size()), pso::crc32(bytes), pso::contentId(bytes)}));
        }
        const Blob manifest = serialized.manifest.encode();
        QCOMPARE(must(pso::Manifest::decode(manifest)), serialized.manifest);
        for (std::size_t i = 0; i < manifest.size(); ++i) {
            Blob damaged = manifest;
            damaged[i] ^= 4;
            QVERIFY(!pso::Manifest::decode(damaged));
        }
    }

    void s2OneBlobServesMergedStages()
    {
        m_compiler.mergesStages = true;
        const SerializedPipeline serialized = serialize(graphics());
        QCOMPARE(load(serialized).instructions(Stage::ps).data(), load(serialized).instructions(Stage::vs).data());
    }

    void s3AnyFlagButNoneIsInvalid()
    {
        const auto serialized = create(compute()).serialize(SerializeFlags{1});
        QVERIFY(!serialized);
        QCOMPARE(serialized.error().code, ErrorCode::invalidArgument);
    }

    void s4InactiveStagesHaveNoBlobsAndMetadataIsOptional()
    {
        m_compiler.mergesStages = true;
        const SerializedPipeline serialized = serialize(graphics());
        for (const Slot slot : {Slot::gs, Slot::gsMetadata, Slot::cs, Slot::psMetadata})
            QCOMPARE(serialized.manifest.records[slot].size, 0U);
        QVERIFY(!load(serialized).instructions(Stage::ps).empty());
    }

    void s5EqualComponentsAreStoredOnce()
    {
        auto limited = compute();
        limited.state.set(pso::field("limits.cs.max_groups"), Value::of(3));
        const SerializedPipeline a = serialize(compute());
        const SerializedPipeline b = serialize(limited);
        pso::ComponentPool pool;
        QCOMPARE(pool.add(a.components[Slot::cs]), pool.add(b.components[Slot::cs]));
        QVERIFY(a.manifest.crc != b.manifest.crc);
    }

    void s5AMatchingHashIsConfirmedByTheBytes()
    {
        const auto genuine = pso::Component::of(ComponentKind::shader, SharedBytes::copyOf(pso::asBytes("one")));
        auto collision = genuine;
        collision.stored = SharedBytes::copyOf(pso::asBytes("two"));
        pso::ComponentPool pool;
        QVERIFY(pool.add(genuine) != pool.add(collision));
    }

    void s6DeserializingUsesTheCallersMemory()
    {
        const SerializedPipeline serialized = serialize(graphics());
        const BorrowingPipeline loaded = load(serialized);
        for (const Slot slot : pso::allSlots)
            QCOMPARE(loaded.component(slot).data(), serialized.locations()[slot].data());
        QCOMPARE(must(loaded.state()), must(create(graphics()).state()));
    }

    void s7AnyOtherComponentsFailAndNameTheSlot()
    {
        const SerializedPipeline serialized = serialize(graphics());
        const SerializedPipeline other = serialize(graphics("foliage/leaves"));
        const auto failure = [&](Slot slot, Bytes supplied) {
            auto locations = serialized.locations();
            locations[slot] = supplied;
            const auto loaded = BorrowingPipeline::deserialize(serialized.manifest, locations, "bytecode");
            return loaded || loaded.error().slot != slot ? ErrorCode::notFound : loaded.error().code;
        };
        Blob altered = joined({&serialized.components[Slot::ps].stored, 1});
        altered[100] ^= 1;
        QCOMPARE(failure(Slot::psMetadata, {}), ErrorCode::missingComponent);
        QCOMPARE(failure(Slot::gs, serialized.locations()[Slot::vs]), ErrorCode::extraComponent);
        QCOMPARE(failure(Slot::ps, altered), ErrorCode::componentMismatch);
        QCOMPARE(failure(Slot::ps, serialized.locations()[Slot::vs]), ErrorCode::componentMismatch);
        QCOMPARE(failure(Slot::ps, other.locations()[Slot::ps]), ErrorCode::componentMismatch);
        QVERIFY(errorOf(BorrowingPipeline::deserialize(serialized.manifest, serialized.locations(), "amd-gfx7"))
                    .contains("baked for bytecode"));
    }

    void s8WhatWasDeserializedCannotBeSerialized()
    {
        using Derived = decltype(std::declval<BorrowingPipeline>().derive({}))::value_type;
        QVERIFY(Serializable<OwningPipeline>);
        QVERIFY(!Serializable<BorrowingPipeline>);
        QVERIFY(!Serializable<Derived>);
    }

    void s9DerivingReplacesWholeGroupsAndNothingElse()
    {
        const OwningPipeline source = create(graphics());
        const State rasterizer = groupWith("raster.cull", 0);
        PipelineState expected = must(source.state());
        QCOMPARE(must(must(source.derive({})).state()), expected);
        expected.group(Slot::rasterizer) = rasterizer;
        QCOMPARE(must(must(source.derive(std::array{rasterizer})).state()), expected);
    }

    void s9RepeatedOrUnknownGroupsAreInvalid()
    {
        const OwningPipeline source = create(graphics());
        QVERIFY(errorOf(source.derive(std::array{groupWith("raster.cull", 0), groupWith("raster.fill", 1)}))
                    .contains("twice"));
        QVERIFY(errorOf(source.derive(std::array{groupWith("topology", 1)})).contains("cannot replace"));
        QVERIFY(!source.derive(std::array{State(Slot{200})}));
    }

    void s9AFieldOfAnotherGroupIsInvalid()
    {
        State rasterizer = groupWith("raster.cull", 0);
        rasterizer.set(pso::field("depth.write"), Value::of(0));
        QVERIFY(errorOf(create(graphics()).derive(std::array{rasterizer})).contains("depth.write belongs to"));
    }

    void s9SettingABiasTurnsItOn()
    {
        const OwningPipeline source = create(graphics());
        State rasterizer = must(source.state()).group(Slot::rasterizer);
        rasterizer.set(pso::field("raster.depth_bias"), Value::ofReal(-4));
        QVERIFY(must(must(source.derive(std::array{rasterizer})).state()).isOn("raster.bias_enable"));
    }

    void s10ComputeAndDeserializedPipelinesDerive()
    {
        const SerializedPipeline serialized = serialize(compute());
        const auto derived = must(load(serialized).derive(std::array{groupWith("limits.cs.max_groups", 5)}));
        QCOMPARE(must(derived.state()).get("limits.cs.max_groups").bits, 5U);
        QVERIFY(!load(serialized).derive(std::array{groupWith("raster.cull", 0)}));

        const SerializedPipeline drawing = serialize(graphics());
        QCOMPARE(
            must(must(load(drawing).derive(std::array{groupWith("raster.cull", 0)})).state()).choice("raster.cull"),
            "none");
    }

    void s11DerivingPointsAtTheSourcesInstructions()
    {
        const OwningPipeline source = create(graphics());
        const auto derived = must(source.derive(std::array{groupWith("depth.write", 0)}));
        for (const Stage stage : {Stage::vs, Stage::ps})
            QCOMPARE(derived.instructions(stage).data(), source.instructions(stage).data());
    }

    void s12DerivingFromACreatedPipelineKeepsItAlive()
    {
        auto memory = std::make_shared<Blob>(contentOf(testData("v1/count.cs.spv")));
        const std::weak_ptr<Blob> watcher = memory;
        std::optional<OwningPipeline> derived;
        {
            auto description = compute();
            description.shaders[Stage::cs] = SharedBytes(memory, *memory);
            memory.reset();
            derived = must(create(description).derive({}));
        }
        QVERIFY(!watcher.expired());
        derived.reset();
        QVERIFY(watcher.expired());
    }

    void s12DerivingFromADeserializedPipelineBorrowsOnlyTheCallersMemory()
    {
        const SerializedPipeline serialized = serialize(graphics());
        const auto derived = must(must(load(serialized).derive(std::array{groupWith("raster.cull", 1)}))
                                      .derive(std::array{groupWith("depth.write", 0)}));
        QCOMPARE(derived.instructions(Stage::ps).data(), serialized.locations()[Slot::ps].data());
        QCOMPARE(must(derived.state()).choice("raster.cull"), "front");
    }
};

KILN_TEST(SerializationTest)
#include "serialization_test.moc"
