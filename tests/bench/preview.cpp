#include "base/program.h"
#include "benchmarks.h"
#include "pso/text.h"
#include "ui/pages/preview/picture_grid.h"
#include "ui/window_driver.h"

#include <QApplication>
#include <QDateTime>
#include <QTest>
#include <QThread>

#include <fmt/format.h>

namespace psokiln::bench {
using namespace test;
namespace {

/// The median time, in milliseconds, from an action in the real window until its picture has changed.
double untilDrawn(WindowDriver& user, int turns, const std::function<void(int turn)>& act)
{
    const auto& grid = user.find<ui::PictureGrid>("Preview");
    std::vector<double> times;
    for (int turn = 0; turn < turns; ++turn) {
        QTest::qWait(300); // For the redraws that a change of layout brings.
        const qint64 before = grid.images().value(0).cacheKey();
        const auto waitForPicture = [&] {
            act(turn);
            for (; grid.images().value(0).cacheKey() == before; QThread::usleep(200))
                QApplication::processEvents();
        };
        times.push_back(1000 * secondsFor(waitForPicture, 1));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

void previewLatency()
{
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    const Scratch scratch;
    scratch.copyFolder(sample(""));
    Recipe recipe = must(readRecipeFile(scratch / "emberfall.pso.json"));
    recipe.pipelines.resize(1);
    recipe.previews.resize(1);
    recipe.variants.clear();
    recipe.output.clear();

    WindowDriver user;
    user.open(scratch.write("rock.pso.json", formatRecipe(recipe)));
    const double first = untilDrawn(user, 1, [&](int) { user.showPage(PageId::variant); });
    const double orbit =
        untilDrawn(user, 15, [&](int) { QTest::keyClick(&user.find<QWidget>("Preview"), Qt::Key_Left); });
    const double slider = untilDrawn(user, 9, [&](int turn) {
        user.edit([turn](RecipeEditor& it) {
            return it.setPreview("opaque/rock", {ParameterKind::constant, "roughness", {}, {turn / 10.0}});
        });
    });
    const double state = untilDrawn(user, 9, [&](int turn) {
        const std::string_view factor =
            pso::field("blend.rt0.src").choices->choices[static_cast<std::size_t>(turn)].name;
        user.edit([=](RecipeEditor& it) {
            return it.set("opaque/rock", settings(fmt::format("blend.rt0.enable=true blend.rt0.src={}", factor)));
        });
    });

    const std::string source(pso::asText(contentOf(scratch / "shaders/surface.hlsl")));
    const double saved = untilDrawn(user, 9, [&](int) {
        const auto unseen = QDateTime::currentMSecsSinceEpoch() % 1'000'000; // So that no cache has it.
        scratch.write("shaders/surface.hlsl",
                      pso::replaced(source, "lerp(0.04,", fmt::format("lerp(0.{:06},", unseen)));
    });
    const double compiler =
        1000 * secondsFor(
                   [&] {
                       must(Program{{"glslc"}}.run({"-O", "-fshader-stage=frag", "-fentry-point=standard",
                                                    "-fauto-bind-uniforms", "-fauto-map-locations",
                                                    toUtf8(scratch / "shaders/surface.hlsl"), "-o",
                                                    toUtf8(scratch / "out.spv")}));
                   },
                   9);

    const QSize size = user.find<ui::PictureGrid>("Preview").images()[0].size();
    fmt::print("The sample's rock at {} by {}, in the window.\n\n| Until the picture has changed | ms |\n|---|--:|\n",
               size.width(), size.height());
    for (const auto& [what, milliseconds] : {std::pair{"The first picture, after its thumbnail", first},
                                             {"An orbit step", orbit},
                                             {"A slider", slider},
                                             {"A new state", state},
                                             {"A saved source", saved},
                                             {"(glslc alone)", compiler}})
        fmt::print("| {} | {:.0f} |\n", what, milliseconds);
    fmt::print("\n");
    printGoals({{"A new state, in orbit steps", state / orbit, 10},
                {"A saved source, over twice glslc and ten orbit steps", saved / (2 * compiler + 10 * orbit), 1}});
}

void savingWithFeatures()
{
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    const Scratch scratch;
    qputenv("PSOKILN_CACHE", toUtf8(scratch / "cache").c_str());
    scratch.copyFolder(sample(""));
    const std::string source =
        pso::replaced(pso::asText(contentOf(scratch / "shaders/surface.hlsl")), "tap < 4", "tap < TAPS");
    int saves = 0;
    const auto save = [&](int) {
        scratch.write("shaders/surface.hlsl",
                      pso::replaced(source, "lerp(0.04,", fmt::format("lerp(0.{:03} + 0.001 * SHEEN,", ++saves)));
    };
    const auto untilPicture = [&](int sheens, int taps) {
        save(0);
        Recipe recipe = must(readRecipeFile(scratch / "emberfall.pso.json"));
        recipe = {.defaults = recipe.defaults, .pipelines = {recipe.pipelines[0]}, .previews = {recipe.previews[0]}};
        const auto from = [](int first, int count) {
            return mapped(std::views::iota(first, first + count), [](int it) { return std::to_string(it); });
        };
        recipe.pipelines[0].features = {{"SHEEN", from(1, sheens)}, {"TAPS", from(4, taps)}};
        WindowDriver user;
        user.open(scratch.write("rock.pso.json", formatRecipe(recipe)));
        untilDrawn(user, 1, [&](int) { user.showPage(PageId::variant); });
        std::vector<double> times;
        for (int turn = 0; turn < 9; ++turn) {
            times.push_back(untilDrawn(user, 1, save));
            while (user.document().freshPart())
                QTest::qWait(20);
        }
        std::ranges::sort(times);
        return times[times.size() / 2];
    };
    const double one = untilPicture(1, 1);
    const double hundred = untilPicture(25, 4);
    fmt::print("A saved source shows after {:.0f} ms with one combination, and after {:.0f} ms with 100.\n\n", one,
               hundred);
    printGoals({{"A saved source until its picture, with 100 combinations over one", hundred / one, 1.1}});
}

} // namespace psokiln::bench
