#include "pipelines.h"

#include <iostream>
#include <set>
#include <thread>

// Draws a picture for each line of its input, and answers with the picture's hash, its count of magenta pixels and the
// count of validation messages. A line "more" first makes another pipeline, and "quit" ends it without tidying up.
//
// Its arguments: "dynamic" or "libraries" for how it makes pipelines, "once" to record its commands only once,
// "briefly" to draw three pictures without waiting for input, and the words below for the glass.

namespace {

CardState glassFrom(const std::set<std::string>& words)
{
    CardState state;
    if (words.contains("cull"))
        state.cull = vk::CullModeFlagBits::eFront;
    if (words.contains("wireframe"))
        state.fill = vk::PolygonMode::eLine;
    if (words.contains("behind"))
        state.depthTest = vk::CompareOp::eGreater;
    if (words.contains("additive"))
        state.blend.dstColorBlendFactor = vk::BlendFactor::eOne;
    if (words.contains("red"))
        state.channels = vk::ColorComponentFlagBits::eR;
    return state;
}

void answer(const Gpu& gpu)
{
    constexpr std::uint32_t magenta = 0xffff'00ff;
    const std::vector<std::uint32_t> pixels = gpu.submit();
    const std::string_view bytes(reinterpret_cast<const char*>(pixels.data()), sizeof(pixels[0]) * pixels.size());
    std::cout << std::hash<std::string_view>()(bytes) << ' ' << std::ranges::count(pixels, magenta) << ' '
              << gpu.validationMessages << '\n'
              << std::flush;
}

} // namespace

int main(int argc, char** argv)
try {
    const std::set<std::string> words(argv + 1, argv + argc);
    const Making making = words.contains("dynamic")     ? Making::withDynamicState
                          : words.contains("libraries") ? Making::fromLibraries
                                                        : Making::whole;
    Gpu gpu(making == Making::withDynamicState, making == Making::fromLibraries, words.contains("wireframe"));
    std::vector<vk::UniquePipeline> pipelines;
    for (int place = 0; const char* name : {"Rock", "Glass", "Leaves"}) {
        pipelines.push_back(createCards(gpu, making, place, place == 1 ? glassFrom(words) : CardState(), name));
        ++place;
    }
    std::thread([&] { pipelines.push_back(createCompute(gpu)); }).join();

    const auto draw = [&](vk::CommandBuffer commands) {
        if (making == Making::withDynamicState) // Only once, so the leaves get whatever the glass has left behind.
            CardState().set(commands);
        for (int place = 0; place < 3; ++place) {
            commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[place]);
            if (making == Making::withDynamicState && place == 1) // Games also set state after they bind.
                commands.setCullMode({});
            if (!words.contains(place == 1 ? "without-glass" : "only-glass"))
                commands.draw(6, 1, 0, 0);
        }
    };
    gpu.record(draw);
    for (int frame = 0; frame < (words.contains("briefly") ? 3 : 0); ++frame)
        answer(gpu);
    for (std::string line; !words.contains("briefly") && std::getline(std::cin, line);) {
        if (line == "quit")
            std::exit(0);
        if (line == "more")
            pipelines.push_back(createCards(gpu, making, static_cast<int>(pipelines.size()), {}, "Spare"));
        if (!words.contains("once"))
            gpu.record(draw);
        answer(gpu);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
