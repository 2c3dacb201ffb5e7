#include "device/thumbnails.h"
#include "pso/text.h"
#include "support/fixtures.h"
#include "support/pictures.h"
#include "support/test_main.h"
#include "workspace/working_copy.h"

#include <set>

using namespace psokiln;
using namespace psokiln::test;

class ThumbnailsTest : public QObject {
    Q_OBJECT

    const Scratch m_cacheFolder;
    PreviewDevice m_device{lavapipe()};
    Job m_job;

    Picture draw(const Project& project, const char* name)
    {
        return must(ThumbnailCache().draw(project, project.archive().find(name), m_device, m_job)).picture;
    }

    static bool isCached(const Project& project, const char* name)
    {
        return ThumbnailCache().find(project, project.archive().find(name)).has_value();
    }

private Q_SLOTS:
    void initTestCase() { qputenv("PSOKILN_CACHE", pathText(m_cacheFolder.folder()).toUtf8()); }

    void anArchiveAloneShowsFormAndTellsVariantsApart()
    {
        const Scratch scratch;
        const Project alone = openProject(scratch.copy(sample("emberfall.psoa")));
        for (const char* name :
             {"opaque/rock", "opaque/lava", "opaque/character", "foliage/leaves", "glass/window", "ui/panel"}) {
            const Picture picture = draw(alone, name);
            const auto white = std::ranges::count(picture.pixels, Picture::Pixel{255, 255, 255, 255});
            QVERIFY2(20 * white < std::ssize(picture.pixels), name);
        }
        const Picture character = draw(alone, "opaque/character");
        QVERIFY(std::set(character.pixels.begin(), character.pixels.end()).size() > 200);
        QVERIFY(percentDifferent(draw(alone, "opaque/rock"), draw(alone, "opaque/rock/decal")) > 20);
    }

    void anArchiveBesideItsRecipeLooksLikeTheRecipe()
    {
        const WorkingCopy archive = must(WorkingCopy::open({sample("emberfall.psoa")}, {}, m_job));
        QCOMPARE(percentDifferent(draw(archive.project(), "opaque/lava"),
                                  draw(openProject(sample("emberfall.pso.json")), "opaque/lava")),
                 0);
    }

    void aPictureIsKeptUntilWhatItShowsChanges()
    {
        const Scratch scratch;
        scratch.copyFolder(sample(""));
        const auto open = [&] { return openProject(scratch / "emberfall.pso.json"); };
        QVERIFY(!isCached(open(), "opaque/prop"));
        draw(open(), "opaque/prop");
        QVERIFY(isCached(open(), "opaque/prop"));
        QVERIFY(!isCached(open(), "opaque/prop/mirrored"));

        scratch.write("textures/planks.png", contentOf(scratch / "textures/rock.png"));
        QVERIFY(!isCached(open(), "opaque/prop"));
        draw(open(), "opaque/prop");
        const std::string source(pso::asText(contentOf(scratch / "shaders/surface.hlsl")));
        scratch.write("shaders/surface.hlsl", pso::replaced(source, "lerp(0.04,", "lerp(0.5,"));
        QVERIFY(!isCached(open(), "opaque/prop"));
    }
};

KILN_TEST(ThumbnailsTest)
#include "thumbnails_test.moc"
