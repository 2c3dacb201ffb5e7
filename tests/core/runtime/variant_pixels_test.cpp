#include "bake/validation.h"
#include "device/vulkan/framebuffer.h"
#include "pso/text.h"
#include "recipe/derive.h"
#include "recipe/presets.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <fmt/format.h>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

std::string randomSetting(std::mt19937& random)
{
    for (;;) {
        const Field& field = pso::allFields()[random() % pso::allFields().size()];
        if (!pso::isDerivable(PipelineKind::graphics, field.slot) || !field.existsIn(Api::vulkan) ||
            field.path.starts_with("depth.bounds") || field.path.starts_with("raster.stipple_") ||
            (field.path.starts_with("blend.rt") && field.index > 0))
            continue;
        if (field.choices) {
            // Most of the blend operations are advanced ones, which few devices have. And the shader has no second
            // colour, so a blend with that is undefined.
            const std::size_t count = field.choices == &pso::choices::blendOp ? 5 : field.choices->choices.size();
            return fmt::format("{}={}", field.path,
                               pso::replaced(field.choices->choices[random() % count].name, "src1", "src"));
        }
        if (field.type == FieldType::channels)
            return fmt::format("{}={}", field.path, std::array{"r", "gb", "rgb", "a"}[random() % 4]);
        return fmt::format("{}={}", field.path,
                           field.type == FieldType::real ? double(1 + random() % 8) / 4 : double(1 + random() % 3));
    }
}

} // namespace

/// A variant that is its base's pipeline with dynamic state must draw what a pipeline with that state compiled in does.
class VariantPixelsTest : public QObject {
    Q_OBJECT

    /// Colour, alpha, depth and stencil. The backdrop leaves something in each for the subject to meet.
    static std::vector<Picture> draw(const gpu::Device& device, const gpu::Framebuffer& target,
                                     const vulkan::Pipeline& backdrop, const vulkan::Pipeline& subject)
    {
        std::vector<Picture> pictures;
        for (const Channel channel : {Channel::color, Channel::alpha, Channel::depth, Channel::stencil}) {
            const bool canResolve = channel == Channel::color || channel == Channel::alpha;
            if (!canResolve && target.description().samples != vk::SampleCountFlagBits::e1)
                break;
            gpu::runCommands(device, [&](vk::CommandBuffer commands) {
                target.begin(commands, 0.9F);
                for (const auto& [pipeline, left] : {std::pair(&backdrop, -10.0F), {&subject, 0}, {&subject, -10}}) {
                    commands.setViewport(0, vk::Viewport(left, 0, 64, 64, 0, 1));
                    pipeline->bind(commands);
                    commands.draw(9, 1, 0, 0);
                }
                target.end(commands, channel);
            });
            pictures.push_back(target.picture(channel));
        }
        return pictures;
    }

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
        qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    }

    void aDerivedVariantDrawsAsOneCreatedWhole_data()
    {
        QTest::addColumn<bool>("hasAllStates");
        QTest::addColumn<bool>("usesDynamicState");
        QTest::addColumn<int>("samples");
        QTest::newRow("all dynamic") << true << true << 1;
        QTest::newRow("all dynamic, with MSAA") << true << true << 4;
        QTest::newRow("only Vulkan 1.3's") << false << true << 1;
        QTest::newRow("none dynamic") << true << false << 1;
    }

    void aDerivedVariantDrawsAsOneCreatedWhole()
    {
        QFETCH(bool, hasAllStates);
        QFETCH(bool, usesDynamicState);
        QFETCH(int, samples);
        const std::array<std::string_view, 2> newer{"VK_EXT_extended_dynamic_state2", "VK_EXT_extended_dynamic_state3"};
        gpu::Device device(gpu::robustly, std::span(newer).first(hasAllStates ? 0 : newer.size()));
        const gpu::Framebuffer target(device, {{64, 64}, static_cast<vk::SampleCountFlagBits>(samples)});
        const vulkan::Loader deriving = device.createLoader({.usesDynamicState = usesDynamicState});
        const vulkan::Loader creating = device.createLoader({.usesDynamicState = false});

        const Project cards = openProject(testData("cards/cards.pso.json"));
        Recipe recipe = cards.recipe();
        recipe.pipelines[0].state = settings("targets.rt0=R8G8B8A8_UNORM targets.depth=D24_UNORM_S8_UINT");
        const Project project = must(cards.withRecipe(recipe));
        const auto describe = [&](const Project& of, std::string_view name) {
            auto description =
                must(must(pso::SharedArchive::open(SharedBytes(encoded(of.archive(), ".psoa")), pso::bytecodeTarget))
                         .load(name));
            target.describeIn(description.state);
            return description;
        };
        const DeriveRequest marking{.base = "cards/two-sided",
                                    .name = "v",
                                    .presets = {"stencil-write"},
                                    .assignments = {"stencil.front.reference=1", "stencil.back.reference=2"}};
        const vulkan::Pipeline backdrop =
            must(creating.load(describe(must(deriveVariants(project, marking)).project, "v")));
        const vulkan::Pipeline base = must(deriving.load(describe(project, "cards"), {.hasVariants = true}));

        const State baseRasterizer = describe(project, "cards").state.group(Slot::rasterizer);
        std::vector<DeriveRequest> requests;
        for (const Presets presets({}); const Preset& preset : presets.all())
            requests.push_back({.base = "cards", .name = "v", .presets = {preset.name}});
        const std::size_t presetCount = requests.size();
        std::mt19937 random(18 + samples + hasAllStates + 2 * usesDynamicState);
        for (std::size_t i = 0; i < 150;
             ++i) { // Each starts from a preset, which switches on what the rest would change.
            requests.push_back(requests[i % presetCount]);
            for (int count = 0; count < 5; ++count)
                requests.back().assignments.push_back(randomSetting(random));
        }

        std::set<ContentId> distinct;
        std::size_t drawn = 0;
        for (const DeriveRequest& request : requests) {
            const std::string what = fmt::format("{} {}", request.presets[0], fmt::join(request.assignments, " "));
            Job job;
            const auto derived = deriveVariants(project, request);
            const bool isValid = derived && must(newErrors(derived->project, job)).empty();
            if (!isValid || !creating.unsupportedIn(describe(derived->project, "v").state).empty()) {
                QVERIFY2(!request.assignments.empty() || request.presets[0] == "opaque", what.c_str());
                continue;
            }
            const pso::PipelineDescription whole = describe(derived->project, "v");
            if (pso::switchesBiasOn(whole.state.group(Slot::rasterizer), baseRasterizer))
                continue; // A recipe can set a bias and leave it off, which derive() does not.
            const std::array groups{whole.state.group(Slot::blend), whole.state.group(Slot::rasterizer),
                                    whole.state.group(Slot::depthStencil)};
            const vulkan::Pipeline variant = must(deriving.derive(base, groups));
            QCOMPARE(variant.handle() == base.handle(), variant.whyNotShared().empty());
            QVERIFY2(!hasAllStates || !usesDynamicState || whole.state.isOn("raster.discard") ||
                         variant.handle() == base.handle(),
                     what.c_str());
            const std::vector<Picture> pictures = draw(device, target, backdrop, variant);
            QVERIFY2(std::ranges::equal(pictures, draw(device, target, backdrop, must(creating.load(whole))), {},
                                        &Picture::pixels, &Picture::pixels),
                     what.c_str());
            const std::vector<std::string> messages = device.takeMessages();
            // The layer forgets the sample count of a pipeline that discards.
            QVERIFY2(messages.empty() || whole.state.isOn("raster.discard"),
                     (what + ": " + toList(messages).join('\n').toStdString()).c_str());
            distinct.insert(pso::contentIdOf(contactSheet(pictures).pixels));
            ++drawn;
        }
        qInfo("%zu variants gave %zu different pictures.", drawn, distinct.size());
        QVERIFY(drawn > 60);
        QVERIFY(distinct.size() > 20);
    }
};

KILN_TEST(VariantPixelsTest)
#include "variant_pixels_test.moc"
