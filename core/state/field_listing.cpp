#include "state/field_listing.h"

#include "base/wording.h"
#include "model/shader_variant.h"
#include "pso/text.h"
#include "runtime/vulkan/structure_state.h"

#include <psokiln/pso/field_text.h>

#include <QByteArray>

namespace psokiln {

namespace {

/// Nothing says which type each has, but whole numbers are small, and the bits of a real number are not.
std::string wordsInBase64(const std::string& text)
{
    constexpr std::int32_t greatestWhole = 1 << 23;
    const std::string bytes = QByteArray::fromBase64(text.c_str()).toStdString();
    std::vector<std::string> words;
    for (pso::ByteReader in(pso::asBytes(bytes)); in.remaining() >= sizeof(std::uint32_t);) {
        const auto word = static_cast<std::int32_t>(in.u32());
        words.push_back(word > -greatestWhole && word < greatestWhole ? std::to_string(word)
                                                                      : fmt::format("{}", std::bit_cast<float>(word)));
    }
    return bytes.empty() || bytes.size() % sizeof(std::uint32_t) != 0 ? text : joined(words, ", ");
}

} // namespace

std::optional<Stage> specializedStage(std::string_view path)
{
    if (!path.ends_with(vulkan::paths::specializationData))
        return std::nullopt;
    return pso::stageOf(vulkan::slotOfPath(path.substr(path.find('.') + 1))); // Drops "extra.".
}

std::string ListedField::text() const
{
    if (field)
        return pso::valueText(*field, value);
    return value.isAbsent() ? "absent" : value.text;
}

std::string ListedField::label() const
{
    if (field)
        return path == "material.pass" && value.isFixed() ? passLabel(value.text) : pso::valueLabel(*field, value);
    if (value.isAbsent())
        return "Absent";
    if (value.text == "true" || value.text == "false")
        return value.text == "true" ? "On" : "Off";
    return specializedStage(path) ? wordsInBase64(value.text) : value.text;
}

Result<const Field*> fieldEndingIn(std::string_view path)
{
    const auto parsed = pso::parseField(path);
    const auto endsThatWay = [suffix = '.' + pso::lowerCase(path)](const Field& each) {
        return each.path.ends_with(suffix);
    };
    if (!parsed && std::ranges::count_if(pso::allFields(), endsThatWay) != 1)
        return fail(Code::invalidRequest, parsed.error().message);
    return parsed ? *parsed : &*std::ranges::find_if(pso::allFields(), endsThatWay);
}

std::span<const Slot> slotsInViewOrder()
{
    static const auto order = [] {
        std::vector<Slot> all;
        for (const Stage stage :
             {Stage::as, Stage::ms, Stage::vs, Stage::hs, Stage::ds, Stage::gs, Stage::ps, Stage::cs})
            all.push_back(pso::instructionsSlot(stage));
        all.insert(all.end(), {Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::limits, Slot::targets,
                               Slot::vertexLayout, Slot::options, Slot::bindings, Slot::pass});
        for (const Stage stage : pso::allStages)
            all.push_back(pso::metadataSlot(stage));
        all.push_back(Slot::hints);
        return all;
    }();
    return order;
}

std::vector<ListedField> listExtras(const State& group)
{
    std::vector<ListedField> extras;
    for (const pso::Extra& extra : group.extras())
        extras.push_back({"extra." + extra.path, group.slot(), nullptr, Value::ofText(extra.json)});
    for (const auto& [id, value] : group.values()) {
        if (!pso::findField(id)) // Written by a later version.
            extras.push_back({fmt::format("extra.field_{}", id), group.slot(), nullptr,
                              Value::ofText(value.text.empty() ? std::to_string(value.bits) : value.text)});
    }
    return extras;
}

std::vector<ListedField> listFields(const PipelineState& state, Slot slot)
{
    std::vector<ListedField> listed;
    for (const Field* field : pso::fieldsOf(slot)) {
        if (const Value& value = state.get(*field); !value.isAbsent())
            listed.push_back({field->path, slot, field, value, state.whyIgnored(*field)});
    }
    std::ranges::move(listExtras(state.group(slot)), std::back_inserter(listed));
    return listed;
}

std::vector<ListedField> listFields(const PipelineState& state)
{
    std::vector<ListedField> listed;
    for (const Slot slot : slotsInViewOrder())
        std::ranges::move(listFields(state, slot), std::back_inserter(listed));
    return listed;
}

} // namespace psokiln
