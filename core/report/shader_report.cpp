#include "report/shader_report.h"

#include "base/wording.h"
#include "pso/text.h"
#include "report/json_values.h"
#include "report/table.h"
#include "shader/read/newer_spirv.h"

#include <fmt/format.h>
#include <set>

namespace psokiln {
namespace {

std::string semanticOf(const Reflection& shader, const Signal& signal)
{
    return shader.kind == pso::BytecodeKind::spirv ? signal.name : signal.name + std::to_string(signal.index);
}

std::string section(std::string_view title, const Rows& rows)
{
    return rows.empty() ? "" : fmt::format("\n{}\n{}", title, alignedText(rows, "lllll"));
}

std::string interfaceOf(const Reflection& shader, Stage stage)
{
    std::string text;
    for (const auto& [title, signals] :
         {std::pair("Inputs", &shader.inputs), std::pair("Outputs", &shader.outputs),
          std::pair(stage == Stage::ms ? "Outputs for each primitive" : "Patch constants", &shader.patchConstants)}) {
        Rows rows;
        for (const Signal& signal : *signals) {
            const std::string place =
                signal.location == Resource::unbounded
                    ? ""
                    : fmt::format("{} {}", shader.kind == pso::BytecodeKind::spirv ? "location" : "register",
                                  signal.location);
            rows.push_back({"", place, signal.typeName(), semanticOf(shader, signal), signal.isUsed ? "" : "unused"});
        }
        text += section(title, rows);
    }
    Rows rows;
    for (const Resource& resource : shader.resources)
        rows.push_back({"", resource.place(), resource.kindName(), resource.name, resource.isUsed ? "" : "unused"});
    if (shader.pushConstantSize > 0)
        rows.push_back({"", "push constants", counted(shader.pushConstantSize, "byte")});
    return text + section("Bindings", rows);
}

} // namespace

std::string json::shader(const ShaderView& view)
{
    Json report{{"stage", name(view.stage)},
                {"entry", view.entry},
                {"bytes", view.size},
                {"users", view.users},
                {"target", view.target},
                {"stats", Json::object()},
                {"text", view.text.value_or("")},
                {"why_no_text", view.text ? Json() : Json(view.text.error().message)},
                {"layout", view.bindings}};
    for (const auto& [field, value] : view.statistics)
        report["stats"][field->path.substr(field->path.rfind('.') + 1)] = value;
    if (!view.reflection)
        return print(report);

    const Reflection& shader = *view.reflection;
    report.update({{"model", shader.model},
                   {"thread_group", shader.threadGroup ? Json(*shader.threadGroup) : Json()},
                   {"inputs", Json::array()},
                   {"outputs", Json::array()},
                   {"bindings", Json::array()}});
    for (const auto& [member, signals] : {std::pair("inputs", &shader.inputs), std::pair("outputs", &shader.outputs)}) {
        for (const Signal& signal : *signals)
            report[member].push_back(
                {{"name", semanticOf(shader, signal)}, {"location", signal.location}, {"type", signal.typeName()}});
    }
    for (const Resource& resource : shader.resources)
        report["bindings"].push_back({{"kind", resource.kindName()},
                                      {"space", resource.space},
                                      {"first", resource.first},
                                      {"count", resource.count},
                                      {"name", resource.name}});
    return print(report);
}

std::string text::shaderSummary(const ShaderView& view)
{
    std::string text = fmt::format("{}\n{}, {}{}{}\nUsed by {}: {}\n", view.name, label(view.stage),
                                   view.reflection ? view.reflection->model + ", " : "",
                                   view.entry.empty() ? "" : fmt::format("entry point {}, ", view.entry),
                                   byteSize(view.size), counted(view.users.size(), "pipeline"), listed(view.users));
    if (view.reflection && view.reflection->threadGroup)
        text += fmt::format("Thread group: {}\n", fmt::join(*view.reflection->threadGroup, " × "));
    if (view.reflection && !view.reflection->newerFeatures.empty())
        text += fmt::format("It {}.\n", describeNewer(view.reflection->newerFeatures));
    Rows costs;
    for (const auto& [field, value] : view.statistics)
        costs.push_back({"", field->label, grouped(value)});
    return text + section(fmt::format("On {}, by Mesa's compiler (not a console's)", view.target), costs);
}

std::string text::shaderFacts(const ShaderView& view)
{
    std::string text = shaderSummary(view);
    text += view.reflection ? interfaceOf(*view.reflection, view.stage) : '\n' + view.reflection.error().message + '\n';
    return view.bindings.empty() ? text : text + '\n' + view.bindings;
}

std::string text::depfile(const Path& depfile, const Path& output, const FileVersions& inputs)
{
    const auto escaped = [](const Path& path) {
        return pso::replaced(pso::replaced(pso::replaced(toUtf8(path), "$", "$$"), " ", "\\ "), "#", "\\#");
    };
    std::set<Path> dependencies;
    for (const FileVersion& input : inputs.all()) {
        if (input.kind == FileKind::companion || isSameFile(input.path, output))
            continue;
        // A new file where an include was looked for in vain changes its folder. So does every bake, of its own.
        Path path = input.path;
        while (!input.stamp && path.has_relative_path() && !isFolder(path))
            path = path.parent_path();
        if (!isSameFile(path, absolutePath(output).parent_path()) &&
            !isSameFile(path, absolutePath(depfile).parent_path()))
            dependencies.insert(std::move(path));
    }
    std::string rule = escaped(output) + ':';
    for (const Path& path : dependencies)
        rule += " \\\n  " + escaped(path);
    return rule + '\n';
}

} // namespace psokiln
