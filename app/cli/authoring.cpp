#include "device/preview.h"
#include "plumbing.h"
#include "recipe/derive.h"
#include "recipe/recipe_editor.h"
#include "report/csv_report.h"
#include "report/json_report.h"
#include "report/text_report.h"

namespace psokiln::cli {

ExitCode derive(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, openToBake(arguments, job));
        KILN_TRY(const Derived derived, deriveVariants(project, {arguments.base, arguments.where, arguments.name,
                                                                 arguments.presets, arguments.settings}));
        return bakeAndReport(derived.project, arguments, derived.names, job);
    });
}

ExitCode bake(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, openToBake(arguments, job));
        if (!arguments.fold)
            return bakeAndReport(project, arguments, {}, job);
        RecipeEditor editor(project);
        KILN_CHECK(editor.foldIntoVariants());
        KILN_TRY(const Project folded, editor.finish());
        return bakeAndReport(folded, arguments, {}, job);
    });
}

ExitCode lint(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const auto problems, lintArchive(project.archive(), project.shaders(), job));
        report(arguments, {.json = [&] { return json::problems(project.archive(), problems); },
                           .text = [&] { return text::problems(project.archive(), problems); },
                           .csv = [&] { return csv::problems(project.archive(), problems); }});
        return std::ranges::count(problems, Severity::error, &Problem::severity) ? foundSomething
                                                                                 : noteErrors(project.archive());
    });
}

ExitCode preview(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        if (arguments.name.empty() != arguments.where.has_value())
            return fail(Code::invalidRequest, "Give either a pipeline's NAME, or --where QUERY for a contact sheet.");
        KILN_TRY(const Project project, open(arguments.files, job));
        const Archive& archive = project.archive();
        KILN_TRY(const auto chosen, arguments.where ? Query::select(archive, *arguments.where)
                                                    : archive.require(arguments.name).map([](PipelineIndex index) {
                                                          return std::vector{index};
                                                      }));
        KILN_TRY(auto subjects, subjectsOf(project, chosen));
        for (const auto& [kind, text] : arguments.material) {
            KILN_TRY(const MaterialSetting setting, MaterialSetting::parse(kind, text));
            for (Subject& subject : subjects)
                assign(subject.material, setting);
        }

        KILN_TRY(Preview drawn, PreviewDevice().draw(subjects, arguments.view, &job));
        noteUndrawn(drawn, archive, chosen, subjects);
        if (!drawn.errors.empty())
            return fail(Code::invalidRequest, drawn.errors.front());
        for (const std::string& file : drawn.files)
            job.files().add(FileVersion::current(toPath(file), FileKind::other));
        KILN_TRY(const Blob png, encodePng(contactSheet(drawn.pictures)));
        KILN_CHECK(exportFile(outputOf(arguments, arguments.output), png, job));
        report(arguments, {.json = [&] { return json::preview(drawn); }, .text = [&] { return text::preview(drawn); }});
        return fine;
    });
}

} // namespace psokiln::cli
