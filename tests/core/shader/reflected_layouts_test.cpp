#include "support/fixtures.h"
#include "support/test_main.h"

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

/// The layouts that pipelines get where a recipe gives none.
class ReflectedLayoutsTest : public QObject {
    Q_OBJECT

    static Result<Project> projectWith(std::string_view declaration, std::string_view color, std::string_view more = {})
    {
        const Scratch scratch;
        scratch.write("it.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }");
        scratch.write("it.frag", fmt::format("#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n{};\n"
                                             "layout(location = 0) out vec4 color;\nvoid main() {{ color = {}; }}",
                                             declaration, color));
        return tryOpen(scratch.write("it.pso.json", fmt::format(R"({{"version": 1, "pipelines": [{{"name": "it",
            "shaders": {{"vs": "it.vert", "ps": "it.frag"}}, "state": {{"targets.rt0": "R8G8B8A8_UNORM"}}{}}}]}})",
                                                                more)));
    }

    static int firstBinding(const Result<Project>& project, const char* member)
    {
        const Archive archive = must(project).archive();
        const SharedBytes layout = archive.components[archive[0].components[Slot::bindings]].bytes();
        return parseJson(toByteArray(layout.view()))["setLayouts"][0]["bindings"][0][member].toInt();
    }

private Q_SLOTS:
    void anArrayWithoutASizeNeedsACount()
    {
        const auto* array = "layout(binding = 0) uniform sampler2D maps[]";
        const auto* color = "texture(maps[nonuniformEXT(int(gl_FragCoord.x))], vec2(0))";
        QCOMPARE(projectWith(array, color).error().code, Code::missingCount);
        QCOMPARE(firstBinding(projectWith(array, color, R"(, "array_count": 500)"), "descriptorCount"), 500);
    }

    void aConstantsDefaultSizesAnArray()
    {
        for (const auto& [size, count] : {std::pair("N", 8), {"2 * N + 1", 17}}) {
            const std::string array = fmt::format(
                "layout(constant_id = 0) const int N = 8; layout(binding = 0) uniform sampler2D maps[{}]", size);
            QCOMPARE(firstBinding(projectWith(array, "texture(maps[5], vec2(0))"), "descriptorCount"), count);
        }
    }

    void anInputAttachmentIsForThePixelStageOnly()
    {
        const auto* input = "layout(input_attachment_index = 0, binding = 0) uniform subpassInput below";
        QCOMPARE(firstBinding(projectWith(input, "subpassLoad(below)"), "stageFlags"), 16);
    }
};

KILN_TEST(ReflectedLayoutsTest)
#include "reflected_layouts_test.moc"
