#include "support/recordings.h"

#include "support/fixtures.h"

namespace psokiln::test {

live::News madeUpRun()
{
    const Archive small = openFile(testData("v1/small.psoa"));
    live::News news{.program = {"Harbour", "Plain"}, .frames = std::vector(200, 16'000U)};
    const auto add = [&](const char* from, const char* name) {
        const Pipeline& pipeline = pipelineOf(small, from);
        pipeline.forEachComponent(
            [&](ComponentIndex each) { news.components.push_back(small.components[each].bytes()); });
        news.manifests.push_back(small.manifest(pipeline).encode());
        const live::Key key = live::keyOf(small.manifest(pipeline), State(Slot::hints));
        news.names.push_back({.key = key, .text = name});
        return key;
    };
    const live::Key panel = add("panel", "Panel");
    const live::Key count = add("count", "Count");
    const live::Key glow = add("panel/glow", "Glow");
    const live::Key back = add("panel/glow/back", "<b>Back</b>");
    news.names.push_back({glow, live::News::Name::ofPass, "Transparent pass"});
    news.frames[0] = 900'000;
    news.frames[50] = 116'000;
    news.frames[120] = 60'000;
    news.creations = {{panel, 0, 1, 5000, 2000},
                      {count, 0, 1, 9000, 1000},
                      {glow, 50, 1, 70'000, 60'000},
                      {back, 50, 2, 100'000, 70'000}};
    news.uses = {{panel, 0, 99, 100}, {glow, 50, 199, 150}, {back, 50, 199, 300}};
    return news;
}

Archive recordingOf(const live::News& news)
{
    live::Recording recording;
    must(recording.add(news));
    return recording.archive();
}

} // namespace psokiln::test
