#include "report/gpu_report.h"

#include "base/wording.h"
#include "query/annotation_text.h"
#include "report/json_values.h"
#include "report/table.h"
#include "report/text_report.h"

#include <fmt/format.h>

namespace psokiln {

std::string text::replayInBrief(const Replay& replay)
{
    return fmt::format("Created {} of {} on {}, with {} in {}.", grouped(replay.entries.size() - replay.failures()),
                       counted(replay.entries.size(), "pipeline"), replay.driver.deviceName,
                       counted(replay.sumOf(&Creation::compiles), "compile"),
                       duration(replay.sumOf(&Creation::microseconds)));
}

std::string text::replay(const Archive& archive, const Replay& replay)
{
    constexpr std::size_t mostRows = 10;
    std::vector<const Replay::Entry*> slowest;
    std::string messages;
    for (const Replay::Entry& entry : replay.entries) {
        if (entry.error.empty())
            slowest.push_back(&entry);
        for (const std::string& message : entry.validationMessages)
            messages += fmt::format("{}: {}\n", archive[entry.pipeline].name, message);
    }
    std::ranges::stable_sort(slowest, std::greater(), &Creation::microseconds);
    slowest.resize(std::min(slowest.size(), mostRows));
    Rows table{{"Time", "Slowest to create"}};
    for (const Replay::Entry* entry : slowest)
        table.push_back({duration(entry->microseconds), archive[entry->pipeline].name});
    return messages + findings(replay.findings(archive)) + (slowest.empty() ? "" : alignedText(table, "rl") + '\n') +
           replayInBrief(replay) + '\n';
}

std::string text::caches(const Archive& archive)
{
    std::string text;
    for (const NamedCache& cache : cachesIn(archive)) {
        Rows table;
        for (const auto& [label, value] : describe(cache.facts))
            table.push_back({fmt::format("  {}", label), value});
        text += fmt::format("{}: {}\n{}", cache.name, cache.description, alignedText(table, "ll"));
    }
    return text;
}

std::string json::replay(const Archive& archive, const Replay& replay)
{
    Json pipelines = Json::array();
    for (const Replay::Entry& entry : replay.entries)
        pipelines.push_back({{"name", archive[entry.pipeline].name},
                             {"ms", milliseconds(entry.microseconds)},
                             {"error", entry.error.empty() ? Json() : Json(entry.error)},
                             {"compiled", entry.compiles > 0},
                             {"validation", entry.validationMessages}});
    return print({{"device", replay.driver.deviceName},
                  {"driver", replay.driver.version},
                  {"created", replay.entries.size() - replay.failures()},
                  {"failed", replay.failures()},
                  {"compiles", replay.sumOf(&Creation::compiles)},
                  {"pipelines", pipelines}});
}

json::Json json::cachesJson(const Archive& archive)
{
    constexpr std::array kinds{"vulkan", "godot", "baked", "vkd3d-proton", "dxvk"};
    const auto orNull = [](const auto& value, bool isKnown) { return isKnown ? Json(value) : Json(); };
    Json all = Json::array();
    for (const auto& [name, description, facts] : cachesIn(archive)) {
        const pso::Driver driver = facts.driver.value_or(pso::Driver());
        const bool hasGpu = facts.driver.has_value();
        all.push_back({{"kind", kinds[static_cast<std::size_t>(facts.kind)]},
                       {"description", description},
                       {"vendor", orNull(pso::vendorName(driver.vendorId), hasGpu)},
                       {"vendor_id", orNull(fmt::format("{:#06x}", driver.vendorId), hasGpu)},
                       {"device_id", orNull(fmt::format("{:#06x}", driver.deviceId), hasGpu)},
                       {"uuid", orNull(pso::toString(driver.uuid), hasGpu)},
                       {"driver_version", orNull(driver.version, !driver.version.empty())},
                       {"build", orNull(facts.build, !facts.build.empty())},
                       {"settings", orNull(facts.settings, !facts.settings.empty())},
                       {"pipelines", orNull(facts.pipelines.value_or(0), facts.pipelines.has_value())},
                       {"shaders", orNull(facts.shaders.value_or(0), facts.shaders.has_value())},
                       {"payload_bytes", facts.payloadBytes},
                       {"whole", orNull(facts.wholeness == CacheFacts::Wholeness::proved,
                                        facts.wholeness != CacheFacts::Wholeness::unknown)}});
    }
    return all;
}

std::string json::diff(const CacheComparison& comparison)
{
    Json fields = Json::array();
    for (const pso::CacheMismatch& each : comparison.mismatches)
        fields.push_back(
            {{"path", each.field}, {"from", each.cached}, {"to", each.present}, {"message", each.message}});
    Json changed = Json::array();
    if (!fields.empty())
        changed.push_back({{"name", comparison.cache.name}, {"fields", fields}});
    return print({{"added", Json::array()}, {"removed", Json::array()}, {"changed", changed}});
}

std::string csv::replay(const Archive& archive, const Replay& replay)
{
    Rows rows{{"name", "ms", "error"}};
    for (const Replay::Entry& entry : replay.entries)
        rows.push_back(
            {archive[entry.pipeline].name, measureText(MeasureKind::compileTime, entry.microseconds), entry.error});
    return csvText(rows);
}

std::string csv::caches(const Archive& archive)
{
    Rows rows{{"file", "property", "value"}};
    for (const NamedCache& cache : cachesIn(archive)) {
        for (const auto& [label, value] : describe(cache.facts))
            rows.push_back({cache.name, std::string(label), value});
    }
    return csvText(rows);
}

std::string csv::diff(const CacheComparison& comparison)
{
    Rows rows{{"path", "from", "to", "message"}};
    for (const pso::CacheMismatch& each : comparison.mismatches)
        rows.push_back({std::string(each.field), each.cached, each.present, each.message});
    return csvText(rows);
}

} // namespace psokiln
