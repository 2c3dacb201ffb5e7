#include "operations/info.h"

#include "analysis/contents.h"
#include "analysis/materials.h"
#include "base/wording.h"
#include "compare/driver_caches.h"
#include "formats/format.h"
#include "pso/text.h"
#include "query/component_names.h"
#include "report/fields.h"
#include "report/findings.h"

namespace psokiln::operations {
namespace {

Table cachesTable(const Archive& archive)
{
    constexpr std::array kinds{"vulkan", "godot", "baked", "vkd3d-proton", "dxvk"};
    const auto ofDriver = [](std::string (*text)(const pso::Driver&)) {
        return [text](const NamedCache& it) { return textOrNull(it.facts.driver ? text(*it.facts.driver) : ""); };
    };
    const auto countOf = [](std::optional<std::uint64_t> CacheFacts::* count) {
        return [count](const NamedCache& it) { return it.facts.*count ? Json(*(it.facts.*count)) : Json(); };
    };
    return TableOf("driver_caches", cachesIn(archive))
        .data("kind", [kinds](const NamedCache& it) { return kinds[static_cast<std::size_t>(it.facts.kind)]; })
        .data("description", &NamedCache::description)
        .data("vendor", ofDriver([](const pso::Driver& it) { return std::string(pso::vendorName(it.vendorId)); }))
        .data("vendor_id", ofDriver([](const pso::Driver& it) { return fmt::format("{:#06x}", it.vendorId); }))
        .data("device_id", ofDriver([](const pso::Driver& it) { return fmt::format("{:#06x}", it.deviceId); }))
        .data("uuid", ofDriver([](const pso::Driver& it) { return pso::toString(it.uuid); }))
        .data("driver_version", ofDriver([](const pso::Driver& it) { return it.version; }))
        .data("build", [](const NamedCache& it) { return textOrNull(it.facts.build); })
        .data("settings", [](const NamedCache& it) { return textOrNull(it.facts.settings); })
        .data("pipelines", countOf(&CacheFacts::pipelines))
        .data("shaders", countOf(&CacheFacts::shaders))
        .data("payload_bytes", [](const NamedCache& it) { return it.facts.payloadBytes; })
        .data("whole", [](const NamedCache& it) {
            using enum CacheFacts::Wholeness;
            return it.facts.wholeness == unknown ? Json() : Json(it.facts.wholeness == proved);
        });
}

Table cacheFactsTable(std::span<const NamedCache> caches)
{
    using Fact = std::array<std::string, 3>;
    std::vector<Fact> facts;
    for (const NamedCache& cache : caches) {
        for (const auto& [label, value] : describe(cache.facts))
            facts.push_back({cache.name, std::string(label), value});
    }
    return TableOf("", std::move(facts))
        .data("file", [](const Fact& it) { return it[0]; })
        .column("property", "", [](const Fact& it) { return it[1]; })
        .column("value", "", [](const Fact& it) { return it[2]; });
}

/// Programs get each kind that a pipeline can have. People get those that are used, and their sum.
void addComponents(Report& report, const Sharing& sharing, Form forms)
{
    struct Row : SharingTotals {
        std::string_view kind;
    };
    std::vector<Row> named;
    std::vector<Row> labelled;
    for (const ComponentKind kind : allComponentKinds) {
        if (kind < ComponentKind::overrides)
            named.push_back({sharing.totals(kind), name(kind)});
        if (sharing.totals(kind).unique > 0)
            labelled.push_back({sharing.totals(kind), label(kind)});
    }
    labelled.push_back({sharing.totals(), "All"});
    TableOf table("components", includes(forPeople, forms) ? labelled : named);
    table.isKeyed = true;
    table.column("kind", "Component", &Row::kind)
        .column("unique", "Unique", &Row::unique, Table::Type::count)
        .column("references", "Uses", &Row::references, Table::Type::count)
        .column("bytes", "Size", &Row::bytes, Table::Type::bytes)
        .column("unshared_bytes", "Without sharing", &Row::unsharedBytes, Table::Type::bytes);
    report.add(table, forms);
}

void addMaterials(Report& report, const MaterialCounts& counts)
{
    using Count = MaterialCounts::Count;
    report.set("counts_by", Json::object());
    for (const auto& [label, queryWord, rows] : counts.tables) {
        TableOf table(fmt::format("counts_by/{}", queryWord), rows);
        table.mostInText = 8;
        table.shown("Pipelines", &Count::pipelines, Table::Type::count)
            .shown(std::string(counts.variantsLabel), &Count::variants, Table::Type::count)
            .column("name", std::string(label), &Count::name)
            .data("shaders", &Count::variants)
            .data("pipelines", &Count::pipelines);
        if (!rows.empty())
            report.add(table, forPeople | Form::json);
    }
    if (!counts.unused.empty())
        report.say("{} ({}): {}.", counts.unusedLabel, grouped(counts.unused.size()), listed(counts.unused));
}

struct SharedComponent {
    ComponentIndex index;
    std::uint64_t size;
    std::uint64_t users;
};

/// The largest first.
std::vector<SharedComponent> componentsBySize(const Sharing& sharing)
{
    std::vector<SharedComponent> all;
    for (const ComponentIndex each : sharing.components())
        all.push_back({each, sharing.sizeOf(each), sharing.userCount(each)});
    std::ranges::stable_sort(all, std::greater(), &SharedComponent::size);
    return all;
}

TableOf<SharedComponent> componentsTable(const Project& project, std::string title, std::vector<SharedComponent> rows)
{
    const std::shared_ptr<const Archive>& archive = project.sharedArchive();
    return TableOf("components", std::move(rows))
        .data("name", [archive](const SharedComponent& it) { return archive->describe(it.index); })
        .shown(std::move(title), [archive, names = std::make_shared<ComponentNames>(*archive)](
                                     const SharedComponent& it) { return names->title(it.index); })
        .column("bytes", "Size", &SharedComponent::size, Table::Type::bytes)
        .column("users", "Users", &SharedComponent::users, Table::Type::count);
}

void describePipelines(Report& report, const Project& project, const Sharing& sharing)
{
    constexpr std::size_t mostShaders = 5;
    const Archive& archive = project.archive();
    for (const SourceFile& file : archive.files)
        report.say("{}: {}, {}", toUtf8(file.path),
                   file.description.empty() ? formatNamed(file.format)->label : file.description,
                   byteSize(file.bytes.size()));
    for (const Application& application : archive.applications)
        report.say("Recorded from " + describe(application));
    const PipelineCounts& counts = sharing.counts();
    report.say(describeHealth(counts));
    report.say("{} graphics in {}, {} compute, {}{}; target {}", grouped(counts.graphics),
               counted(counts.families, "family", "families"), grouped(counts.compute),
               counts.rayTracing ? grouped(counts.rayTracing) + " ray tracing, " : "",
               counted(counts.variants, "variant"), archive.target);
    addComponents(report, sharing, forPeople);
    report.say("Sharing saves {} %.", sharing.totals().percentSaved());
    if (counts.couldBeVariants > 0)
        report.say(counted(counts.couldBeVariants, "pipeline") + " could be variants of others.");
    if (const std::vector<Unused> unused = unusedIn(archive); !unused.empty())
        report.say("Unused, and dropped by pruning: {}.", describe(unused));

    std::vector<SharedComponent> shaders = componentsBySize(sharing);
    std::erase_if(shaders, [&](const SharedComponent& it) {
        return archive.components[it.index].kind != ComponentKind::shader || it.size == 0;
    });
    shaders.resize(archive.capabilities().hasShaderCode ? std::min(mostShaders, shaders.size()) : 0);
    report.add(componentsTable(project, "Largest", std::move(shaders)), forPeople);
    for (const Finding& finding : archive.findings)
        report.say(finding.severity() == Severity::note ? finding.message : "");
}

} // namespace

Report info(const Project& project)
{
    const Archive& archive = project.archive();
    const Sharing sharing(archive, Sharing::Users::counted);
    const MaterialCounts materials = countMaterials(archive, sharing);
    Report report("What the archive holds");
    if (archive.holdsPipelines())
        describePipelines(report, project, sharing);
    else
        report.add(cacheFactsTable(cachesIn(archive)), Form::csv);
    describeCaches(report, archive);

    report.set("format", archive.format().empty() ? "recipe" : archive.format());
    report.set("target", archive.target);
    report.set("pipelines", countsJson(sharing.counts()));
    addComponents(report, sharing, forPrograms);
    report.add(TableOf("applications", archive.applications)
                   .data("name", &Application::name)
                   .data("version", &Application::version)
                   .data("engine", &Application::engine)
                   .data("engine_version", &Application::engineVersion));
    report.set("unused", unusedJson(unusedIn(archive)));
    report.set("shader_variants_without_state", archive.knownTags.empty() ? Json(materials.unused) : Json::array());
    report.set("materials_without_entry", archive.knownTags.empty() ? Json::array() : Json(materials.unused));
    addMaterials(report, materials);
    report.add(cachesTable(archive));
    report.add(findingsTable(archive.findings, archive.files), Form::json);
    report.noteDamage(archive);
    return report;
}

Report sharing(const Project& project)
{
    const Sharing all(project.archive(), Sharing::Users::counted);
    const auto saved = [](const SharedComponent& it) { return it.size * (std::max<std::uint64_t>(it.users, 1) - 1); };
    Report report("What is shared");
    report.say("Sharing saves {} %.", all.totals().percentSaved());
    addComponents(report, all, forPeople);
    report.add(componentsTable(project, "Component", componentsBySize(all))
                   .column("saved_bytes", "Saves", saved, Table::Type::bytes));
    report.noteDamage(project.archive());
    return report;
}

std::string describeHealth(const PipelineCounts& counts)
{
    std::string text = counted(counts.total, "pipeline");
    for (const Status status : {Status::damaged, Status::incomplete, Status::unchecked}) {
        if (counts.byStatus[status] > 0)
            text += fmt::format(", {} {}", grouped(counts.byStatus[status]),
                                status == Status::unchecked ? "with no CRC" : name(status));
    }
    return text;
}

void describeCaches(Report& report, const Archive& archive)
{
    for (const NamedCache& cache : cachesIn(archive)) {
        Table facts = cacheFactsTable({&cache, 1});
        facts.title = fmt::format("{}: {}", cache.name, cache.description);
        report.add(std::move(facts), forPeople);
    }
}

Json countsJson(const PipelineCounts& counts)
{
    Json json{{"total", counts.total},
              {"graphics", counts.graphics},
              {"compute", counts.compute},
              {"ray_tracing", counts.rayTracing},
              {"variants", counts.variants},
              {"families", counts.families},
              {"could_be_variants", counts.couldBeVariants}};
    for (const Status status : {Status::good, Status::unchecked, Status::incomplete, Status::damaged})
        json[std::string(name(status))] = counts.byStatus[status];
    return json;
}

Json totalsJson(const SharingTotals& totals)
{
    return {{"unique", totals.unique},
            {"references", totals.references},
            {"bytes", totals.bytes},
            {"unshared_bytes", totals.unsharedBytes}};
}

Json unusedJson(std::span<const Unused> unused)
{
    Json all = Json::object();
    for (const Unused& each : unused)
        all[pso::replaced(each.noun, " ", "_")] = {{"count", each.count}, {"bytes", each.bytes}};
    return all;
}

} // namespace psokiln::operations
