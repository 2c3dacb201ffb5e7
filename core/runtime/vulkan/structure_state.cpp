#include "runtime/vulkan/structure_state.h"

#include "runtime/vulkan/terms.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
namespace {

/// Adds a step to a path for as long as it lives.
class PathStep {
public:
    PathStep(std::string& path, std::string_view member) : m_path(path), m_length(path.size())
    {
        if (!path.empty())
            path += '.';
        path += member;
    }
    PathStep(std::string& path, std::size_t position) : m_path(path), m_length(path.size())
    {
        path.append(1, '[').append(std::to_string(position)).append(1, ']');
    }
    PathStep(const PathStep&) = delete;
    PathStep& operator=(const PathStep&) = delete;
    ~PathStep() { m_path.resize(m_length); }

private:
    std::string& m_path;
    std::size_t m_length;
};

bool isUsedIn(const Situation& situation, const auto& memberOrLink)
{
    return !memberOrLink.isUsed || memberOrLink.isUsed(situation);
}

/// True for one structure within another, whose members have paths of their own.
bool isBlock(const Member& member)
{
    return member.type == Member::Type::structure && !member.isSequence();
}

void storeField(const pso::Value& value, const Field& field, const Member& member, std::byte* item)
{
    const std::uint32_t number =
        numberInApi(field, pso::Api::vulkan, value.stored ? value.bits : field.defaultBits).value_or(0);
    std::memcpy(item, &number, member.size);
}

struct StateWriter {
    PipelineState& state;
    const Situation& situation;
    std::string path;

    void write(const Structure& structure, const void* object, int index)
    {
        for (const Member& member : structure.members) {
            if (isUsedIn(situation, member))
                write(member, object, index);
        }
        forEachLink(structure, object, [&](const Structure& known, const void* link) {
            if (!isUsedIn(situation, known))
                return;
            std::string parent = std::exchange(path, pathOfLink(path, known));
            if (std::ranges::none_of(known.members, [&](const Member& it) { return isUsedIn(situation, it); }))
                keep(nlohmann::ordered_json::object());
            for (const Member& member : known.members) {
                if (isUsedIn(situation, member))
                    write(member, link, 0);
            }
            path = std::move(parent);
        });
    }

    void write(const Member& member, const void* owner, int index)
    {
        const std::byte* items = member.itemsIn(owner);
        if (!items && !member.isAlwaysListed)
            return;
        const PathStep step(path, member.name);
        if (!member.isSequence()) {
            writeItem(member, items, index + member.face);
        } else if (member.isIndexed()) {
            for (std::size_t i = 0; i < member.lengthIn(owner); ++i) {
                const PathStep position(path, i);
                writeItem(member, items + i * member.size, static_cast<int>(i));
            }
        } else if (const auto json = JsonWriter().write(member, owner); !json.is_null()) {
            member.fields.empty() ? keep(json) : state.set(*member.fields.front(), pso::Value::ofText(json.dump()));
        }
    }

    void writeItem(const Member& member, const std::byte* item, int index)
    {
        const Field* field = member.fieldAt(index);
        std::uint64_t number = 0;
        if (member.type == Member::Type::structure) {
            write(*member.structure, item, index);
        } else if (member.type == Member::Type::text) {
            const char* text = *reinterpret_cast<const char* const*>(item);
            state.set(*field, pso::Value::ofText(text ? text : ""));
        } else if (std::memcpy(&number, item, member.size); field) {
            state.set(*field, valueFromApi(*field, pso::Api::vulkan, static_cast<std::uint32_t>(number)));
        } else if (number != 0 || !member.isImplied) {
            keep(JsonWriter().writeItem(member, item));
        }
    }

    void keep(const nlohmann::ordered_json& json) { state.group(slotOfPath(path)).setExtra({path, json.dump()}); }
};

} // namespace

Slot slotOfPath(std::string_view path)
{
    static const auto slotsByPrefix = [] {
        const Structure& pipeline = structureOf<VkGraphicsPipelineCreateInfo>();
        std::vector<std::pair<std::string, Slot>> slots;
        for (const std::string_view hint :
             {paths::flags, paths::baseHandle, paths::baseIndex, paths::linkedLibraries, paths::recorded})
            slots.emplace_back(hint.substr(0, hint.rfind('.')), Slot::hints);
        for (const Stage stage : pso::allStages)
            slots.emplace_back(pathOfStage(stage), pso::metadataSlot(stage));
        for (const Member& member : pipeline.members) {
            if (member.structure && member.structure->slot)
                slots.emplace_back(member.name, *member.structure->slot);
        }
        for (const Structure* link : pipeline.links) {
            if (link->slot)
                slots.emplace_back(pathOfLink({}, *link), *link->slot);
        }
        return slots;
    }();
    const auto found = std::ranges::find_if(slotsByPrefix, [&](const auto& it) { return path.starts_with(it.first); });
    return found == slotsByPrefix.end() ? Slot::options : found->second;
}

std::string pathOfStage(Stage stage)
{
    return fmt::format("{}.{}", paths::stages, name(stage));
}

std::string pathOfLink(std::string_view path, const Structure& link)
{
    return fmt::format("{}{}{}.{}", path, path.empty() ? "" : ".", paths::chain, static_cast<int>(*link.type));
}

void writeToState(PipelineState& state, const Situation& situation, const Structure& structure, const void* object,
                  std::string path, int index)
{
    StateWriter{state, situation, std::move(path)}.write(structure, object, index);
}

void readFields(const ValueSource& valueOf, const Structure& structure, void* object, int index)
{
    for (const Member& member : structure.members) {
        std::byte* item = static_cast<std::byte*>(object) + member.offset;
        const auto store = [&](const Field& field, std::byte* place) {
            if (const pso::Value* value = valueOf(field))
                storeField(*value, field, member, place);
        };
        if (member.shape == Member::Shape::array) {
            for (const Field* field : member.fields)
                store(*field, std::exchange(item, item + member.size));
        } else if (member.shape == Member::Shape::single && member.structure) {
            readFields(valueOf, *member.structure, item, member.face);
        } else if (member.shape == Member::Shape::single && member.type != Member::Type::text &&
                   member.fieldAt(index)) {
            store(*member.fieldAt(index), item);
        }
    }
}

StateReader::StateReader(const PipelineState& state, const Situation& situation, JsonReader& memory,
                         std::function<bool(std::string_view)> isEnabled)
    : m_state(state), m_situation(situation), m_memory(memory), m_isEnabled(std::move(isEnabled))
{
    for (const Slot slot : pso::allSlots) {
        for (const pso::Extra& extra : slot == Slot::hints ? std::span<const pso::Extra>() : state.group(slot).extras())
            m_extras.push_back(&extra);
    }
}

const pso::Extra* StateReader::extraHere(bool isExact) const
{
    const auto found = std::ranges::find_if(
        m_extras, [&](const pso::Extra* it) { return isExact ? it->path == m_path : it->path.starts_with(m_path); });
    return found == m_extras.end() ? nullptr : *found;
}

void StateReader::read(const Structure& structure, void* object, int index)
{
    for (const Member& member : structure.members) {
        if (isUsedIn(m_situation, member))
            read(member, object, index);
        else if (member.setLength)
            member.setLength(object, 0);
    }
    if (structure.type) {
        std::memcpy(object, &*structure.type, sizeof(VkStructureType));
        readLinks(structure, object);
    }
}

void StateReader::read(const Member& member, void* owner, int index)
{
    const Field* field = member.fieldAt(index);
    if (field && member.shape == Member::Shape::single && member.type != Member::Type::text)
        return storeField(m_state.get(*field), *field, member, m_memory.place(member, owner, 1));

    const PathStep step(m_path, member.name);
    if (member.isIndexed()) {
        readIndexed(member, owner);
    } else if (isBlock(member)) {
        // Vulkan needs each block that it uses, but only a stage with constants has those.
        if (member.isUsed || member.shape == Member::Shape::single || extraHere(false))
            read(*member.structure, m_memory.place(member, owner, 1), member.face);
    } else if (member.type == Member::Type::text) {
        *reinterpret_cast<const char**>(m_memory.place(member, owner, 1)) = m_memory.keep(m_state.get(*field).text);
    } else {
        const pso::Extra* extra = field ? nullptr : extraHere(true);
        const std::string_view json = field ? m_state.get(*field).text : extra ? extra->json : std::string_view();
        m_memory.read(member, json.empty() ? Json() : parse(json), owner);
    }
}

void StateReader::readIndexed(const Member& member, void* owner)
{
    const std::vector<const Field*>& leading = member.leadingFields();
    std::size_t length = 0;
    if (!member.setLength)
        length = member.lengthIn(owner);
    else if (member.lengthField && m_state.get(*member.lengthField).stored)
        length = std::min<std::size_t>(m_state.get(*member.lengthField).bits, leading.size());
    else
        length =
            std::ranges::find_if(leading, [&](const Field* it) { return !m_state.get(*it).stored; }) - leading.begin();

    std::byte* item = m_memory.place(member, owner, length);
    for (std::size_t i = 0; i < length; ++i, item += member.size) {
        const PathStep position(m_path, i);
        const Field& field = *leading[std::min(i, leading.size() - 1)];
        if (member.structure)
            read(*member.structure, item, static_cast<int>(i));
        else if (const pso::Extra* extra = i < leading.size() ? nullptr : extraHere(true))
            m_memory.readItem(member, parse(extra->json), item);
        else
            storeField(m_state.get(field), field, member, item);
    }
}

void StateReader::readLinks(const Structure& structure, void* object)
{
    const auto isStated = [this](const Member& member) {
        return !member.fields.empty() && m_state.get(*member.fields.front()).stored &&
               !goesWithoutSaying(*member.fields.front(), m_state);
    };
    for (const Structure* link : structure.links) {
        const bool hasFields = std::ranges::any_of(link->members, isStated);
        if ((!hasFields && m_extras.empty()) || link->isIncidental() || !isUsedIn(m_situation, *link))
            continue;
        std::string parent = std::exchange(m_path, pathOfLink(m_path, *link));
        if ((hasFields || extraHere(false)) && m_isEnabled(link->needs))
            read(*link, m_memory.append(*link, object), 0);
        m_path = std::move(parent);
    }
}

} // namespace psokiln::vulkan
