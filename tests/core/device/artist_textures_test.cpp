#include "device/guesses.h"
#include "support/studio.h"
#include "support/test_main.h"

#include <QtEndian>

#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <tiffio.h>
#include <zlib.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

template <typename Number> void appendBig(Blob& bytes, std::initializer_list<Number> numbers)
{
    for (const Number number : numbers)
        appendNumbers(bytes, {qToBigEndian(number)});
}

/// One grey pixel of 16 bits.
Blob deepPng(std::uint16_t grey)
{
    Blob file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    const auto addChunk = [&](std::string_view kind, Blob content) {
        appendBig(file, {std::uint32_t(content.size())});
        content.insert(content.begin(), kind.begin(), kind.end());
        appendBig(content, {std::uint32_t(crc32_z(0, content.data(), content.size()))});
        file.insert(file.end(), content.begin(), content.end());
    };
    addChunk("IHDR", {0, 0, 0, 1, 0, 0, 0, 1, 16, 0, 0, 0, 0});
    const Blob row{0, std::uint8_t(grey >> 8), std::uint8_t(grey)};
    const QByteArray packed = qCompress(toByteArray(row)).mid(4);
    addChunk("IDAT", Blob(packed.begin(), packed.end()));
    addChunk("IEND", {});
    return file;
}

/// Red over blue, stored from the bottom row as painting programs do.
Blob redOverBlueTga()
{
    return {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 255, 0, 0, 0, 0, 255};
}

/// One pixel on a flat background, with an alpha channel. Each row is packed as one literal byte.
Blob psdWithAlpha(const Picture::Pixel& pixel)
{
    Blob file{'8', 'B', 'P', 'S'};
    appendBig<std::uint16_t>(file, {1, 0, 0, 0, 4, 0, 1, 0, 1, 8, 3, 0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 2});
    for (const std::uint8_t channel : pixel)
        file.insert(file.end(), {0, channel});
    return file;
}

/// BC1 blocks that are each of one colour, given in 5, 6 and 5 bits.
Blob plainBlocks(std::initializer_list<std::uint16_t> colors)
{
    Blob blocks;
    for (const std::uint16_t color : colors)
        appendNumbers<std::uint16_t>(blocks, {color, 0, 0, 0});
    return blocks;
}

constexpr std::uint32_t bc1 = 71;
constexpr std::uint16_t red565 = 0xf800;
constexpr std::uint16_t green565 = 0x7e0;
constexpr std::uint16_t blue565 = 0x1f;

} // namespace

class ArtistTexturesTest : public QObject {
    Q_OBJECT

    /// The file goes to the slot "map", on a quad that fills the picture.
    Preview draw(const std::string& name, const Blob& file, const std::string& slot = "map")
    {
        m_studio.folder.write(name, file);
        Preview drawn = m_studio.draw({{ParameterKind::mesh, "screen"}, {ParameterKind::texture, slot + '=' + name}});
        if (!drawn.errors.empty())
            throw std::runtime_error(drawn.errors[0]);
        return drawn;
    }

    void show(std::string_view color) { m_studio.openHlsl("Texture2D map; SamplerState pointClamp;", color); }

    Studio m_studio;

private Q_SLOTS:
    void tgaIsUprightAndPsdKeepsItsColoursUnderAlpha()
    {
        show("map.Sample(pointClamp, uv).rgb");
        const Picture bark = draw("bark.TGA", redOverBlueTga()).pictures[0];
        EXPECT_PIXEL(bark, QPoint(0, -30), (Color{1, 0, 0}));
        EXPECT_PIXEL(bark, QPoint(0, 30), (Color{0, 0, 1}));
        show("map.Sample(pointClamp, uv).rga");
        EXPECT_PIXEL(draw("leaf.psd", psdWithAlpha({51, 153, 0, 102})).pictures[0], QPoint(0, 0),
                     (Color{0.2, 0.6, 0.4}));
    }

    void sixteenBitsAndFloatsKeepTheirPrecision()
    {
        show("(map.Sample(pointClamp, uv).rgb * 65535 - 32768) / 100");
        EXPECT_PIXEL(draw("deep.png", deepPng(32768 + 60)).pictures[0], QPoint(0, 0), (Color{0.6, 0.6, 0.6}));

        show("map.Sample(pointClamp, uv).rgb / 100");
        const std::string_view radiance = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\xa0\x50\x28\x87";
        EXPECT_PIXEL(draw("sun.hdr", Blob(radiance.begin(), radiance.end())).pictures[0], QPoint(0, 0),
                     (Color{0.8, 0.4, 0.2}));
        for (const Imf::Compression compression : {Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION}) {
            Imf::StdOSStream stream;
            const std::vector pixels(256, Imf::Rgba(20, 20, 20));
            Imf::Header header(16, 16);
            header.compression() = compression;
            {
                Imf::RgbaOutputFile file(stream, header,
                                         compression == Imf::PIZ_COMPRESSION ? Imf::WRITE_Y : Imf::WRITE_RGB);
                file.setFrameBuffer(pixels.data(), 1, 16);
                file.writePixels(16);
            }
            const std::string bytes = stream.str();
            EXPECT_PIXEL(draw(fmt::format("{}.exr", int(compression)), Blob(bytes.begin(), bytes.end())).pictures[0],
                         QPoint(0, 0), (Color{0.2, 0.2, 0.2}));
        }
    }

    void tiffIsReadInStripsTilesAndPlanes()
    {
        constexpr std::uint32_t side = 32;
        show("(map.Sample(pointClamp, uv).rga * 65535 - 30000) / 100");
        for (const bool isTiledInPlanes : {false, true}) {
            const std::string name = isTiledInPlanes ? "tiles.tiff" : "strips.tif";
            TIFF* file = TIFFOpen(toUtf8(m_studio.folder / name).c_str(), "wb");
            for (const auto& [tag, value] : std::initializer_list<std::pair<ttag_t, int>>{
                     {TIFFTAG_IMAGEWIDTH, side},
                     {TIFFTAG_IMAGELENGTH, side},
                     {TIFFTAG_BITSPERSAMPLE, 16},
                     {TIFFTAG_SAMPLESPERPIXEL, 4},
                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                     {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                     {TIFFTAG_PLANARCONFIG, isTiledInPlanes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
                     {isTiledInPlanes ? TIFFTAG_TILEWIDTH : TIFFTAG_ROWSPERSTRIP, 16},
                     {isTiledInPlanes ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}})
                TIFFSetField(file, tag, value);
            // Red counts the columns, green the rows, and alpha is constant.
            const auto sampleAt = [](std::uint32_t x, std::uint32_t y, std::uint32_t channel) {
                return static_cast<std::uint16_t>(30000 + std::array{3 * x, 3 * y, 0U, 40U}[channel]);
            };
            for (std::uint32_t piece = 0; piece < (isTiledInPlanes ? 16 : 2); ++piece) {
                std::vector<std::uint16_t> samples(isTiledInPlanes ? 256 : 16 * side * 4);
                for (std::uint32_t i = 0; i < samples.size(); ++i)
                    samples[i] = isTiledInPlanes
                                     ? sampleAt(piece % 2 * 16 + i % 16, piece / 2 % 2 * 16 + i / 16, piece / 4)
                                     : sampleAt(i / 4 % side, piece * 16 + i / 4 / side, i % 4);
                (isTiledInPlanes ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, piece, samples.data(),
                                                                                 2 * std::ssize(samples));
            }
            TIFFClose(file);
            const Picture picture = draw(name, contentOf(m_studio.folder / name)).pictures[0];
            EXPECT_PIXEL(picture, QPoint(4 * 20 - 62, 4 * 5 - 62), (Color{0.6, 0.15, 0.4}));
            EXPECT_PIXEL(picture, QPoint(4 * 5 - 62, 4 * 30 - 62), (Color{0.15, 0.9, 0.4}));
        }
    }

    void aTransparentTiffHasTheColoursOfAPng()
    {
        Blob file{'I', 'I', '*', 0, 12, 0, 0, 0, 102, 51, 0, 102, 9, 0}; // Orange, multiplied by an alpha of 0.4.
        for (const auto& [tag, value] : {std::pair<std::uint16_t, std::uint16_t>(TIFFTAG_IMAGEWIDTH, 1),
                                         {TIFFTAG_IMAGELENGTH, 1},
                                         {TIFFTAG_BITSPERSAMPLE, 8},
                                         {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                         {TIFFTAG_STRIPOFFSETS, 8},
                                         {TIFFTAG_SAMPLESPERPIXEL, 4},
                                         {TIFFTAG_ROWSPERSTRIP, 1},
                                         {TIFFTAG_STRIPBYTECOUNTS, 4},
                                         {TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_ASSOCALPHA}})
            appendNumbers<std::uint16_t>(file, {tag, TIFF_SHORT, 1, 0, value, 0});
        appendNumbers(file, {0});
        show("map.Sample(pointClamp, uv).rga");
        EXPECT_PIXEL(draw("glass.tif", file).pictures[0], QPoint(0, 0), (Color{1, 0.5, 0.4}));
    }

    void ddsKeepsItsBlocksAndItsOwnMipmaps()
    {
        show("map.SampleLevel(pointClamp, uv, floor(uv.x * 3)).rgb");
        const Picture mips =
            draw("mips.dds", ddsOf(bc1, 4, 3, false, plainBlocks({red565, green565, blue565}))).pictures[0];
        EXPECT_PIXEL(mips, QPoint(-40, 0), (Color{1, 0, 0}));
        EXPECT_PIXEL(mips, QPoint(0, 0), (Color{0, 1, 0}));
        EXPECT_PIXEL(mips, QPoint(40, 0), (Color{0, 0, 1}));
        constexpr std::uint32_t bgrx = 88;
        EXPECT_PIXEL(draw("bgrx.dds", ddsOf(bgrx, 1, 1, false, {51, 0, 255, 0})).pictures[0], QPoint(0, 0),
                     (Color{1, 0, 0.2}));
        EXPECT_PIXEL(draw("old.dds", ddsOf(0, 1, 1, false, {0x1f, 0x04})).pictures[0], QPoint(0, 0),
                     (Color{0, 32 / 63.0, 1}));
    }

    void aCubeComesFromDdsOrFromAPanorama()
    {
        m_studio.openHlsl("TextureCube map; SamplerState it;",
                          "map.SampleLevel(it, uv.y < 0.3 ? float3(0, 1, 0) : uv.x < 0.5 ? float3(1, -0.5, 0) : "
                          "float3(0, -0.5, -1), 0).rgb");
        const auto expectFaces = [](const Preview& shown) {
            QCOMPARE(toList(shown.notes), QStringList());
            EXPECT_PIXEL(shown.pictures[0], QPoint(0, -50), (Color{0, 0, 1}));
            EXPECT_PIXEL(shown.pictures[0], QPoint(-30, 30), (Color{1, 0, 0}));
            EXPECT_PIXEL(shown.pictures[0], QPoint(30, 30), (Color{0, 1, 0}));
        };
        expectFaces(draw("sky.dds", ddsOf(bc1, 4, 1, true, plainBlocks({red565, 0, blue565, 0, 0, green565}))));
        std::vector<Picture::Pixel> pixels(2048,
                                           {0, 0, 255, 255}); // Blue above. Below, green ahead and red to the right.
        for (std::size_t i = 1024; i < pixels.size(); ++i)
            pixels[i] = i % 64 < 24   ? Picture::Pixel{}
                        : i % 64 < 40 ? Picture::Pixel{0, 255, 0, 255}
                                      : Picture::Pixel{255, 0, 0, 255};
        expectFaces(draw("sky.png", pngOf(pixels, 64)));
        QVERIFY(
            toList(draw("bark.tga", redOverBlueTga()).notes).join(' ').contains("bark.tga is neither a cube map nor"));
    }

    void aSamplerFollowsItsNameOrDeclarationAndCanBeSet_data()
    {
        // A black and a white texel, sampled at u = 1.375: a quarter of the way from the black to the white one.
        QTest::addColumn<QString>("declaration");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<double>("grey");
        const QString signature = R"x(#define ROOT "StaticSampler(s1, filter = FILTER_MIN_MAG_MIP_POINT)," \
            "StaticSampler(s1, addressU = TEXTURE_ADDRESS_MIRROR, space = 1)"
            )x";
        QTest::newRow("plain") << "SamplerState it;" << "" << 0.25;
        QTest::newRow("clamp") << "#define it linearClamp\nSamplerState it;" << "" << 1.0;
        QTest::newRow("Unity") << "#define it sampler_PointRepeat\nSamplerState it;" << "" << 0.0;
        QTest::newRow("block") << "SamplerState it { AddressU = Mirror; AddressV = Mirror; };" << "" << 0.75;
        QTest::newRow("static") << signature + "SamplerState it : register(s1);" << "" << 0.0;
        QTest::newRow("space") << signature + "SamplerState it : register(s1, space1);" << "" << 0.75;
        QTest::newRow("set") << "#define it linearClamp\nSamplerState it;" << "linearClamp=mirror" << 0.75;
        QTest::newRow("filter") << "SamplerState it;" << "it=mirror,point" << 1.0;
        QTest::newRow("border") << "SamplerState it;" << "it=border" << 0.0;
    }

    void aSamplerFollowsItsNameOrDeclarationAndCanBeSet()
    {
        QFETCH(QString, declaration);
        QFETCH(QString, setting);
        QFETCH(double, grey);
        m_studio.openHlsl(declaration.toStdString() + "\nTexture2D map;",
                          "map.SampleLevel(it, float2(1.375, 0.5), 0).rgb");
        m_studio.folder.write("ramp.png", pngOf({{0, 0, 0, 255}, {255, 255, 255, 255}}));
        std::vector<std::pair<ParameterKind, std::string>> material{{ParameterKind::texture, "map=ramp.png"}};
        if (!setting.isEmpty())
            material.emplace_back(ParameterKind::sampler, setting.toStdString());
        EXPECT_PIXEL(m_studio.draw(material).pictures[0], QPoint(0, 0), (Color{grey, grey, grey}));
    }

    void dataMapsAreNotDecodedAsColour()
    {
        constexpr double asColor = 128 / 255.0;
        const double asData = 1.055 * std::pow(asColor, 1 / 2.4) - 0.055;
        for (const auto& [slot, file, grey] : {std::tuple("baseMap", "metal_mask_plate_diff_2k.png", asColor),
                                               {"baseMap", "T_Rock_ORM.png", asData},
                                               {"tex", "rock_nor_gl_4k.png", asData},
                                               {"_ORM", "a.png", asData},
                                               {"colorMask", "a.png", asData},
                                               {"baseNormalMap", "a.png", asData},
                                               {"heightMap", "a.png", asData}}) {
            m_studio.openHlsl(fmt::format("Texture2D {}; SamplerState it;", slot),
                              fmt::format("{}.Sample(it, uv).rgb", slot), "R8G8B8A8_SRGB");
            for (const Blob& png : {pngOf({{128, 128, 128, 255}}), deepPng(0x8080)})
                EXPECT_PIXEL(draw(std::to_string(png.size()) + file, png, slot).pictures[0], QPoint(0, 0),
                             (Color{grey, grey, grey}));
        }
    }

    void aDroppedMapFindsItsSlot()
    {
        m_studio.openHlsl("Texture2D ormMap, normalMap, baseMap; SamplerState it;",
                          "(ormMap.Sample(it, uv) + normalMap.Sample(it, uv) + baseMap.Sample(it, uv)).rgb");
        const std::vector<Parameter> parameters = m_studio.draw().parameters;
        const auto chosen =
            slotsFor(parameters, std::array<Path, 3>{"metal_plate_diff.tga", "T_Plate_N.dds", "plate_ORM_2k.exr"});
        QCOMPARE(toList(mapped(chosen, [](const Parameter* it) { return it->guess.name; })),
                 QStringList({"baseMap", "normalMap", "ormMap"}));
    }

    void aBadImageOfAnyFormatIsNamed()
    {
        show("map.Sample(pointClamp, uv).rgb");
        const auto cut = [](Blob file) {
            file.pop_back();
            return file;
        };
        Blob unmerged = psdWithAlpha({});
        const Blob resources{18, '8', 'B', 'I', 'M', 4, 0x21, 0, 0, 0, 0, 0, 5, 0, 0, 0, 1, 0, 0};
        unmerged.insert(unmerged.erase(unmerged.begin() + 33), resources.begin(), resources.end());
        for (const auto& [name, file, message] :
             {std::tuple("cut.tga", cut(redOverBlueTga()), "cut short"),
              {"cut.psd", cut(psdWithAlpha({})), "cut short"},
              {"layers.psd", unmerged, "Maximize Compatibility"},
              {"cut.dds", cut(ddsOf(bc1, 4, 1, false, plainBlocks({0}))), "cut short"},
              {"wide.dds", ddsOf(bc1, 1U << 20, 1, false, {}), "1 to 8192 pixels"},
              {"mips.dds", ddsOf(bc1, 4, 40, false, {}), "do not fit together"},
              {"video.dds", ddsOf(103, 4, 1, false, {}), "DXGI_FORMAT 103"},
              {"cut.exr", Blob{'v', '/', '1', 1, 2, 0, 0, 0}, "cannot be read as EXR"},
              {"cut.tif", Blob{'I', 'I', '*', 0, 99, 0, 0, 0}, "cannot be read as TIFF"}}) {
            m_studio.folder.write(name, file);
            const QString error =
                toList(m_studio.draw({{ParameterKind::texture, std::string("map=") + name}}).errors).value(0);
            QVERIFY2(error.startsWith(name) && error.contains(message), qPrintable(error));
        }
    }
};

KILN_TEST(ArtistTexturesTest)
#include "artist_textures_test.moc"
