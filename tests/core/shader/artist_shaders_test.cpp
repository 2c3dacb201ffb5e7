#include "support/studio.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;

namespace {

constexpr auto openGlVertices = R"(#version 330 core
layout(location = 0) in vec3 aPos;
layout(location = 1) in vec2 aTexCoords;
uniform mat4 model, view, projection;
uniform sampler2D heightMap;
out vec3 Unread;
out Block { vec2 uv; } block;
out float Lift;
void main()
{
    Unread = vec3(9);
    block.uv = aTexCoords;
    Lift = textureLod(heightMap, aTexCoords, 0.0).r;
    gl_Position = projection * view * model * vec4(aPos, 1.0);
})";

/// Its inputs are in another order than the outputs that feed them.
constexpr auto openGlPixels = R"(#version 330 core
in float Lift;
in Block { vec2 uv; } surface;
out vec4 FragColor;
struct Material {
    sampler2D diffuse;
    float gain;
};
uniform Material material;
vec3 shade() { return texture(material.diffuse, surface.uv).rgb * material.gain; }
uniform vec3 tint = vec3(1.0, 0.5, 1.0);
uniform bool isLifted;
void main() { FragColor = vec4(shade() * tint + (isLifted ? vec3(0, 0, Lift) : vec3(0)), 1.0); })";

} // namespace

class ArtistShadersTest : public QObject {
    Q_OBJECT

    Studio m_studio;

private Q_SLOTS:
    void shadertoyGetsItsInputsAndCountsRowsFromTheBottom()
    {
        const Path recipe = must(m_studio.open({{"rings.glsl", R"(
            void mainImage(out vec4 o, vec2 at) {
                float sample; // WebGL starts it, and `o`, at zero.
                o.xy += at / iResolution.xy * iResolution.z;
                o.z += sample + iTime / 10. + float(iFrame) / 1200. + iMouse.x + dFdy(at.y) / 10.;
            })"}}));
        EXPECT_PIXEL(m_studio.draw({}, 4).pictures[0], QPoint(32, -48),
                     (Color{96.5 / 128, 111.5 / 128, 0.4 + 0.2 + 0.1}));
        QCOMPARE(cli({"bake", recipe}).exitCode, 0);
    }

    void shadertoysChannelsAreUprightOrCubes()
    {
        must(m_studio.open({{"both.frag", R"(
            uniform float iTime;
            void mainImage(out vec4 color, in vec2 at) {
                color = texture(iChannel2, at / iResolution.xy) * texture(iChannel1, vec3(0, 1, 0));
                color.g = iChannelResolution[2].y / 10. + iTime;
            })"}}));
        m_studio.folder.write("up.png", pngOf({{255, 0, 0, 255}, {0, 0, 255, 255}}, 1));
        const Picture picture = m_studio
                                    .draw({{ParameterKind::texture, "iChannel2=up.png"},
                                           {ParameterKind::sampler, "iChannel2=clamp,point"},
                                           {ParameterKind::texture, "iChannel1=0.8"}},
                                          0.5)
                                    .pictures[0];
        EXPECT_PIXEL(picture, QPoint(0, -30), (Color{0.8, 0.7, 0}));
        EXPECT_PIXEL(picture, QPoint(0, 30), (Color{0, 0.7, 0.8}));
    }

    void shadertoysCommonTabIsFoundBesideItsImage()
    {
        m_studio.folder.write("Common.glsl", "#define GREEN (iTime / 10.)\n");
        const std::string image = "void mainImage(out vec4 o, vec2 p) {\n o = vec4(0, GREEN, 1, 0); }";
        must(m_studio.open({{"Image.glsl", image}}));
        EXPECT_PIXEL(m_studio.draw({}, 6).pictures[0], QPoint(0, 0), (Color{0, 0.6, 1}));
        const Error mistyped = m_studio.open({{"Image.glsl", image + "\nnope x;"}}).error();
        QCOMPARE(sourceMessagesIn(mistyped).at(0).line, 3);
        QVERIFY(errorOf(m_studio.open({{"other.glsl", image}})).contains("'GREEN' : undeclared"));
    }

    void openGlsStagesMeetByNameAndItsUniformsAreParameters()
    {
        const Path recipe = must(m_studio.open({{"4.2.clay.vs", openGlVertices}, {"4.2.clay.fs", openGlPixels}}));
        QCOMPARE(fileName(recipe), "4.2.clay.pso.json");
        m_studio.folder.write("up.png", pngOf({{255, 255, 0, 255}, {0, 0, 0, 255}}, 1));
        const Picture picture = m_studio
                                    .draw({{ParameterKind::mesh, "quad"},
                                           {ParameterKind::texture, "material_diffuse=up.png"},
                                           {ParameterKind::sampler, "material_diffuse=clamp,point"},
                                           {ParameterKind::texture, "heightMap=0.2"},
                                           {ParameterKind::constant, "material.gain=0.8"},
                                           {ParameterKind::constant, "isLifted=true"}})
                                    .pictures[0];
        EXPECT_PIXEL(picture, QPoint(0, -30), (Color{0.8, 0.4, 0.2}));
        EXPECT_PIXEL(picture, QPoint(0, 30), (Color{0, 0, 0.2}));

        QCOMPARE(cli({"bake", recipe}).exitCode, 0);
        const Outcome replayed = cli({"replay", m_studio.folder / "4.2.clay.psoa", "--json"},
                                     {"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"});
        QCOMPARE(replayed.json()["created"].toInt(), 1);
        QVERIFY2(!replayed.output.contains("VUID") && !replayed.errors.contains("VUID"), replayed.output.data());
    }

    void looseUniformsTakeNoBindingThatAnotherStageStates()
    {
        must(m_studio.open({{"mixed.vs", openGlVertices}, {"mixed.fs", R"(#version 450
            layout(binding = 0) uniform sampler2D albedo;
            in float Lift;
            out vec4 color;
            void main() { color = texture(albedo, vec2(0)) + Lift; })"}}));
        const Preview shown =
            m_studio.draw({{ParameterKind::texture, "albedo=0,0.2,0.4"}, {ParameterKind::texture, "heightMap=0.2"}});
        EXPECT_PIXEL(shown.pictures[0], QPoint(0, 0), (Color{0.2, 0.4, 0.6}));
    }

    void oldGlslDrawsTheWayUpThatOpenGlDoes()
    {
        for (const std::string version : {"", "#version 120\n", "#version 100\r\n"}) {
            must(m_studio.open({{"old.vsh", version + "attribute vec3 position; varying float v; void main() { v = "
                                                      "0.5; gl_Position = vec4(position, 1.0); }"},
                                {"old.fsh", version + R"(#ifdef GL_ES
                    precision mediump float;
                    #endif
                    uniform vec2 u_resolution; uniform sampler2D texture; varying float v;
                    void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, v * texture2D(texture, vec2(0)).a, 1); })"}}));
            EXPECT_PIXEL(m_studio.draw({{ParameterKind::mesh, "screen"}}).pictures[0], QPoint(32, -48),
                         (Color{96.5 / 128, 111.5 / 128, 0.5}));
        }
    }

    void anErrorIsAtTheArtistsOwnLine()
    {
        m_studio.folder.write("common.glsl", "// Shared.\nfloat half_(float x) { return x / tow; }\n");
        m_studio.folder.write("sound.glsl", "float one() { return 1.; }\n");
        for (const auto& [text, file, line] :
             {std::tuple("// Rings.\n\nvoid mainImage(out vec4 o, vec2 p) {\n o = vec4(iTme);\n}", "bad.frag", 4),
              {"void mainImage(out vec4 o, vec2 p) {\n o = texture(iChannel0, p.xyx);\n o = nope; }", "bad.frag", 3},
              {"/* A\n header. */\n#version 330 core\nstruct M {\n sampler2D a;\n};\nuniform M m;\nout vec4 c;\n"
               "void main() { c = tnit; }",
               "bad.frag", 9},
              {"#version 300 es\n#include \"sound.glsl\"\nuniform float a;\nvoid main() { nope(); }", "bad.frag", 4},
              {"#include \"common.glsl\"\nvoid mainImage(out vec4 o, vec2 p) {}", "common.glsl", 2}}) {
            const Result<Path> opened = m_studio.open({{"bad.frag", text}});
            QVERIFY(!opened);
            const std::vector<SourceMessage> messages = sourceMessagesIn(opened.error());
            QVERIFY2(!messages.empty(), opened.error().message.c_str());
            QCOMPARE(fmt::format("{}:{}", fileName(messages[0].file), messages[0].line),
                     fmt::format("{}:{}", file, line));
            QCOMPARE(opened.error().nextStep(), "");
        }
    }

    void whatIsNotTakenIsNamed_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("name");
        QTest::newRow("ShaderLab") << "Flat.shader" << "// Flat.\nShader \"Harbour/Flat\"\n{ }" << "Unity's ShaderLab";
        QTest::newRow("graph") << "Water.shadergraph" << R"({"m_SGVersion": 3})" << "Shader Graph";
        QTest::newRow("Godot 4") << "sea.gdshader" << "shader_type spatial;" << "Godot's shading language";
        QTest::newRow("Godot 3") << "sea.shader" << "shader_type canvas_item;" << "Godot's shading language";
        QTest::newRow("Unreal") << "M_Rock.uasset" << "\xc1\x83*" << "Unreal asset";
        QTest::newRow("ReShade") << "Bloom.fx" << "#include \"ReShade.fxh\"\n" << "ReShade effect";
        QTest::newRow("Direct3D 9") << "fade.fx"
                                    << "float4 main() : COLOR { return 1; }\n"
                                       "technique Fade { pass Only { PixelShader = compile ps_3_0 main(); } }"
                                    << "Direct3D 9's effect syntax";
        QTest::newRow("HLSL") << "lit.fs" << "float4 main() : SV_Target { return 1; }" << "is HLSL";
    }

    void whatIsNotTakenIsNamed()
    {
        QFETCH(QString, file);
        QFETCH(QString, text);
        QFETCH(QString, name);
        const Path path = m_studio.folder.write(file.toStdString(), text.toStdString());
        const Path recipe = m_studio.folder.write(
            "foreign.pso.json",
            fmt::format(R"({{"version": 1, "pipelines": [{{"name": "it", "shaders": {{"ps": "{}"}}}}]}})",
                        file.toStdString()));
        if (isShaderSource(path))
            QVERIFY(errorOf(m_studio.open({{file.toStdString(), text.toStdString()}})).contains(name));
        for (const Path& opened : {path, recipe}) {
            const Outcome outcome = cli({"info", opened});
            QCOMPARE(outcome.exitCode, 2);
            QVERIFY2(outcome.errors.contains(name) && !outcome.errors.contains("DXC"), qPrintable(outcome.errors));
        }
    }

    void adviceNamesOnlyACauseThatWasFound()
    {
        const auto adviceFor = [this](const std::string& text) {
            return QString::fromStdString(std::string(m_studio.open({{"it.hlsl", text}}).error().nextStep()));
        };
        QCOMPARE(adviceFor("float4 main() : SV_Target { return tnit; }"), "");
        QVERIFY(adviceFor("template <typename T> T same(T x) { return x; }\nfloat4 main() : SV_Target { return 1; }")
                    .contains("\"template\", which shaderc lacks"));

        for (const auto& [value, message] : {std::pair("map=bark.jxl", "must end in one of these: .png"),
                                             {"map=T_Bark.uasset", "is an Unreal asset"},
                                             {"map=wedge.obj", "cannot be used as a texture"}}) {
            const QString error = errorOf(MaterialSetting::parse(ParameterKind::texture, value));
            QVERIFY2(error.contains(message) && !error.contains("Did you mean"), qPrintable(error));
        }
        QVERIFY(errorOf(MaterialSetting::parse(ParameterKind::texture, "map=blak")).contains("Did you mean \"black\""));
    }
};

KILN_TEST(ArtistShadersTest)
#include "artist_shaders_test.moc"
