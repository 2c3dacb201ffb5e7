#include "operations/misses.h"

#include "base/wording.h"
#include "query/annotation_text.h"
#include "report/fields.h"

namespace psokiln::operations {
namespace {

/// What an artist would recognise a pipeline's state by.
std::string stateInBrief(const PipelineState& state)
{
    std::vector<std::string> parts;
    for (const ListedField& listed : listFields(state)) {
        const bool isSignificant =
            listed.path == "raster.cull" || listed.path.starts_with("targets.rt") || listed.path == "targets.depth" ||
            listed.path == "vertex.count" ||
            (listed.field && listed.field->type != FieldType::component &&
             pso::isDerivable(PipelineKind::graphics, listed.slot) && listed.value.bits != listed.field->defaultBits &&
             listed.path != "blend.independent");
        if (isSignificant && listed.hasEffect())
            parts.push_back(listed.path + '=' + listed.text());
    }
    return joined(parts, " ");
}

std::vector<std::string> vertexFactoriesOf(const Miss& miss, const Archive& recorded)
{
    if (!miss.logged.vertexFactory.empty())
        return {miss.logged.vertexFactory};
    return miss.pipelines.empty() ? std::vector<std::string>()
                                  : tagsOf(recorded[miss.pipelines.front()], TagKind::vertexFactory);
}

Table missesTable(const char* key, std::vector<Miss> misses, const Project& project,
                  const std::optional<Project>& shipped)
{
    const std::shared_ptr<const Archive>& recorded = project.sharedArchive();
    const std::shared_ptr<const Archive> bundle = shipped ? shipped->sharedArchive() : nullptr;
    const auto ofFirst = [recorded](const auto& cellOf) {
        return [=](const Miss& it) { return it.pipelines.empty() ? "" : cellOf((*recorded)[it.pipelines.front()]); };
    };
    const auto fieldsOf = [recorded](const Miss& it) {
        Json fields = Json::object();
        if (!it.pipelines.empty()) {
            for (const ListedField& listed : listFields(recorded->state((*recorded)[it.pipelines.front()])))
                fields[listed.path] = valueJson(listed);
        }
        return fields;
    };
    const auto nearestOf = [bundle](const Miss& it) {
        return it.nearest == noPipeline
                   ? Json()
                   : Json{{"name", (*bundle)[it.nearest].name}, {"fields", differencesJson(it.differences)}};
    };
    const auto heading = [](const Miss& it) {
        return fmt::format("{} × {}{}", grouped(it.count), it.name,
                           it.pipelines.empty() ? ": not in the recording" : "");
    };
    TableOf table(key, std::move(misses));
    table.isRecords = true;
    table.data("name", &Miss::name)
        .data("count", &Miss::count)
        .data("found", [](const Miss& it) { return !it.pipelines.empty(); })
        .data("materials", &Miss::materials)
        .data("pipelines", [recorded](const Miss& it) { return recorded->namesOf(it.pipelines); })
        .data("pass", [](const Miss& it) { return it.logged.pass; })
        .data("reason", [](const Miss& it) { return it.logged.reason; })
        .data("vertex_factories", [recorded](const Miss& it) { return vertexFactoriesOf(it, *recorded); })
        .data("precached_for", [](const Miss& it) { return it.logged.precachedFor; })
        .data("fields", Form::json, fieldsOf)
        .data("nearest", Form::json, nearestOf)
        .shown("", heading)
        .shown("Logged as", [](const Miss& it) { return circumstances(it.logged); })
        .shown("Material", [](const Miss& it) { return listed(it.materials, 4); })
        .shown("Vertex factory", [recorded](const Miss& it) { return listed(vertexFactoriesOf(it, *recorded)); })
        .shown("Shader type", ofFirst([](const Pipeline& it) { return listed(tagsOf(it, TagKind::shaderType)); }))
        .shown("State", ofFirst([recorded](const Pipeline& it) { return stateInBrief(recorded->state(it)); }))
        .shown("With the same shaders", [recorded](const Miss& it) {
            return listed(recorded->namesOf(std::span(it.pipelines).subspan(it.pipelines.empty() ? 0 : 1)));
        });
    if (bundle)
        table
            .data("not_in_bundle",
                  [recorded](const Miss& it) {
                      return recorded->namesOf(std::span(it.pipelines).first(it.pipelines.size() - it.inBundle));
                  })
            .shown("", [bundle](const Miss& it) { return nearestInBundle(it, *bundle); })
            .shown("", [](const Miss& it) { return differenceLines(it.differences); });
    return table;
}

} // namespace

Result<Report> misses(const Project& recorded, const MissesOptions& options, Job& job)
{
    KILN_TRY(const std::vector<Miss> all, explainMisses(options.logged, recorded.archive(),
                                                        options.bundle ? &options.bundle->archive() : nullptr, job));
    std::vector<Miss> precached;
    std::vector<Miss> missed;
    for (const Miss& miss : all)
        (miss.logged.wasPrecached ? precached : missed).push_back(miss);
    Report report("Pipelines that were not ready");
    report.foundSomething = !missed.empty();
    report.add(missesTable("misses", std::move(missed), recorded, options.bundle));
    report.add(missesTable("precached", std::move(precached), recorded, options.bundle), Form::json);
    report.say(summary(all));
    report.noteDamage(recorded.archive());
    return report;
}

std::string summary(std::span<const Miss> misses)
{
    std::uint64_t total = 0;
    std::uint64_t missed = 0;
    std::uint64_t found = 0;
    std::vector<std::string> precached;
    for (const Miss& miss : misses) {
        if (miss.logged.wasPrecached) {
            precached.push_back(miss.name);
            continue;
        }
        total += miss.count;
        missed += 1;
        found += !miss.pipelines.empty();
    }
    const std::string apart =
        precached.empty() ? ""
                          : fmt::format(" Set apart: {} new to the cache, but precached in time: {}.",
                                        counted(precached.size(), "pipeline was", "pipelines were"), listed(precached));
    if (missed == 0)
        return "The log reports no misses." +
               (apart.empty() ? " Unreal logs them only in a run with -logPSO or r.PSOPrecache.Validation=2." : apart);
    return fmt::format("{} of {}, {} of them found in the recording.{}", counted(total, "miss", "misses"),
                       counted(missed, "pipeline"), grouped(found), apart);
}

std::string nearestInBundle(const Miss& miss, const Archive& bundle)
{
    if (miss.nearest == noPipeline)
        return miss.pipelines.empty() ? "" : "The bundle has none of its shaders.";
    if (miss.differences.empty())
        return miss.pipelines.size() == 1
                   ? "The bundle has it."
                   : fmt::format("The bundle has all {} with these shaders.", grouped(miss.pipelines.size()));
    if (miss.pipelines.size() > 1)
        return fmt::format("The bundle has {} of {} with these shaders. It lacks {}, which differs from its {} in {}.",
                           grouped(miss.inBundle), grouped(miss.pipelines.size()), miss.name, bundle[miss.nearest].name,
                           counted(miss.differences.size(), "field"));
    return fmt::format("It differs from the bundle's {} in {}.", bundle[miss.nearest].name,
                       counted(miss.differences.size(), "field"));
}

std::string circumstances(const LoggedMiss& logged)
{
    if (logged.wasPrecached)
        return "New to the cache, but precached in time";
    const std::string where = logged.pass.empty() ? "" : (logged.reason.empty() ? "In " : ", in ") + logged.pass;
    const bool hasOtherFactory =
        !logged.precachedFor.empty() && !logged.vertexFactory.empty() && logged.precachedFor != logged.vertexFactory;
    return logged.reason + where +
           (hasOtherFactory
                ? fmt::format(". It was precached for {}, but drawn with {}", logged.precachedFor, logged.vertexFactory)
                : "");
}

} // namespace psokiln::operations
