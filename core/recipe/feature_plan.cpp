#include "recipe/feature_plan.h"

#include "base/wording.h"
#include "pso/text.h"
#include "recipe/pipeline_factory.h"
#include "shader/compile/switches.h"

#include <set>

namespace psokiln {

std::vector<Feature> featuresOffered(const Recipe& recipe, const PipelineEntry& entry)
{
    std::vector<ShaderSource> shaders = entry.shaders;
    std::vector<std::string> ofOptions; // A pass or a layout has a define for itself.
    for (const auto* options : {&entry.passes, &entry.layouts}) {
        for (const PipelineEntry& option : *options) {
            std::ranges::copy(option.shaders, std::back_inserter(shaders));
            std::ranges::move(keywordsOf(option), std::back_inserter(ofOptions));
        }
    }
    const std::vector<std::string> defined = keywordsOf(entry);
    std::vector<Feature> offered;
    for (const ShaderSource& shader : shaders) {
        const auto source = sourceOf(recipe, shader);
        for (auto& [name, numbers] : source ? switchesIn(SourceOutline(*source).code()) : std::vector<Switch>()) {
            if (findIn(offered, name, &Feature::name) || findIn(ofOptions, name, nameOfDefine))
                continue;
            Feature& feature = offered.emplace_back(Feature{name, numbers.empty() ? parseValues("off, on") : numbers});
            if (const std::string* define = findIn(defined, name, nameOfDefine)) {
                const bool isOn = numbers.empty() && define->ends_with("=1");
                const std::string value = isOn ? std::string(featureOn) : valueOfDefine(*define);
                std::erase(feature.values, value);
                feature.values.insert(feature.values.begin(), value);
            }
        }
    }
    return offered;
}

std::string valuesText(const Feature& feature)
{
    const auto wordFor = [](const std::string& it) { return it == featureOff ? "off" : it == featureOn ? "on" : it; };
    return joined(mapped(feature.values, wordFor), ", ");
}

std::vector<std::string> parseValues(std::string_view text)
{
    const auto valueOf = [](std::string_view word) {
        word = pso::trimmed(word);
        return std::string(pso::equalIgnoringCase(word, "off")  ? featureOff
                           : pso::equalIgnoringCase(word, "on") ? featureOn
                                                                : word);
    };
    return mapped(pso::split(pso::trimmed(text), text.find(',') == std::string_view::npos ? ' ' : ','), valueOf);
}

std::string FeaturePlan::describe() const
{
    return fmt::format("{}, {}{}", counted(pipelines, "pipeline"), counted(shaders, "shader"),
                       bytes ? ", about " + byteSize(*bytes) : "");
}

Result<FeaturePlan> planFeatures(const Recipe& recipe, const PipelineEntry& entry, Job& job)
{
    KILN_TRY(const std::vector<Combination> combinations, combinationsOf(entry));
    const PipelineFactory factory;
    SourceCompiler compiler(&job);
    const auto sizeOf = [&](const ShaderSource& shader) -> std::optional<std::uint64_t> {
        const auto source = sourceOf(recipe, shader);
        const auto code =
            source ? compiler.compile(*source).map(&CompiledShader::bytecode) : readFile(recipe.pathOf(shader.file));
        return code ? std::optional(code->size()) : std::nullopt;
    };

    using Origin = std::tuple<Stage, std::string, std::string>;
    std::map<Origin, std::optional<std::uint64_t>> sizes;
    std::set<std::pair<Origin, std::vector<std::string>>> distinct;
    FeaturePlan plan{combinations.size(), 0, 0};
    for (std::size_t i = 0; i < combinations.size(); ++i) {
        KILN_CHECK(job.advance("Counting", i, combinations.size()));
        for (const ShaderSource& shader :
             factory.withDefinesInStages(recipe, entryFor(entry, combinations[i])).shaders) {
            const Origin origin(shader.stage, shader.file, shader.entry);
            if (!distinct.emplace(origin, shader.defines).second)
                continue;
            const auto size = remembered(sizes, origin, [&] { return sizeOf(shader); });
            plan.bytes = plan.bytes && size ? std::optional(*plan.bytes + *size) : std::nullopt;
            ++plan.shaders;
        }
    }
    return plan;
}

} // namespace psokiln
