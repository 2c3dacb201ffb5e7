#include "shader/read/root_signature.h"

#include "base/lists.h"
#include "pso/text.h"

#include <numeric>

namespace psokiln {
namespace {

using Parameter = RootSignature::Parameter;
using pso::ByteReader;

std::optional<Stage> stageOfVisibility(std::uint32_t visibility)
{
    return visibility >= 1 && visibility <= 7 ? std::optional(static_cast<Stage>(visibility - 1)) : std::nullopt;
}

/// `budget` keeps tables that share their ranges from multiplying them.
std::optional<Parameter> readParameter(Bytes payload, ByteReader& in, std::uint32_t version, std::size_t& budget)
{
    const std::uint32_t type = in.u32();
    Parameter parameter{.onlyFor = stageOfVisibility(in.u32())};
    ByteReader body(payload, in.u32());
    const std::uint32_t first = body.u32();
    const std::uint32_t second = body.u32();
    if (type == 0) {
        parameter.cost = 1;
        body = ByteReader(payload, second);
        for (std::uint32_t i = 0; i < first && body.ok(); ++i) {
            const std::uint32_t registers = body.u32();
            const std::uint32_t count = body.u32();
            const std::uint32_t base = body.u32();
            parameter.ranges.push_back({static_cast<RegisterClass>(registers), body.u32(), base, count});
            body.take(version == 1 ? 4 : 8);
            if (registers > 3 || budget-- == 0)
                return std::nullopt;
        }
    } else {
        parameter.kind = type == 1 ? Parameter::Kind::constants : Parameter::Kind::descriptor;
        parameter.cost = type == 1 ? body.u32() : 2;
        parameter.ranges = {{type <= 2   ? RegisterClass::b
                             : type == 3 ? RegisterClass::t
                                         : RegisterClass::u,
                             second, first}};
    }
    return in.ok() && body.ok() && type <= 4 ? std::optional(parameter) : std::nullopt;
}

} // namespace

Result<RootSignature> RootSignature::decode(Bytes bytes)
{
    const auto malformed = fail(Code::invalidRequest, "The root signature is malformed.");
    const Bytes payload = pso::asText(bytes).starts_with("DXBC") ? pso::containerPart(bytes, "RTS0") : bytes;
    ByteReader header(payload);
    RootSignature result{header.u32()};
    std::uint32_t parameterCount = header.u32();
    ByteReader parameters(payload, header.u32());
    std::uint32_t samplerCount = header.u32();
    ByteReader samplers(payload, header.u32());
    result.flags = header.u32();
    if (!header.ok() || result.version < 1 || result.version > 3)
        return malformed;

    std::size_t budget = payload.size();
    for (; parameterCount > 0; --parameterCount) {
        const auto parameter = readParameter(payload, parameters, result.version, budget);
        if (!parameter)
            return malformed;
        result.parameters.push_back(*parameter);
    }
    for (; samplerCount > 0; --samplerCount) {
        ByteReader sampler(samplers.take(result.version == 3 ? 56 : 52), 40);
        const std::uint32_t first = sampler.u32();
        const Resource range{RegisterClass::s, sampler.u32(), first};
        result.parameters.push_back({Parameter::Kind::staticSampler, stageOfVisibility(sampler.u32()), {range}});
        if (!sampler.ok())
            return malformed;
    }
    return result;
}

std::uint64_t RootSignature::cost() const
{
    return std::transform_reduce(parameters.begin(), parameters.end(), std::uint64_t{0}, std::plus(),
                                 std::mem_fn(&Parameter::cost));
}

bool RootSignature::covers(const Resource& resource, Stage stage) const
{
    const std::uint32_t denial = stage == Stage::cs   ? 0
                                 : stage <= Stage::ps ? 2U << static_cast<int>(stage)
                                 : stage == Stage::as ? 0x100
                                                      : 0x200;
    // Several ranges may cover one array between them.
    const std::uint64_t end = resource.count == Resource::unbounded ? resource.first + 1ULL : resource.end();
    std::uint64_t next = resource.first;
    for (std::uint64_t before = ~0ULL; next < end && next != before;) {
        before = next;
        for (const Parameter& parameter : parameters) {
            for (const Resource& range : parameter.ranges) {
                if (parameter.isVisibleTo(stage) && range.registers == resource.registers &&
                    range.space == resource.space && range.first <= next)
                    next = std::max(next, range.end());
            }
        }
    }
    return next >= end && !(flags & denial);
}

std::string RootSignature::text() const
{
    constexpr std::array kinds{"table", "constants", "root descriptor", "static sampler"};
    constexpr std::array flagNames{"allows an input layout",
                                   "denies VS",
                                   "denies HS",
                                   "denies DS",
                                   "denies GS",
                                   "denies PS",
                                   "allows stream output",
                                   "local",
                                   "denies AS",
                                   "denies MS",
                                   "indexes the resource heap",
                                   "indexes the sampler heap"};
    std::vector<std::string_view> set;
    for (std::size_t bit = 0; bit < flagNames.size(); ++bit) {
        if (flags >> bit & 1)
            set.emplace_back(flagNames[bit]);
    }
    std::string text = fmt::format("Root signature 1.{}, {} of 64 DWORDs{}{}\n", version - 1, cost(),
                                   set.empty() ? "" : ": ", fmt::join(set, ", "));
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        const std::vector<std::string> places = mapped(parameter.ranges, &Resource::place);
        text += fmt::format("{:>3} {}{}: {}, for {}\n",
                            parameter.kind == Parameter::Kind::staticSampler ? "" : std::to_string(i),
                            parameter.kind == Parameter::Kind::constants ? fmt::format("{} ", parameter.cost) : "",
                            kinds[static_cast<std::size_t>(parameter.kind)], fmt::join(places, "; "),
                            parameter.onlyFor ? pso::upperCase(name(*parameter.onlyFor)) : "all stages");
    }
    return text;
}

} // namespace psokiln
