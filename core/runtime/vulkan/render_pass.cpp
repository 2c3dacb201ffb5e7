#include "runtime/vulkan/render_pass.h"

#include "runtime/vulkan/refusal.h"

#include <psokiln/pso/pixel_formats.h>

#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
namespace {

/// Drivers use these numbers as indexes.
template <typename Info> void checkSubpassNumbers(const Info& pass)
{
    const auto require = [](bool holds) {
        if (!holds)
            throw Refusal(pso::ErrorCode::invalidArgument,
                          "It refers to a subpass, or an input of one, that it lacks.");
    };
    for (const auto& dependency : std::span(pass.pDependencies, pass.dependencyCount)) {
        for (const std::uint32_t end : {dependency.srcSubpass, dependency.dstSubpass})
            require(end == VK_SUBPASS_EXTERNAL || end < pass.subpassCount);
    }
    if (const auto* aspects = findLink<VkRenderPassInputAttachmentAspectCreateInfo>(pass)) {
        for (const auto& it : std::span(aspects->pAspectReferences, aspects->aspectReferenceCount))
            require(it.subpass < pass.subpassCount &&
                    it.inputAttachmentIndex < pass.pSubpasses[it.subpass].inputAttachmentCount);
    }
}

template <typename Info> Subpass subpassOf(const Info& pass, const auto& described)
{
    const auto attachmentOf = [&](const auto& reference) {
        if (reference.attachment != VK_ATTACHMENT_UNUSED && reference.attachment >= pass.attachmentCount)
            throw Refusal(pso::ErrorCode::invalidArgument, "A subpass uses an attachment that the pass lacks.");
        return reference.attachment == VK_ATTACHMENT_UNUSED ? nullptr : &pass.pAttachments[reference.attachment];
    };
    std::ranges::for_each(std::span(described.pInputAttachments, described.inputAttachmentCount), attachmentOf);
    if (described.pResolveAttachments)
        std::ranges::for_each(std::span(described.pResolveAttachments, described.colorAttachmentCount), attachmentOf);

    if constexpr (std::same_as<Info, VkRenderPassCreateInfo2>) {
        const auto* resolving = findLink<VkSubpassDescriptionDepthStencilResolve>(described);
        if (resolving && resolving->pDepthStencilResolveAttachment)
            attachmentOf(*resolving->pDepthStencilResolveAttachment);
    }

    Subpass subpass;
    const auto drawTo = [&](const auto& reference) {
        const auto* attachment = attachmentOf(reference);
        subpass.samples = attachment ? attachment->samples : subpass.samples;
        return attachment ? attachment->format : VK_FORMAT_UNDEFINED;
    };
    for (const auto& color : std::span(described.pColorAttachments, described.colorAttachmentCount))
        subpass.colors.push_back(drawTo(color));
    if (const auto* depth = described.pDepthStencilAttachment; depth && attachmentOf(*depth)) {
        subpass.depth = drawTo(*depth);
        subpass.depthLayout = subpass.stencilLayout = depth->layout;
        if constexpr (std::same_as<Info, VkRenderPassCreateInfo2>) {
            if (const auto* own = findLink<VkAttachmentReferenceStencilLayout>(*depth))
                subpass.stencilLayout = own->stencilLayout;
        }
    }
    return subpass;
}

} // namespace

pso::SharedBytes encodePass(PassInfo pass)
{
    nlohmann::ordered_json component;
    component[pass.index() == 0 ? paths::firstPass : paths::secondPass] =
        std::visit([]<typename Info>(const Info* info) { return JsonWriter().write(structureOf<Info>(), info); }, pass);
    return componentOf(component);
}

PassInfo decodePass(pso::Bytes component, JsonReader& reader)
{
    const Json json = parse(pso::asText(component));
    if (json.contains(paths::secondPass))
        return &reader.read<VkRenderPassCreateInfo2>(json[paths::secondPass]);
    if (!json.contains(paths::firstPass))
        throw Refusal(pso::ErrorCode::invalidArgument, "It is not a render pass.");
    const auto& pass = reader.read<VkRenderPassCreateInfo>(json[paths::firstPass]);
    if (const auto* views = findLink<VkRenderPassMultiviewCreateInfo>(pass)) {
        requireLength(views->subpassCount, pass.subpassCount, "view masks");
        requireLength(views->dependencyCount, pass.dependencyCount, "view offsets");
    }
    return &pass;
}

void Subpass::setIn(pso::State& targets) const
{
    const auto setFormat = [&](const pso::Field& field, VkFormat format) {
        targets.set(field, valueFromApi(field, pso::Api::vulkan, format));
    };
    const std::size_t count = std::min<std::size_t>(colors.size(), pso::maxTargets);
    targets.set(pso::field("targets.count"), pso::Value::of(static_cast<std::uint32_t>(count)));
    for (std::size_t i = 0; i < count; ++i)
        setFormat(pso::field("targets.rt#", static_cast<int>(i)), colors[i]);
    setFormat(pso::field("targets.depth"), depth);
    setFormat(pso::field("targets.stencil"),
              pso::PixelFormat(pso::Api::vulkan, depth).hasStencil() ? depth : VK_FORMAT_UNDEFINED);
}

std::vector<Subpass> subpassesOf(PassInfo pass)
{
    const auto list = [](const auto* info) {
        std::vector<Subpass> subpasses;
        for (const auto& described : std::span(info->pSubpasses, info->subpassCount))
            subpasses.push_back(subpassOf(*info, described));
        if (subpasses.empty())
            throw Refusal(pso::ErrorCode::invalidArgument, "It has no subpass.");
        checkSubpassNumbers(*info);
        return subpasses;
    };
    return std::visit(list, pass);
}

std::vector<Subpass> subpassesOf(pso::Bytes component)
{
    JsonReader reader;
    return subpassesOf(decodePass(component, reader));
}

} // namespace psokiln::vulkan
