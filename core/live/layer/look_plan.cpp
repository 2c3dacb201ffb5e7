#include "live/layer/look_plan.h"

#include <psokiln/pso/pixel_formats.h>

#include <fmt/format.h>

namespace psokiln::live {
namespace {

using pso::Slot;

tl::unexpected<pso::Error> cannotShow(std::string why)
{
    return pso::fail(pso::ErrorCode::unsupported, std::move(why));
}

/// The SPIR-V of a pixel shader that writes magenta to one target.
SharedBytes magentaShader(std::uint32_t target)
{
    constexpr auto one = std::bit_cast<std::uint32_t>(1.0F);
    constexpr auto nameMain = std::bit_cast<std::uint32_t>(std::array{'m', 'a', 'i', 'n'});
    // clang-format off
    const std::uint32_t words[] = {
        0x0723'0203, 0x1'0000, 0, 12, 0,
        0x2'0011, 1,                       // Capability Shader
        0x3'000e, 0, 1,                    // MemoryModel Logical GLSL450
        0x6'000f, 4, 1, nameMain, 0, 2,    // EntryPoint Fragment %1 "main" %2
        0x3'0010, 1, 7,                    // ExecutionMode %1 OriginUpperLeft
        0x4'0047, 2, 30, target,           // Decorate %2 Location target
        0x2'0013, 3,                       // %3 = TypeVoid
        0x3'0021, 4, 3,                    // %4 = TypeFunction %3
        0x3'0016, 5, 32,                   // %5 = TypeFloat 32
        0x4'0017, 6, 5, 4,                 // %6 = TypeVector %5 4
        0x4'0020, 7, 3, 6,                 // %7 = TypePointer Output %6
        0x4'003b, 7, 2, 3,                 // %2 = Variable %7 Output
        0x4'002b, 5, 8, one,               // %8 = Constant %5 1
        0x4'002b, 5, 9, 0,                 // %9 = Constant %5 0
        0x7'002c, 6, 10, 8, 9, 8, 8,       // %10 = ConstantComposite %6 %8 %9 %8 %8
        0x5'0036, 3, 1, 0, 4,              // %1 = Function %3 None %4
        0x2'00f8, 11,                      // %11 = Label
        0x3'003e, 2, 10,                   // Store %2 %10
        0x1'00fd, 0x1'0038,                // Return, FunctionEnd
    };
    // clang-format on
    return SharedBytes::copyOf({reinterpret_cast<const std::uint8_t*>(words), sizeof(words)});
}

/// Paints the first target that holds colours, and leaves the others as they are.
pso::Result<> highlight(pso::PipelineDescription& description)
{
    pso::PipelineState& state = description.state;
    std::optional<std::uint32_t> painted;
    for (int target = 0; target < vulkan::targetCountOf(state); ++target) {
        const pso::PixelFormat format(state.get("targets.rt#", target).bits);
        const pso::Value& mask = state.get("blend.rt#.write_mask", target);
        if (mask.isAbsent())
            continue;
        state.set(pso::field("blend.rt#.enable", target), pso::Value::of(0));
        if (painted || format.isNone() || format.name().find("INT") != std::string_view::npos ||
            state.isOff("blend.rt#.write_mask", target))
            state.set(pso::field("blend.rt#.write_mask", target), pso::Value::of(0));
        else
            painted = target;
    }
    if (!painted)
        return cannotShow("It draws no colour, as in a shadow or depth pass, so it cannot be highlighted. Hide it to "
                          "see what it does.");
    description.shaders[pso::Stage::ps] = magentaShader(*painted);
    state.group(Slot::psMetadata) = pso::State(Slot::psMetadata);
    return {};
}

} // namespace

pso::Result<LookPlan> planLook(const pso::PipelineDescription& original, const Wish& wish)
{
    if (original.state.kind != pso::PipelineKind::graphics)
        return cannotShow("It is a compute pipeline, which draws nothing.");
    if (vulkan::isLibrary(original.state))
        return cannotShow("It is a library. The game draws with the pipelines that link it.");
    std::vector<pso::State> groups;
    for (const Blob& bytes : wish.groups) {
        KILN_TRY(groups.emplace_back(), pso::State::decode(bytes));
    }
    KILN_CHECK(pso::checkDerivable(original.state.kind, groups));
    pso::PipelineDescription twin = original;
    for (const pso::State& group : groups)
        twin.state.group(group.slot()) = group;
    if (wish.mark == Wish::Mark::highlighted)
        KILN_CHECK(highlight(twin));

    // The game goes on setting what it left to draw time, so the twin has to leave the same.
    LookPlan plan;
    for (const vulkan::DynamicState& dynamic : vulkan::dynamicStates()) {
        const auto set = vulkan::VariantStates::setWith(static_cast<VkDynamicState>(dynamic.number));
        for (const pso::Field* field : dynamic.fields) {
            const pso::Value& own = original.state.get(*field);
            const pso::Value& wanted = twin.state.get(*field);
            if (own.dynamic == wanted.dynamic)
                continue;
            if (!wanted.isFixed() || set == 0)
                return cannotShow(
                    fmt::format("The game sets {} at draw time, where it cannot be overridden.", field->path));
            plan.overrides.set(field->id, wanted);
            plan.overridden |= set;
            twin.state.set(*field, own);
        }
    }
    twin.state.deriveImpliedSwitches();
    if (twin.state != original.state || wish.mark == Wish::Mark::highlighted)
        plan.twin = std::move(twin);
    return plan;
}

} // namespace psokiln::live
