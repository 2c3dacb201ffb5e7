#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/pixel_formats.h>

#include <random>
#include <set>

using namespace psokiln;
using namespace psokiln::test;

class FieldsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyFieldIsFoundByItsPathAndItsId()
    {
        for (const Field& field : pso::allFields()) {
            QCOMPARE(pso::findField(field.id), &field);
            QCOMPARE(pso::findField(field.path), &field);
            QVERIFY2(!field.label.empty() && !field.help.empty(), field.path.c_str());
        }
    }

    void everyValueReadsBackFromItsSpelling()
    {
        std::mt19937 random(1);
        for (const Field& field : pso::allFields()) {
            for (int trial = 0; trial < 20 && field.type != FieldType::component && field.type != FieldType::text;
                 ++trial) {
                Value value = Value::of(random() % (field.choices   ? field.choices->choices.size()
                                                    : field.maximum ? field.maximum + 1ULL
                                                                    : 16));
                if (field.type == FieldType::real)
                    value = Value::ofReal(std::uniform_real_distribution(-1e4F, 1e4F)(random));
                QVERIFY2(must(pso::parseValue(field, pso::valueText(field, value), Api::d3d12)) == value,
                         field.path.c_str());
            }
        }
    }

    void takesEitherApisNamesInAnyCase()
    {
        const Field& field = *must(pso::parseField("Blend.RT0.Dst"));
        for (const auto* text : {"inv_src_alpha", "INV_SRC_ALPHA", "D3D12_BLEND_INV_SRC_ALPHA",
                                 "vk_blend_factor_one_minus_src_alpha", " inv_src_alpha "})
            QCOMPARE(pso::valueText(field, must(pso::parseValue(field, text, Api::d3d12))), "inv_src_alpha");
    }

    void aMistakeGivesTheNearestSpellingOrTheRange()
    {
        QVERIFY(errorOf(pso::parseField("raster.cul")).contains("raster.cull"));
        QVERIFY(errorOf(pso::parseValue(pso::field("depth.func"), "lessequal", Api::d3d12)).contains("less_equal"));
        QVERIFY(errorOf(pso::parseValue(pso::field("stencil.front.reference"), "256", Api::vulkan)).contains("255"));
        for (const auto* text : {"", "1,5", "1.5x", "1e99"})
            QVERIFY2(!pso::parseValue(pso::field("raster.slope_bias"), text, Api::d3d12), text);
    }

    void formatsKeepTheirOwnApisNumbers()
    {
        QCOMPARE(pso::PixelFormat::named(Api::d3d12, "DXGI_FORMAT_B8G8R8A8_UNORM")->number(), 87U);
        QCOMPARE(pso::PixelFormat::named(Api::vulkan, "b8g8r8a8_unorm")->number(), 44U);
        QCOMPARE(pso::PixelFormat::named(Api::vulkan, "R11G11B10_FLOAT")->number(), 122U);
        QCOMPARE(pso::PixelFormat::named(Api::vulkan, "R16G16B16_SFLOAT")->byteSize(), 6U);
    }

    void aSwitchThatIsOffLeavesItsFieldsIgnored()
    {
        PipelineState state = PipelineState::defaults(PipelineKind::graphics, Api::d3d12, 1);
        const auto isIgnored = [&](const char* path) { return !state.whyIgnored(pso::field(path)).empty(); };
        QVERIFY(isIgnored("blend.rt0.src"));
        QVERIFY(isIgnored("blend.rt1.write_mask"));
        QVERIFY(isIgnored("stencil.back.func"));
        QVERIFY(!isIgnored("blend.rt0.write_mask"));
        QVERIFY(!isIgnored("depth.func"));
        applyOverrides(state,
                       must(overridesFor(state, settings("depth.test=false raster.cull=none raster.depth_bias=2"))));
        QVERIFY(isIgnored("depth.func"));
        QVERIFY(isIgnored("depth.write"));
        QVERIFY(!isIgnored("raster.depth_bias"));
        QVERIFY(!isIgnored("raster.front_ccw"));
    }

    void aGroupKeepsFieldsOfLaterVersions()
    {
        Field future = pso::field("raster.cull");
        future.id = 0xfff0;
        State group = State::defaults(Slot::rasterizer, Api::vulkan);
        group.set(future, Value::of(7));
        group.setExtra({"some.member", "[1,2]"});
        QCOMPARE(must(State::decode(group.encode())), group);
    }
};

KILN_TEST(FieldsTest)
#include "fields_test.moc"
