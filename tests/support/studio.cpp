#include "support/studio.h"

#include "recipe/new_pipeline.h"

namespace psokiln::test {

Result<Path> Studio::open(const std::map<std::string, std::string>& files)
{
    const std::vector<Path> paths = mapped(files, [this](const auto& it) { return folder.write(it.first, it.second); });
    Recipe recipe{.folder = folder.folder()};
    KILN_TRY(recipe.pipelines.emplace_back(), proposeEntry(recipe, paths));
    Job job;
    Path path = unusedRecipePath(paths.front());
    KILN_CHECK(createProject(path, recipe, job));
    m_project = openProject(path);
    return path;
}

void Studio::openHlsl(std::string_view declarations, std::string_view color, std::string_view target)
{
    folder.write("look.hlsl", fmt::format(R"(cbuffer Camera : register(b0) {{ float4x4 viewProjection; }};
        {}
        struct Surface {{ float3 position : POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD0; float2 uv1 : TEXCOORD1; }};
        struct Pixel {{ float4 at : SV_Position; Surface surface; }};
        Pixel vs(Surface it) {{ Pixel result = {{mul(viewProjection, float4(it.position, 1)), it}}; return result; }}
        float3 shade(float3 position, float3 normal, float2 uv, float2 uv1) {{ return {}; }}
        float4 ps(Pixel it) : SV_Target {{
            return float4(shade(it.surface.position, normalize(it.surface.normal), it.surface.uv, it.surface.uv1), 1);
        }})",
                                          declarations, color));
    m_project = openProject(folder.write("look.pso.json", fmt::format(R"({{"version": 1, "pipelines": [{{"name": "look",
        "shaders": {{"vs": {{"file": "look.hlsl", "entry": "vs"}}, "ps": {{"file": "look.hlsl", "entry": "ps"}}}},
        "state": {{"targets.rt0": "{}", "targets.depth": "D32_FLOAT"}}}}]}})",
                                                                      target)));
}

Preview Studio::draw(const std::vector<std::pair<ParameterKind, std::string>>& settings, float time)
{
    Subject subject = must(subjectOf(m_project, 0));
    for (const auto& [kind, text] : settings) {
        MaterialSetting setting = must(MaterialSetting::parse(kind, text));
        if (setting.isFile())
            setting.source = toUtf8(resolvedPath(folder.folder(), toPath(setting.source)));
        assign(subject.material, setting);
    }
    Preview drawn = must(m_device.draw(
        {&subject, 1}, {.backdrop = Backdrop::grey, .yaw = 0, .pitch = 0, .width = 128, .height = 128, .time = time}));
    if (!drawn.validationMessages.empty() || drawn.drawn[0] != Drawn::ownShaders)
        throw std::runtime_error((toList(drawn.validationMessages) + toList(drawn.notes)).join('\n').toStdString());
    return drawn;
}

Blob pngOf(const std::vector<Picture::Pixel>& pixels, int width)
{
    const int count = static_cast<int>(pixels.size());
    return must(encodePng({width ? width : count, width ? count / width : 1, pixels}));
}

Blob ddsOf(std::uint32_t format, std::uint32_t side, std::uint32_t levels, bool isCube, const Blob& texels)
{
    Blob file{'D', 'D', 'S', ' '};
    appendNumbers<std::uint32_t>(file, {124, 0x2'1007, side, side, 0, 0, levels, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32});
    appendNumbers<std::uint32_t>(
        file, {format ? 4U : 0x40U, 0x3031'5844, 16, 0xf800, 0x7e0, 0x1f, 0, 0x1000, isCube ? 0xfe00U : 0U, 0, 0, 0});
    if (format)
        appendNumbers<std::uint32_t>(file, {format, 3, isCube ? 4U : 0U, 1, 0});
    file.insert(file.end(), texels.begin(), texels.end());
    return file;
}

} // namespace psokiln::test
