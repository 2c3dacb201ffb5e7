#include "formats/foz/pipeline_decoder.h"

#include "formats/foz/mapping.h"

#include <set>

namespace psokiln::foz {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;

std::optional<Value> valueOf(const Field& field, element json)
{
    if (field.type == FieldType::text) {
        std::string_view text;
        if (field.slot == Slot::options)
            return Value::ofText(simdjson::minify(json));
        return json.get(text) ? std::nullopt : std::optional(Value::ofText(std::string(text)));
    }
    if (double real = 0; field.type == FieldType::real)
        return json.get(real) || std::abs(real) > std::numeric_limits<float>::max()
                   ? std::nullopt
                   : std::optional(Value::ofReal(static_cast<float>(real)));
    std::uint64_t wide = 0;
    const bool isEnum = field.choices || field.type == FieldType::format;
    if (json.get(wide) || wide > (isEnum ? 0x7fff'ffff : 0xffff'ffff))
        return std::nullopt;
    return valueFromApi(field, Api::vulkan, static_cast<std::uint32_t>(wide));
}

/// True if every item has an sType of its own, which can then stand for it in a path.
bool isRegularChain(array chain)
{
    std::set<std::uint64_t> types;
    for (const element item : chain) {
        if (std::uint64_t type = 0; item[paths::linkType].get(type) || !types.insert(type).second)
            return false;
    }
    return !types.empty();
}

class Decoder {
public:
    explicit Decoder(PipelineKind kind) : m_result{PipelineState(kind, Api::vulkan)} {}

    std::optional<DecodedPipeline> run(object body)
    {
        for (const auto [member, value] : body) {
            if (!takeReference(member, value))
                visitMember(member, value);
        }
        vulkan::completeState(state(), m_dynamic, !body[paths::vertexInput].error());
        m_result.libraryParts = vulkan::libraryParts(state());
        return m_isWellFormed ? std::optional(std::move(m_result)) : std::nullopt;
    }

private:
    PipelineState& state() { return m_result.state; }

    Key requireKey(simdjson::simdjson_result<element> json)
    {
        const auto key = keyIn(json);
        m_isWellFormed = m_isWellFormed && key;
        return key.value_or(0);
    }

    bool takeReference(std::string_view member, element value)
    {
        std::string_view text;
        array stages;
        if (member == paths::layout) {
            if (const Key key = requireKey(element(value)))
                m_result.layouts.push_back(key);
        } else if (member == paths::renderPass) {
            m_result.renderPass = requireKey(element(value));
        } else if (member == paths::stage && state().kind == PipelineKind::compute) {
            takeStage(value);
        } else if (member == paths::stages && !value.get(stages)) {
            if (state().kind == PipelineKind::rayTracing) {
                attachModules(stages);
                return false;
            }
            for (const element stage : stages)
                takeStage(stage);
        } else if (member == derivativeBase.path) {
            m_result.base = keyIn(element(value)).value_or(0);
            return false;
        } else if (member == namePath && !value.get(text)) {
            m_result.bakedName = text;
        } else {
            return false;
        }
        return true;
    }

    void takeStage(element json)
    {
        std::uint64_t bit = 0;
        const auto stage = json[paths::stage].get(bit) ? std::nullopt : vulkan::stageOfBit(bit);
        if (!stage) {
            m_isWellFormed = false;
            return;
        }
        m_result.modules[*stage] = requireKey(json[paths::module]);
        m_path = vulkan::pathOfStage(*stage);
        visitMembers(json.get_object().value_unsafe(), {paths::stage, paths::module});
        m_path.clear();
    }

    void attachModules(array stages)
    {
        std::set<Key> seen;
        for (const element stage : stages) {
            if (const Key key = requireKey(stage[paths::module]); key && seen.insert(key).second)
                m_result.attachedModules.push_back(key);
        }
    }

    void visitMembers(object members, std::initializer_list<std::string_view> skipped = {})
    {
        for (const auto [member, value] : members) {
            if (std::ranges::find(skipped, member) == skipped.end())
                visitMember(member, value);
        }
    }

    void visitMember(std::string_view member, element value)
    {
        const std::size_t length = m_path.size();
        if (length > 0)
            m_path += '.';
        appendEscaped(m_path, member);
        array chain;
        if (member == paths::chain && !value.get(chain) && isRegularChain(chain))
            visitChain(chain);
        else
            visit(value);
        m_path.resize(length);
    }

    void visitChain(array chain)
    {
        const std::size_t length = m_path.size();
        for (const element item : chain) {
            m_path += fmt::format(".{}", item[paths::linkType].get_uint64().value_unsafe());
            const object members = item.get_object().value_unsafe();
            if (members.size() == 1)
                keep("{}");
            visitMembers(members, {paths::linkType});
            m_path.resize(length);
        }
    }

    void visit(element json)
    {
        object members;
        array items;
        const Field* field = fieldAt(m_path);
        if (auto value = field ? valueOf(*field, json) : std::nullopt) {
            state().set(*field, std::move(*value));
        } else if (!json.get(members) && members.size() > 0) {
            visitMembers(members);
        } else if (json.get(items)) {
            keep(simdjson::minify(json));
        } else if (m_path == paths::dynamicStates) {
            takeDynamicStates(items);
        } else if (items.size() > 0 && isIndexedArray(m_path)) {
            visitItems(items);
        } else {
            noteLibraries(items);
            keep(simdjson::minify(json));
        }
    }

    void visitItems(array items)
    {
        const std::size_t length = m_path.size();
        int index = 0;
        for (const element item : items) {
            fmt::format_to(std::back_inserter(m_path), "[{}]", index++);
            visit(item);
            m_path.resize(length);
        }
    }

    void keep(std::string json)
    {
        if (!isImplied(m_path, json))
            state().group(slotOfPath(m_path)).setExtra({m_path, std::move(json)});
    }

    void noteLibraries(array keys)
    {
        if (m_path != linkedLibraries.path && m_path != rayLibraries.path)
            return;
        for (const element key : keys)
            m_result.libraries.push_back(requireKey(element(key)));
    }

    void takeDynamicStates(array numbers)
    {
        std::vector<std::string> unknown;
        for (const element json : numbers) {
            std::uint64_t number = 0;
            if (const vulkan::DynamicState* found = json.get(number) ? nullptr : vulkan::findDynamicState(number))
                m_dynamic.push_back(found);
            else
                unknown.push_back(simdjson::minify(json));
        }
        sortUnique(unknown);
        if (!unknown.empty())
            keep(fmt::format("[{}]", fmt::join(unknown, ",")));
    }

    DecodedPipeline m_result;
    std::string m_path;
    std::vector<const vulkan::DynamicState*> m_dynamic;
    bool m_isWellFormed = true;
};

} // namespace

std::optional<DecodedPipeline> decodePipeline(const Payload& payload)
{
    return Decoder(kindOf(payload.tag)).run(payload.body);
}

} // namespace psokiln::foz
