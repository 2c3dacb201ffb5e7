#include "operations/preview.h"

#include "device/preview.h"
#include "workspace/exports.h"
#include "workspace/working_copy.h"

namespace psokiln::operations {

Result<Report> preview(const Project& project, const PreviewOptions& options, Job& job)
{
    Project drawable = project;
    findLender(drawable, job);
    KILN_TRY(auto subjects, subjectsOf(drawable, options.pipelines));
    for (const auto& [kind, text] : options.material) {
        KILN_TRY(const MaterialSetting setting, MaterialSetting::parse(kind, text));
        for (Subject& subject : subjects)
            assign(subject.material, setting);
    }
    KILN_TRY(Preview drawn, PreviewDevice().draw(subjects, options.view, &job));
    noteUndrawn(drawn, project.archive(), options.pipelines, subjects);
    if (!drawn.errors.empty())
        return fail(Code::invalidRequest, drawn.errors.front());
    for (const std::string& file : drawn.files)
        job.files().add(FileVersion::current(toPath(file), FileKind::other));
    KILN_TRY(Blob png, encodePng(contactSheet(drawn.pictures)));
    if (!options.output.empty())
        KILN_CHECK(writeFile(exportTo(options.output, options.keepsBackup), png, job));

    Report report("Preview");
    report.add(Report::Picture{std::move(png)}, Form::html);
    report.say(drawn.describe());
    report.say("Device: {}.", drawn.device);
    report.say("Left to right: {}.", fmt::join(drawn.captions, "; "));
    for (const std::string& note : drawn.notes)
        report.say(note);
    const auto ways =
        mapped<std::string>(drawn.drawn, [](Drawn it) { return drawnNames[static_cast<std::size_t>(it)]; });
    const Scene scene = std::ranges::count(drawn.drawn, Drawn::scene) > 0 ? drawn.scene : Scene::own;
    report.set("pictures", drawn.captions);
    report.set("drawn", ways);
    report.set("scene", sceneChoices[static_cast<std::size_t>(scene)].name);
    report.add(
        TableOf("parameters", drawn.parameters)
            .data("kind", [](const Parameter& it) { return previewMembers[static_cast<std::size_t>(it.guess.kind)]; })
            .data("name", [](const Parameter& it) { return it.guess.name; })
            .data("type", &Parameter::typeName)
            .data("guess", [](const Parameter& it) {
                return it.guess.source.empty() ? Json(it.guess.numbers) : Json(it.guess.source);
            }));
    report.set("device", drawn.device);
    report.set("notes", drawn.notes);
    return report;
}

} // namespace psokiln::operations
