#include "analysis/contents.h"

#include "base/wording.h"

namespace psokiln {
namespace {

std::string withVersion(const std::string& name, const std::string& version)
{
    return version.empty() ? name : name + ' ' + version;
}

} // namespace

std::vector<Unused> unusedIn(const Archive& archive)
{
    std::vector<Unused> all;
    const auto add = [&](const Unused& some) {
        const auto known = std::ranges::find(all, some.noun, &Unused::noun);
        Unused& sum = known != all.end() ? *known : all.emplace_back(Unused{some.noun});
        sum.count += some.count;
        sum.bytes += some.bytes;
    };
    std::ranges::for_each(archive.unused, add);
    for (const Component& component : archive.components) {
        if (component.isLoose && component.kind == ComponentKind::shader)
            add({"shader", 1, component.place ? component.place->size : component.size});
    }
    std::erase_if(all, [](const Unused& each) { return each.count == 0; });
    std::ranges::stable_sort(all, std::greater(), &Unused::bytes);
    return all;
}

std::string describe(std::span<const Unused> unused)
{
    std::vector<std::string> parts;
    for (const Unused& each : unused)
        parts.push_back(counted(each.count, each.noun, each.noun.ends_with('s') ? fmt::format("{}es", each.noun) : "") +
                        (each.bytes ? fmt::format(" ({})", byteSize(each.bytes)) : ""));
    return listed(parts, parts.size());
}

std::string describe(const Application& application)
{
    return withVersion(application.name, application.version) +
           (application.engine.empty() ? "" : ", on " + withVersion(application.engine, application.engineVersion));
}

std::string shaderHash(const Archive& archive, const Pipeline& user, ComponentIndex shader)
{
    if (traits(user.api).hasShaderCode() || shader == noComponent ||
        archive.components[shader].kind != ComponentKind::shader)
        return {};
    return fmt::format("{:02X}", fmt::join(archive.components[shader].stored.view(), ""));
}

} // namespace psokiln
