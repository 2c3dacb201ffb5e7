#include "pso/text.h"
#include "support/studio.h"
#include "support/test_main.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// A square of side 2 around the origin, facing +Z, as two triangles.
constexpr std::array<std::array<float, 3>, 6> squareCorners{
    {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}};

Blob squareBytes()
{
    Blob bytes;
    for (const auto& [x, y, z] : squareCorners)
        appendNumbers(bytes, {x, y, z});
    return bytes;
}

/// An ASCII FBX file of that square, in the plane that the corners give.
std::string fbxText(std::string_view settings, std::string_view corners, std::string_view objects = {},
                    std::string_view connections = {})
{
    return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
    FBXVersion: 7400
}}
GlobalSettings: {{
    Properties70: {{
{}
    }}
}}
Objects: {{
    Geometry: 1, "Geometry::square", "Mesh" {{
        Vertices: *12 {{
            a: {}
        }}
        PolygonVertexIndex: *4 {{
            a: 0,1,2,-4
        }}
    }}
    Model: 2, "Model::square", "Mesh" {{
        Version: 232
    }}
{}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",1,2
{}
}}
)",
                       settings, corners, objects, connections);
}

} // namespace

/// The shader shows where a point of the mesh is, so each pixel checks a pose, a unit and an axis.
class ArtistMeshesTest : public QObject {
    Q_OBJECT

    Preview draw(const std::string& mesh)
    {
        Preview drawn = m_studio.draw({{ParameterKind::mesh, mesh}});
        if (!drawn.errors.empty())
            throw std::runtime_error(drawn.errors[0]);
        return drawn;
    }

    /// Its first accessor has the square's corners. `members` has the rest, and what follows in the buffer is `more`.
    std::string writeGltf(std::string_view members, std::string_view accessors = {}, const Blob& more = {})
    {
        Blob bytes = squareBytes();
        bytes.insert(bytes.end(), more.begin(), more.end());
        m_studio.folder.write("a+b c.bin", bytes);
        m_studio.folder.write("it.gltf",
                              fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], {0},
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}}{1}],
            "bufferViews": [{{"buffer": 0, "byteLength": {2}}}], "buffers": [{{"uri": "a+b%20c.bin", "byteLength": {2}}}]}})",
                                          members, accessors, bytes.size()));
        return "it.gltf";
    }

    /// The camera is 5 radii from the square's middle, and sees 1.25 radii to each side. A radius is the root of 2.
    static void expectSquareAt(const Picture& picture, double x, double y)
    {
        const double step = 1.25 * std::sqrt(2) / 64;
        for (const QPoint place : {QPoint(25, -10), QPoint(-20, 30)})
            EXPECT_PIXEL(
                picture, place,
                (Color{0.5 + (x + (place.x() + 0.5) * step) / 8, 0.5 + (y - (place.y() + 0.5) * step) / 8, 0.5}));
        EXPECT_PIXEL(picture, QPoint(45, 0), Studio::backdrop);
    }

    Studio m_studio;

private Q_SLOTS:
    void init() { m_studio.openHlsl("", "position / 8 + 0.5"); }

    void aSkinPosesItsMeshAndTheMeshsNodeDoesNot()
    {
        Blob more;
        for (int i = 0; i < 6; ++i)
            appendNumbers(more, {0.25F, 0.75F, 0.F, 0.F});
        for (int i = 0; i < 6; ++i)
            appendNumbers<std::uint8_t>(more, {0, 1, 0, 0});
        for (const float x : {0.F, -1.F})
            appendNumbers<float>(more, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1});
        const std::string file = writeGltf(
            R"("nodes": [{"children": [1, 2, 3]}, {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
                         {"translation": [0, 4, 0]}, {"translation": [3, 0, 0]}],
               "skins": [{"joints": [2, 3], "inverseBindMatrices": 3}],
               "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}}]}])",
            R"(, {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 6, "type": "VEC4"},
                 {"bufferView": 0, "byteOffset": 168, "componentType": 5121, "count": 6, "type": "VEC4"},
                 {"bufferView": 0, "byteOffset": 192, "componentType": 5126, "count": 2, "type": "MAT4"})",
            more);
        expectSquareAt(draw(file).pictures[0], 0.75 * (3 - 1), 0.25 * 4);
    }

    void everyInstanceIsDrawn()
    {
        Blob more; // Four squares of half the size, which make up one that is turned by a quarter.
        appendNumbers<float>(more, {-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0});
        for (int i = 0; i < 4; ++i)
            appendNumbers<float>(more, {0.5, 0.5, 0.5});
        const std::string file = writeGltf(
            R"("nodes": [{"mesh": 0, "translation": [1, 2, 0], "rotation": [0, 0, 0.70710678, 0.70710678],
                          "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "SCALE": 2}}}}],
               "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])",
            R"(, {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 4, "type": "VEC3"},
                 {"bufferView": 0, "byteOffset": 120, "componentType": 5126, "count": 4, "type": "VEC3"})",
            more);
        expectSquareAt(draw(file).pictures[0], 1, 2);
    }

    void dracoAndMeshoptAreUnpacked()
    {
        draco::TriangleSoupMeshBuilder soup;
        soup.Start(2);
        const int id = soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        for (std::size_t i = 0; i < 2; ++i)
            soup.SetAttributeValuesForFace(id, draco::FaceIndex(i), &squareCorners[3 * i], &squareCorners[3 * i + 1],
                                           &squareCorners[3 * i + 2]);
        draco::EncoderBuffer packed;
        QVERIFY(draco::Encoder().EncodeMeshToBuffer(*soup.Finalize(), &packed).ok());
        m_studio.folder.write("packed.bin", std::string_view(packed.data(), packed.size()));
        constexpr std::string_view start = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "translation": [2, 1, 0]}], )";
        m_studio.folder.write("draco.gltf", fmt::format(R"({0} "extensionsRequired": ["KHR_draco_mesh_compression"],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1,
                "extensions": {{"KHR_draco_mesh_compression": {{"bufferView": 0, "attributes": {{"POSITION": 0}}}}}}}}]}}],
            "accessors": [{{"componentType": 5126, "count": 4, "type": "VEC3"}},
                          {{"componentType": 5123, "count": 6, "type": "SCALAR"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": {1}}}], "buffers": [{{"uri": "packed.bin", "byteLength": {1}}}]}})",
                                                        start, packed.size()));
        expectSquareAt(draw("draco.gltf").pictures[0], 2, 1);

        Blob stream(meshopt_encodeVertexBufferBound(6, 12));
        stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), squareCorners.data(), 6, 12));
        m_studio.folder.write("stream.bin", stream);
        m_studio.folder.write("meshopt.gltf", fmt::format(R"({0} "extensionsRequired": ["EXT_meshopt_compression"],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}}],
            "bufferViews": [{{"buffer": 1, "byteLength": 72, "extensions": {{"EXT_meshopt_compression":
                {{"buffer": 0, "byteLength": {1}, "byteStride": 12, "count": 6, "mode": "ATTRIBUTES"}}}}}}],
            "buffers": [{{"uri": "stream.bin", "byteLength": {1}}},
                        {{"byteLength": 72, "extensions": {{"EXT_meshopt_compression": {{"fallback": true}}}}}}]}})",
                                                          start, stream.size()));
        expectSquareAt(draw("meshopt.gltf").pictures[0], 2, 1);
    }

    void anFbxComesInMetresWithYUp()
    {
        m_studio.folder.write("inches.FBX", fbxText(R"(P: "UpAxis", "int", "Integer", "",2
            P: "FrontAxis", "int", "Integer", "",1
            P: "FrontAxisSign", "int", "Integer", "",-1
            P: "UnitScaleFactor", "double", "Number", "",2.5)",
                                                    "0,0,40, 80,0,40, 80,0,120, 0,0,120"));
        expectSquareAt(draw("inches.FBX").pictures[0], 1, 2);
    }

    void anFbxIsPosedByItsSkin()
    {
        // The bone was bound 100 cm to the right, and now stands 300 cm to the right and 100 cm up.
        m_studio.folder.write("rig.fbx", fbxText("", "-100,-100,0, 100,-100,0, 100,100,0, -100,100,0", R"(
    Model: 3, "Model::bone", "LimbNode" {
        Version: 232
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A",300,100,0
        }
    }
    Deformer: 4, "Deformer::skin", "Skin" {
        Version: 101
    }
    Deformer: 5, "SubDeformer::bone", "Cluster" {
        Indexes: *4 {
            a: 0,1,2,3
        }
        Weights: *4 {
            a: 1,1,1,1
        }
        Transform: *16 {
            a: 1,0,0,0,0,1,0,0,0,0,1,0,-100,0,0,1
        }
        TransformLink: *16 {
            a: 1,0,0,0,0,1,0,0,0,0,1,0,100,0,0,1
        }
    })",
                                                 "C: \"OO\",3,0\nC: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5"));
        expectSquareAt(draw("rig.fbx").pictures[0], 2, 1);
    }

    void anObjReadsTheSameHoweverItWasSaved()
    {
        const std::string plain = "v 0 1 0\nv 2 1 0\nv 2 3 0\nv 0 3 0\nf 1 2 3 4";
        const QString wide = QChar::ByteOrderMark + QString::fromStdString(plain);
        for (const std::string& text : {plain, "\xef\xbb\xbf" + pso::replaced(plain, "\n", "\r\n"),
                                        std::string(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size())}) {
            const std::string name = fmt::format("{}.obj", text.size());
            m_studio.folder.write(name, text);
            expectSquareAt(draw(name).pictures[0], 1, 2);
        }
    }

    void missingNormalsAreFlatAndMissingUvsAreNamed()
    {
        m_studio.folder.write("roof.obj",
                              "v -1 -1 0\nv 0 -1 1\nv 0 1 1\nv -1 1 0\nv 1 -1 0\nv 1 1 0\nf 1 2 3 4\nf 2 5 6 3\n");
        m_studio.openHlsl("", "normal / 2 + 0.5");
        const Preview roof = draw("roof.obj");
        const double slope = std::sqrt(0.5) / 2;
        EXPECT_PIXEL(roof.pictures[0], QPoint(-3, 0), (Color{0.5 - slope, 0.5, 0.5 + slope}));
        EXPECT_PIXEL(roof.pictures[0], QPoint(3, 0), (Color{0.5 + slope, 0.5, 0.5 + slope}));

        m_studio.openHlsl("", "float3(uv, 0)");
        const Preview bare =
            draw(writeGltf(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])"));
        QVERIFY(toList(bare.notes).join(' ').contains("it.gltf lacks UVs"));
        EXPECT_PIXEL(bare.pictures[0], QPoint(20, 10), (Color{0.5 + 20.5 * 1.25 / 128, 0.5 + 10.5 * 1.25 / 128, 0}));
    }

    void eachPartGetsItsOwnTextures()
    {
        m_studio.folder.write("halves.obj",
                              "mtllib my halves.mtl\nv -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0\n"
                              "vt 0.5 0.75\nusemtl left\nf 1/1 2/1 3/1 4/1\nusemtl right\nf 2/1 5/1 6/1 3/1\n");
        m_studio.folder.write("my halves.mtl", "newmtl left\nmap_Kd C:\\Users\\Ana\\paint.png\nmap_Ke gone.png\n"
                                               "newmtl right\nKd 0 0.2 1\n");
        m_studio.folder.write("paint.png", pngOf({{255, 153, 0, 255}, {0, 0, 0, 255}}, 1));
        m_studio.openHlsl("Texture2D glowEmission, albedo; SamplerState it;",
                          "albedo.Sample(it, uv).rgb + glowEmission.Sample(it, uv).rgb");
        const Preview shown = draw("halves.obj");
        EXPECT_PIXEL(shown.pictures[0], QPoint(-20, 0), (Color{1, 0.6, 0}));
        EXPECT_PIXEL(shown.pictures[0], QPoint(20, 0), (Color{0, 0.2, 1}));
        QVERIFY(toList(shown.notes).contains("halves.obj names the texture gone.png, which is not beside it."));
        const Preview chosen =
            m_studio.draw({{ParameterKind::mesh, "halves.obj"}, {ParameterKind::texture, "albedo=0,1,0"}});
        EXPECT_PIXEL(chosen.pictures[0], QPoint(-20, 0), (Color{0, 1, 0}));
    }

    void whatIsLeftOutIsNamed()
    {
        m_studio.folder.write("wire.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n");
        const QStringList notes = toList(draw("wire.obj").notes);
        QVERIFY(notes.contains("wire.obj is drawn without its materials, since gone.mtl is not beside it."));
        QVERIFY(notes.contains("wire.obj is drawn without its points and lines."));
        const std::string morphed = writeGltf(
            R"("nodes": [{"mesh": 0}], "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0}}]}])");
        QVERIFY(toList(draw(morphed).notes).contains("it.gltf is drawn without its morph targets."));
    }

    void anEmbeddedTextureIsProposed()
    {
        m_studio.openHlsl("Texture2D normalMap; SamplerState it;", "normalMap.Sample(it, uv).rgb", "R8G8B8A8_SRGB");
        const Blob png = pngOf({{0, 55, 255, 255}});
        const Preview shown = draw(writeGltf(fmt::format(
            R"("nodes": [{{"mesh": 0}}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
               "materials": [{{"normalTexture": {{"index": 0}}}}], "textures": [{{"source": 0}}],
               "images": [{{"uri": "data:image/png;base64,{}"}}])",
            toByteArray(png).toBase64().toStdString())));
        EXPECT_PIXEL(shown.pictures[0], QPoint(0, 0), (Color{0, 0.502, 1})); // Linear 55 is sRGB 128.
        QVERIFY(findIf(shown.parameters, [](const Parameter& it) { return it.guess.source == fromMesh; }));
    }

    void aFileThatCannotBeUsedIsNamed()
    {
        for (const auto& [name, text, message] :
             {std::tuple("cut.fbx", fbxText("", "0,0,0").substr(0, 200), "cannot be read as FBX"),
              {"far.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "cannot be read as OBJ"},
              {"line.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n", "has no triangles"},
              {"big.fbx", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"}}) {
            m_studio.folder.write(name, text);
            const QString error = toList(m_studio.draw({{ParameterKind::mesh, name}}).errors).value(0);
            QVERIFY2(error.startsWith(name) && error.contains(message), qPrintable(error));
        }
    }

    void aFileThatCrashesItsLibraryIsNotBlamedOnTheShaders()
    {
        REQUIRE_LINUX("a quick end to a stack overflow");
        m_studio.folder.write("deep.fbx", QString("a: {\n").repeated(300'000).toStdString());
        const Preview shown = m_studio.draw({{ParameterKind::mesh, "deep.fbx"}});
        QVERIFY(toList(shown.errors).value(0).startsWith("deep.fbx: "));
        EXPECT_PIXEL(shown.pictures[0], QPoint(0, 0), (Color{0.5, 0.5, 0.625})); // The front of the sphere.
    }

    void realCharactersStandUprightInTheirOwnColours()
    {
        REQUIRE_CORPUS();
        const Picture man = draw(toUtf8(corpus("art/CesiumMan.glb"))).pictures[0];
        QVERIFY(man.at(64, 22)[1] > 255 * (0.5 + 1.2 / 8)); // His head is more than 1.2 m up.
        m_studio.openHlsl("Texture2D albedo; SamplerState it;", "albedo.Sample(it, uv).rgb");
        const Picture robot = draw(toUtf8(corpus("art/character.glb"))).pictures[0];
        const auto isYellow = [](const Picture::Pixel& it) { return it[0] > 220 && it[1] > 150 && it[2] < 120; };
        QVERIFY(std::ranges::count_if(robot.pixels, isYellow) > 100);
    }
};

KILN_TEST(ArtistMeshesTest)
#include "artist_meshes_test.moc"
