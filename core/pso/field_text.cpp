#include "pso/text.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/pixel_formats.h>

#include <charconv>
#include <cmath>
#include <fmt/format.h>

namespace psokiln::pso {
namespace {

constexpr std::string_view channelLetters = "rgba";
constexpr std::string_view unknownPrefix = "unknown_";

template <typename Number, typename... Base> std::optional<Number> parseNumber(std::string_view text, Base... base)
{
    if (text.starts_with('+'))
        text.remove_prefix(1);
    Number number{};
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
    return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::optional<std::uint32_t> parseUnsigned(std::string_view text)
{
    if (text.ends_with(".0"))
        text.remove_suffix(2);
    return text.starts_with("0x") ? parseNumber<std::uint32_t>(text.substr(2), 16)
                                  : parseNumber<std::uint32_t>(text, 10);
}

tl::unexpected<Error> notAValue(const Field& field, std::string_view text, std::string_view advice)
{
    return fail(ErrorCode::invalidArgument, fmt::format("\"{}\" is not a value of {}. {}", text, field.path, advice));
}

std::string didYouMean(std::string_view text, std::span<const std::string> candidates)
{
    return fmt::format("Did you mean \"{}\"?", nearestSpelling(text, candidates));
}

Result<Value> parseChoice(const Field& field, std::string_view text)
{
    const std::string lower = lowerCase(text);
    if (const auto bits = field.choices->find(text))
        return Value::of(*bits);
    if (field.type == FieldType::boolean) {
        if (lower == "on" || lower == "yes" || lower == "1")
            return Value::of(1);
        if (lower == "off" || lower == "no" || lower == "0")
            return Value::of(0);
        return notAValue(field, text, "Use true or false.");
    }
    if (lower.starts_with(unknownPrefix)) {
        if (const auto number = parseUnsigned(lower.substr(unknownPrefix.size())))
            return Value::of(*number | ChoiceSet::unknownFlag);
    }
    std::vector<std::string> names;
    for (const Choice& choice : field.choices->choices)
        names.emplace_back(choice.name);
    return notAValue(field, text,
                     fmt::format("{} The values are: {}.", didYouMean(text, names), fmt::join(names, ", ")));
}

Result<Value> parseChannels(const Field& field, std::string_view text)
{
    const std::string lower = replaced(lowerCase(text), "d3d12_color_write_enable_", "");
    if (lower == "none" || lower == "all")
        return Value::of(lower == "all" ? 0xf : 0);
    if (const auto number = parseUnsigned(lower); number && *number <= 0xf)
        return Value::of(*number);
    std::uint32_t bits = 0;
    for (const char letter : lower) {
        const std::size_t channel = channelLetters.find(letter);
        if (channel == std::string_view::npos)
            return notAValue(field, text, "Use the letters of \"rgba\", or \"none\".");
        bits |= 1U << channel;
    }
    return Value::of(bits);
}

std::string channelsText(std::uint32_t bits)
{
    if (bits > 0xf)
        return fmt::format("{}{}", unknownPrefix, bits);
    std::string letters;
    for (std::size_t channel = 0; channel < channelLetters.size(); ++channel) {
        if (bits & (1U << channel))
            letters += channelLetters[channel];
    }
    return letters.empty() ? "none" : letters;
}

} // namespace

Result<const Field*> parseField(std::string_view path)
{
    if (const Field* found = findField(trimmed(path)))
        return found;
    std::vector<std::string> paths;
    for (const Field& each : allFields())
        paths.push_back(each.path);
    return fail(ErrorCode::invalidArgument, fmt::format("There is no field \"{}\". {}", path, didYouMean(path, paths)));
}

Result<Value> parseValue(const Field& field, std::string_view text, Api api)
{
    text = trimmed(text);
    switch (field.type) {
    case FieldType::boolean:
    case FieldType::choice: return parseChoice(field, text);
    case FieldType::channels: return parseChannels(field, text);
    case FieldType::integer:
    case FieldType::mask:
        if (const auto number = parseUnsigned(lowerCase(text)); number && *number <= field.maximum)
            return Value::of(*number);
        return notAValue(field, text, fmt::format("Use a whole number from 0 to {}.", field.maximum));
    case FieldType::real:
        if (const auto number = parseNumber<float>(text); number && std::isfinite(*number))
            return Value::ofReal(*number == 0 ? 0 : *number); // Minus zero would count as a bias.
        return notAValue(field, text, "Use a number with a decimal point, such as -1.5.");
    case FieldType::format:
        if (const auto format = PixelFormat::named(api, text))
            return Value::of(format->bits());
        return notAValue(field, text, didYouMean(text, PixelFormat::names(api)));
    case FieldType::text:
    case FieldType::component: break;
    }
    return Value::ofText(std::string(text));
}

std::string valueText(const Field& field, const Value& value)
{
    if (!value.isFixed())
        return value.dynamic ? "dynamic" : "absent";
    switch (field.type) {
    case FieldType::boolean:
    case FieldType::choice:
        if (const Choice* choice = field.choices->at(value.bits))
            return std::string(choice->name);
        return fmt::format("{}{}", unknownPrefix, value.bits & ~ChoiceSet::unknownFlag);
    case FieldType::format:
        if (const PixelFormat format(value.bits); format.name().empty())
            return fmt::format("{}{}", unknownPrefix, format.number());
        return std::string(PixelFormat(value.bits).name());
    case FieldType::channels: return channelsText(value.bits);
    case FieldType::integer: return std::to_string(value.bits);
    case FieldType::mask: return fmt::format("0x{:02x}", value.bits);
    case FieldType::real: return fmt::format("{}", value.real());
    case FieldType::text:
    case FieldType::component: break;
    }
    return value.text;
}

std::string valueLabel(const Field& field, const Value& value)
{
    if (!value.isFixed())
        return value.dynamic ? "Set at draw time" : "Absent";
    if (const Choice* choice = field.choices ? field.choices->at(value.bits) : nullptr)
        return std::string(choice->label);
    const bool isNoFormat = field.type == FieldType::format && PixelFormat(value.bits).isNone();
    if (isNoFormat || (field.type == FieldType::channels && value.bits == 0))
        return "None";
    if (field.slot == Slot::limits && value.bits == 0)
        return "No limit";
    const std::string text = valueText(field, value);
    if (field.type != FieldType::text && text.starts_with(unknownPrefix))
        return fmt::format("Unknown ({})", text.substr(unknownPrefix.size()));
    return field.type == FieldType::channels ? upperCase(text) : text;
}

} // namespace psokiln::pso
