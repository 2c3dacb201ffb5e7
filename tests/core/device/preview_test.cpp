#include "device/preview.h"
#include "recipe/presets.h"
#include "support/fixtures.h"
#include "support/pictures.h"
#include "support/test_main.h"

#include <QProcess>

using namespace psokiln;
using namespace psokiln::test;

namespace {

// What the scenes are made of. Each subject has an alpha of 0.6.
constexpr double alpha = 0.6;
constexpr Color backdrop{0.4, 0.4, 0.4};
constexpr Color red{0.9, 0.2, 0.1};
constexpr Color green{0.1, 0.8, 0.3};
constexpr Color blue{0.2, 0.4, 1};
constexpr Color bar{0.8, 0.8, 0.8};
constexpr Color wall{0.7, 0.6, 0.5};
constexpr Color mask{0.2, 0.2, 0.2};

// Places in the picture, from its centre, seen straight on.
constexpr QPoint redAlone(-35, 5);
constexpr QPoint redBeforeBlue(-20, -5);
constexpr QPoint redBehindBar(-35, 27);
constexpr QPoint inMask(-5, -5);
constexpr QPoint outsideMask(35, 30);

Color combined(const Color& source, const Color& destination, const std::function<double(double, double)>& equation)
{
    Color result{};
    std::ranges::transform(source, destination, result.begin(),
                           [&](double s, double d) { return std::min(1.0, equation(s, d)); });
    return result;
}

Color over(const Color& source, const Color& destination)
{
    return combined(source, destination, [](double s, double d) { return s * alpha + d * (1 - alpha); });
}

Color grey(double level)
{
    return {level, level, level};
}

Subject subjectWith(const std::vector<std::string>& presets, std::string_view assignments = {}, Api api = Api::d3d12)
{
    PipelineState state = PipelineState::defaults(PipelineKind::graphics, api, 1);
    pso::FieldValues values;
    for (const Setting& setting :
         must(Presets({}).expand(presets, settings("targets.depth=D24_UNORM_S8_UINT " + std::string(assignments)))))
        values.set(setting.field->id, must(setting.valueFor(api)));
    applyOverrides(state, values);
    return {"it", state, state};
}

} // namespace

class PreviewTest : public QObject {
    Q_OBJECT

    Preview preview(const Subject& subject, Scene scene, Channel channel = Channel::color, float yaw = 0)
    {
        Preview drawn = must(m_device.draw({&subject, 1}, {scene, Backdrop::grey, channel, yaw, 0, 128, 128}));
        m_complaints += toList(drawn.validationMessages);
        return drawn;
    }

    Picture draw(const std::vector<std::string>& presets, Scene scene = Scene::shapes, Channel channel = Channel::color)
    {
        return preview(subjectWith(presets), scene, channel).pictures[0];
    }

    PreviewDevice m_device{lavapipe()};
    QStringList m_complaints;

private Q_SLOTS:
    void cleanup() { QCOMPARE(std::exchange(m_complaints, {}), QStringList()); }

    void theValidationLayerIsListening()
    {
        preview(subjectWith({}, "samples.shading=true samples.min_shading=2", Api::vulkan), Scene::shapes);
        QVERIFY(std::exchange(m_complaints, {}).join(' ').contains("minSampleShading"));
    }

    void blendPresetsFollowTheirEquations()
    {
        EXPECT_PIXEL(draw({"opaque"}), redAlone, red);
        EXPECT_PIXEL(draw({"alpha-blend"}), redAlone, over(red, backdrop));
        EXPECT_PIXEL(draw({"premultiplied"}), redAlone,
                     combined(red, backdrop, [](double s, double d) { return s + d * (1 - alpha); }));
        EXPECT_PIXEL(draw({"additive"}), redAlone,
                     combined(red, backdrop, [](double s, double d) { return s * alpha + d; }));
        EXPECT_PIXEL(draw({"multiply"}), redAlone, combined(red, backdrop, std::multiplies()));
        EXPECT_PIXEL(draw({"alpha-blend"}, Scene::shapes, Channel::alpha), redAlone, grey(alpha));
        EXPECT_PIXEL(draw({"additive"}, Scene::shapes, Channel::alpha), redAlone, grey(0));
    }

    void otherBlendStateIsDrawnToo()
    {
        const auto pictureWith = [&](std::string_view assignments) {
            return preview(subjectWith({}, assignments), Scene::shapes).pictures[0];
        };
        EXPECT_PIXEL(pictureWith("blend.rt0.write_mask=g"), redAlone, (Color{0.4, 0.2, 0.4}));
        EXPECT_PIXEL(pictureWith("blend.rt0.logic_enable=true blend.rt0.logic_op=invert"), redAlone, grey(0.6));
        EXPECT_PIXEL(pictureWith("blend.rt0.enable=true blend.rt0.src=src1_color blend.rt0.dst=inv_src1_color"),
                     redAlone, over(red, backdrop));
        EXPECT_PIXEL(pictureWith("blend.rt0.enable=true blend.rt0.op=max samples.count=4"), redAlone,
                     (Color{0.9, 0.4, 0.4}));
    }

    void depthPresetsDecideWhatHidesWhat()
    {
        EXPECT_PIXEL(draw({}), redBeforeBlue, red);
        EXPECT_PIXEL(draw({}), redBehindBar, bar);
        EXPECT_PIXEL(draw({"depth-read-only"}), redBeforeBlue, blue);
        EXPECT_PIXEL(draw({"x-ray"}), redBehindBar, red);
        EXPECT_PIXEL(draw({"x-ray"}), redAlone, backdrop);
        EXPECT_PIXEL(draw({"depth-equal", "alpha-blend"}), redBeforeBlue, over(red, backdrop));
        EXPECT_PIXEL(draw({"reversed-z"}), redBeforeBlue, red);

        const double depth = 7.0 * (5 - 3) / (5 * (7 - 3)); // At 5 from the camera, between planes at 3 and 7.
        EXPECT_PIXEL(draw({}, Scene::shapes, Channel::depth), redAlone, grey(depth));
        EXPECT_PIXEL(draw({"reversed-z"}, Scene::shapes, Channel::depth), redAlone, grey(1 - depth));
        EXPECT_PIXEL(draw({"depth-read-only"}, Scene::shapes, Channel::depth), redAlone, grey(1));
    }

    void biasDecidesACoplanarDecal()
    {
        const auto decal = [&](const std::vector<std::string>& presets, std::string_view assignments, float yaw) {
            return preview(subjectWith(presets, assignments), Scene::decal, Channel::color, yaw).pictures[0];
        };
        for (const float yaw : {0.0F, 40.0F}) {
            EXPECT_PIXEL(decal({"decal-bias"}, "", yaw), inMask, red);
            EXPECT_PIXEL(decal({"shadow-bias"}, "depth.func=less_equal", yaw), inMask, wall);
        }
    }

    void cullingAndFillDecideWhichFacesShow()
    {
        const Picture::Pixel inside = draw({"two-sided"}, Scene::mesh).at(66, 69);
        QVERIFY(inside[0] > 2 * inside[2]); // Orange.
        EXPECT_PIXEL(draw({}, Scene::mesh), QPoint(2, 5), backdrop);
        QCOMPARE(preview(subjectWith({}, "raster.front_ccw=true"), Scene::mesh).pictures[0].pixels,
                 draw({}, Scene::mesh).pixels);

        const Picture edges = draw({"wireframe"});
        EXPECT_PIXEL(edges, QPoint(-45, 9), backdrop);
        QVERIFY(std::ranges::count(edges.pixels, draw({}).at(64 + redAlone.x(), 64 + redAlone.y())) > 200);
    }

    void stencilPresetsMarkAndTest()
    {
        EXPECT_PIXEL(draw({"stencil-test"}, Scene::stencil), inMask, green);
        EXPECT_PIXEL(draw({"stencil-test"}, Scene::stencil), outsideMask, backdrop);
        EXPECT_PIXEL(preview(subjectWith({"stencil-test"}, "stencil.front.reference=0", Api::vulkan), Scene::stencil)
                         .pictures[0],
                     inMask, mask);
        EXPECT_PIXEL(draw({}, Scene::stencil, Channel::stencil), outsideMask, grey(0));
        EXPECT_PIXEL(draw({"stencil-write"}, Scene::stencil, Channel::stencil), outsideMask, grey(1));
    }

    void aVariantComesWithItsBaseAndTheirDifference()
    {
        Subject subject = subjectWith({"two-sided"});
        subject.base = subjectWith({}).state;
        const Preview drawn = must(m_device.draw({&subject, 1}, {}));
        QCOMPARE(drawn.scene, Scene::mesh);
        QCOMPARE(drawn.pictures.size(), 3U);
        QVERIFY(drawn.pictures[2].at(2, 2)[0] < 60);
        QVERIFY(drawn.pictures[2].at(100, 145)[0] > 200);
    }

    void whatIsNotDrawnIsNamed()
    {
        const QString notes =
            toList(
                preview(
                    subjectWith(
                        {}, "raster.conservative=true depth.bounds_test=true samples.count=2 raster.forced_samples=4"),
                    Scene::shapes)
                    .notes)
                .join('\n');
        for (const auto* part : {"Conservative", "Bounds test", "1 sample, not 2", "Forced sample count"})
            QVERIFY2(notes.contains(part), qPrintable(notes));
    }

    void everyPipelineOfARealCaptureDraws()
    {
        REQUIRE_CORPUS();
        for (const auto* file : {"foz/qtquick3d.foz", "foz/zink-piglit-tess-blend.foz"}) {
            const Project project = openProject(corpus(file));
            for (PipelineIndex i = 0; i < project.archive().size(); ++i)
                QCOMPARE(preview(must(subjectOf(project, i)), Scene::mesh).pictures.size(), 1U);
        }
    }

    void aCrashCostsOnePicture()
    {
        const Subject subject = subjectWith({});
        draw({});
        const QString worker = QString::number(m_device.worker().processId());
        QCOMPARE(isWindows ? QProcess::execute("taskkill", {"/f", "/pid", worker})
                           : QProcess::execute("sh", {"-c", "kill -ABRT " + worker}),
                 0);
        QVERIFY(errorOf(m_device.draw({&subject, 1}, {})).contains("crashed"));
        EXPECT_PIXEL(draw({}), redAlone, red);
    }

    void theCommandLineWritesAPngOrSaysWhyNot()
    {
        const Scratch scratch;
        const std::vector<Argument> command{
            "preview", testData("v1/small.psoa"), "panel/glow", "-o", scratch / "glow.png", "--size", "50", "--json"};
        if (!isWindows) { // Under Wine, the variable would not reach the loader.
            const Outcome without = cli(command, {"VK_ICD_FILENAMES=" + pathText(scratch / "none.json")});
            QVERIFY(without.exitCode == 2);
            QVERIFY(without.errors.contains("no usable Vulkan driver"));
        }
        QCOMPARE(cli(command).json()["pictures"][1], "Variant");
        QCOMPARE(contentOf(scratch / "glow.png").at(19), 3 * 50 + 2 * 4); // The width.
    }
};

KILN_TEST(PreviewTest)
#include "preview_test.moc"
