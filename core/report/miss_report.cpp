#include "report/miss_report.h"

#include "base/wording.h"
#include "query/annotation_text.h"
#include "report/json_values.h"
#include "report/table.h"

#include <fmt/format.h>

namespace psokiln {
namespace {

/// What an artist would recognise a pipeline's state by.
std::string stateInBrief(const PipelineState& state)
{
    std::vector<std::string> parts;
    for (const ListedField& listed : listFields(state)) {
        const bool isTelling = listed.path == "raster.cull" || listed.path.starts_with("targets.rt") ||
                               listed.path == "targets.depth" || listed.path == "vertex.count" ||
                               (listed.field && listed.field->type != FieldType::component &&
                                pso::isDerivable(PipelineKind::graphics, listed.slot) &&
                                listed.value.bits != listed.field->defaultBits && listed.path != "blend.independent");
        if (isTelling && listed.hasEffect())
            parts.push_back(listed.path + '=' + listed.text());
    }
    return fmt::to_string(fmt::join(parts, " "));
}

std::vector<std::string> vertexFactoriesOf(const Miss& miss, const Archive& recorded)
{
    if (!miss.logged.vertexFactory.empty())
        return {miss.logged.vertexFactory};
    return miss.pipelines.empty() ? std::vector<std::string>()
                                  : tagsOf(recorded[miss.pipelines.front()], TagKind::vertexFactory);
}

} // namespace

std::string json::misses(std::span<const Miss> misses, const Archive& recorded, const Archive* bundle)
{
    Json all{{"misses", Json::array()}, {"precached", Json::array()}};
    for (const Miss& miss : misses) {
        Json one{{"name", miss.name},
                 {"count", miss.count},
                 {"found", !miss.pipelines.empty()},
                 {"materials", miss.materials},
                 {"pipelines", recorded.namesOf(miss.pipelines)},
                 {"pass", miss.logged.pass},
                 {"reason", miss.logged.reason},
                 {"vertex_factories", vertexFactoriesOf(miss, recorded)},
                 {"precached_for", miss.logged.precachedFor},
                 {"fields", Json::object()},
                 {"nearest", nullptr}};
        if (!miss.pipelines.empty()) {
            const Pipeline& pipeline = recorded[miss.pipelines.front()];
            for (const ListedField& listed : listFields(recorded.state(pipeline)))
                one["fields"][listed.path] = valueJson(listed);
        }
        if (bundle)
            one["not_in_bundle"] =
                recorded.namesOf(std::span(miss.pipelines).first(miss.pipelines.size() - miss.inBundle));
        if (miss.nearest != noPipeline)
            one["nearest"] = {{"name", (*bundle)[miss.nearest].name}, {"fields", differencesJson(miss.differences)}};
        all[miss.logged.wasPrecached ? "precached" : "misses"].push_back(std::move(one));
    }
    return print(all);
}

std::string text::summary(std::span<const Miss> misses)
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

std::string text::nearestInBundle(const Miss& miss, const Archive& bundle)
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

std::string text::circumstances(const LoggedMiss& logged)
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

std::string text::misses(std::span<const Miss> misses, const Archive& recorded, const Archive* bundle)
{
    std::string text;
    const auto line = [&](std::string_view heading, const std::string& content) {
        text += content.empty() ? "" : fmt::format("  {}{}\n", heading, content);
    };
    for (const Miss& miss : misses) {
        if (miss.logged.wasPrecached)
            continue;
        text += fmt::format("{} × {}{}\n", grouped(miss.count), miss.name,
                            miss.pipelines.empty() ? ": not in the recording" : "");
        line("Logged as: ", circumstances(miss.logged));
        line("Material: ", listed(miss.materials, 4));
        line("Vertex factory: ", listed(vertexFactoriesOf(miss, recorded)));
        if (miss.pipelines.empty())
            continue;
        const Pipeline& pipeline = recorded[miss.pipelines.front()];
        line("Shader type: ", listed(tagsOf(pipeline, TagKind::shaderType)));
        line("State: ", stateInBrief(recorded.state(pipeline)));
        line("With the same shaders: ", listed(recorded.namesOf(std::span(miss.pipelines).subspan(1))));
        line("", bundle ? nearestInBundle(miss, *bundle) : "");
        Rows table;
        for (const FieldPair& pair : miss.differences)
            table.push_back({"  ", pair.to.path, pair.from.text(), "->", pair.to.text()});
        text += alignedText(table, "lllll");
    }
    return text + summary(misses) + '\n';
}

} // namespace psokiln
