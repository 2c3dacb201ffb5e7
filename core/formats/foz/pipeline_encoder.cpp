#include "formats/foz/pipeline_encoder.h"

#include "base/wording.h"
#include "formats/foz/mapping.h"
#include "shader/read/vulkan_layout.h"

#include <nlohmann/json.hpp>
#include <set>

namespace psokiln::foz {
namespace {

using Json = nlohmann::json;

constexpr int maxDepth = 64;

enum class IfMissing : std::uint8_t { create, giveNull };

/// The node at `path`. Chains and stages are objects, by sType and by name, until finish() makes them arrays.
Json* locate(Json& root, std::string_view path, IfMissing ifMissing)
{
    constexpr std::size_t maxIndex = 4096;
    Json* node = &root;
    for (int depth = 0; !path.empty(); ++depth) {
        if (depth > maxDepth)
            throw std::length_error("an extra's path is too long");
        if (path.front() == '[') {
            const std::size_t index = std::stoul(std::string(path.substr(1, 10)));
            if (index > maxIndex)
                throw std::length_error("an extra's index is too large");
            node = &(*node)[index];
            path.remove_prefix(std::min(path.find(']'), path.size() - 1) + 1);
        } else {
            std::string member;
            for (; !path.empty() && path.front() != '.' && path.front() != '['; path.remove_prefix(1)) {
                if (path.front() == '\\' && path.size() > 1)
                    path.remove_prefix(1);
                member += path.front();
            }
            if (ifMissing == IfMissing::giveNull && !node->contains(member))
                return nullptr;
            node = &(*node)[member];
        }
        if (path.starts_with('.'))
            path.remove_prefix(1);
    }
    return node;
}

/// JSON with objects in it is kept as its text, so that reading it back gives the same component: Json sorts members.
Json verbatim(std::string_view text)
{
    Json parsed = parseJson(text);
    return parsed.is_array() && text.find('{') != std::string_view::npos ? Json::binary({text.begin(), text.end()})
                                                                         : parsed;
}

Json jsonOf(const Field& field, const Value& value)
{
    if (field.type == FieldType::text)
        return field.slot == Slot::options ? verbatim(value.text) : Json(value.text);
    if (field.type == FieldType::real)
        return value.real();
    if (const auto number = numberInApi(field, Api::vulkan, value.bits))
        return *number;
    throw std::domain_error(fmt::format("Vulkan has no such value of {}", field.path));
}

/// True for a value that Vulkan states by leaving it out, or that the render pass states.
bool isLeftOut(const MappedField& mapped, const PipelineState& state, const References& references)
{
    if (mapped.path.starts_with(paths::rendering))
        return references.renderPass != 0;
    const std::string_view holder = std::string_view(mapped.path).substr(0, mapped.path.find_last_of(".["));
    return vulkan::goesWithoutSaying(*mapped.field, state) &&
           std::ranges::none_of(state.group(mapped.field->slot).extras(),
                                [&](const pso::Extra& extra) { return extra.path.starts_with(holder); });
}

void addStages(Json& body, PipelineKind kind, const References& references)
{
    if (kind == PipelineKind::rayTracing) {
        body.emplace(paths::stages, Json::array());
        std::map<std::string, std::size_t> attachedAt; // In order of first use, as they were read.
        for (Json& stage : body[paths::stages]) {
            if (const auto key = stage.at(paths::module).get<std::string>(); parseKey(key) != Key{0})
                stage[paths::module] = keyText(
                    references.attachedModules.at(attachedAt.try_emplace(key, attachedAt.size()).first->second));
        }
        return;
    }
    Json byName = std::move(body[paths::stages]);
    body[paths::stages] = Json::array();
    for (const Stage stage : pso::allStages) {
        if (const std::string stageName(name(stage)); byName.contains(stageName)) {
            byName[stageName].update(
                {{paths::stage, vulkanBitOf(stage)}, {paths::module, keyText(references.modules[stage])}});
            body[paths::stages].push_back(std::move(byName[stageName]));
        }
    }
    if (kind == PipelineKind::compute) {
        body[paths::stage] = body[paths::stages].at(0);
        body.erase(paths::stages);
    }
}

void finishChains(Json& node)
{
    if (node.is_structured()) {
        for (Json& child : node)
            finishChains(child);
    }
    if (!node.contains(paths::chain) || !node[paths::chain].is_object())
        return;
    Json chain = Json::array();
    for (const auto& [type, item] : node[paths::chain].items()) {
        chain.push_back(item);
        chain.back()[paths::linkType] = std::stoull(type);
    }
    node[paths::chain] = std::move(chain);
}

} // namespace

Json parseJson(std::string_view text)
{
    return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
        if (depth > maxDepth)
            throw std::length_error("JSON is nested too deeply");
        return true;
    });
}

std::string textOf(const Json& json)
{
    if (json.is_binary())
        return {json.get_binary().begin(), json.get_binary().end()};
    if (json.is_primitive())
        return json.dump();
    std::vector<std::string> parts;
    for (const auto& [member, value] : json.items())
        parts.push_back((json.is_object() ? Json(member).dump() + ':' : "") + textOf(value));
    return fmt::format(fmt::runtime(json.is_object() ? "{{{}}}" : "[{}]"), joined(parts, ","));
}

bool isSameExtra(std::string_view path, std::string_view json, std::string_view other)
{
    const auto meaningOf = [path](std::string_view text) {
        Json value = Json::parse(text, nullptr, false);
        if (path == paths::dynamicStates && value.is_array())
            return Json(std::set<Json>(value.begin(), value.end()));
        for (Json& stage : value) {
            if (path == paths::stages && stage.is_object())
                stage.erase(paths::module);
        }
        return value;
    };
    return meaningOf(json) == meaningOf(other);
}

Json encodePipeline(const PipelineState& state, const References& references)
{
    Json body = Json::object();
    for (const MappedField& mapped : mappedFields()) {
        if (const Value& value = state.get(*mapped.field); value.stored && !isLeftOut(mapped, state, references))
            *locate(body, mapped.path, IfMissing::create) = jsonOf(*mapped.field, value);
    }
    if (state.get("vertex.count").stored && !body.contains(paths::vertexInput))
        body[paths::vertexInput] = Json::object();
    for (const Slot slot : pso::allSlots) {
        for (const pso::Extra& extra : state.group(slot).extras()) {
            if (extra.path != linkedLibraries.path)
                *locate(body, extra.path, IfMissing::create) =
                    extra.path == paths::stages ? parseJson(extra.json) : verbatim(extra.json);
        }
    }
    if (state.group(Slot::hints).findExtra(linkedLibraries.path) && body.contains(paths::flags)) {
        constexpr std::uint64_t linkTimeOptimization = 0x400;
        body[paths::flags] = body[paths::flags].get<std::uint64_t>() & ~linkTimeOptimization;
    }
    if (!references.hasBase && state.group(Slot::hints).findExtra(derivativeBase.path)) {
        constexpr std::uint64_t derivativeFlag = 0x4;
        body[paths::flags] = body.value(paths::flags, std::uint64_t{0}) & ~derivativeFlag;
        body.erase(std::string(derivativeBase.path));
        body.erase(paths::baseIndex);
    }
    for (const std::uint32_t number : vulkan::dynamicStatesIn(state))
        locate(body, paths::dynamicStates, IfMissing::create)->push_back(number);
    for (const ImpliedMember& member : impliedMembers()) {
        const std::size_t dot = member.path.rfind('.');
        if (Json* parent = dot == std::string::npos
                               ? &body
                               : locate(body, std::string_view(member.path).substr(0, dot), IfMissing::giveNull);
            parent && parent->is_object())
            parent->emplace(member.path.substr(dot + 1), parseJson(member.json));
    }
    body[paths::layout] = keyText(references.layout);
    if (state.kind == PipelineKind::graphics)
        body[paths::renderPass] = keyText(references.renderPass);
    addStages(body, state.kind, references);
    finishChains(body);
    return body;
}

} // namespace psokiln::foz
