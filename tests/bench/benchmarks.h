#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <string_view>

namespace psokiln::test {
class Scratch;
}

namespace psokiln::bench {

/// The best of several runs, in seconds.
inline double secondsFor(const std::function<void()>& work, int runs = 3)
{
    double best = 1e9;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

/// The best time of `work` over that of `other`. They take turns, so that both meet the machine in the same moods.
inline double ratioOf(const std::function<void()>& work, const std::function<void()>& other, int turns)
{
    std::pair best(1e9, 1e9);
    for (int turn = 0; turn < turns; ++turn)
        best = {std::min(best.first, secondsFor(work, 1)), std::min(best.second, secondsFor(other, 1))};
    return best.first / best.second;
}

struct Goal {
    std::string_view what;
    double measured;
    double atMost;
};

void printGoals(std::initializer_list<Goal> goals);

/// A .foz of real pipelines, varied until there are this many. It needs the corpus.
void growCapture(const std::filesystem::path& path, int pipelines);

/// A recipe that spells out this many variants of a thousand imported pipelines.
std::filesystem::path writeManyVariants(const test::Scratch& scratch, int count);

/// Each prints its figures as Markdown.
void faultCampaign();
void diagnosisGrowth();
void previewLatency();
void savingWithFeatures();
void galleryFilling();
void previewCoverage();
void engineSide();
void loadingOnGpu();
void describingAndLoading();
void liveLayer();
void ownFormat();
void pastFourGibibytes();
void againstFossilize();
void recipesAndRules();
void bakingFeatures();
void unrealAtScale();
void unityProjectAtScale();
void growthOfMatching();
void ownContainers();
void windowOnRecipe();
void windowAtScale();
void windowOnCapture();

} // namespace psokiln::bench
