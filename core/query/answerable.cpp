#include "query/answerable.h"

#include "base/parallel.h"
#include "base/wording.h"
#include "pso/text.h"
#include "query/annotation_text.h"
#include "query/count_columns.h"
#include "shader/compile/machine_code.h"
#include "state/field_listing.h"

namespace psokiln {
namespace {

struct Lack {
    std::string reason;
    std::string advice;
};

constexpr auto keysAdvice =
    "For an Unreal cache, put the Global and the project's .shk file beside it, or open them with it.";

std::optional<Lack> lackFor(const Archive& archive, const std::string& path)
{
    const auto unlessAny = [&](const auto& has, Lack lack) {
        return anyInParallel(archive.size(), [&](PipelineIndex each) { return has(archive[each]); })
                   ? std::nullopt
                   : std::optional(std::move(lack));
    };
    if (const auto kind = kindNamed(measureKinds, path)) {
        return unlessAny(
            [kind](const Pipeline& it) { return it.measure(*kind).has_value(); },
            kind == MeasureKind::compileTime
                ? Lack{"nothing has been timed",
                       "Use \"Try on this GPU\" in the window, or \"replay\". For a Unity trace, give its Player.log."}
                : Lack{"the file does not record it"});
    }
    if (path.starts_with("extra.") && !findColumn(archive, path))
        return Lack{"no pipeline has that extra", "\"show\" lists the extras of a pipeline."};
    if (path == "application")
        return archive.applications.empty() ? std::optional(Lack{"the file names no application"}) : std::nullopt;
    if (path == "drawn")
        return archive.timeline ? std::nullopt : std::optional(Lack{"it was not recorded from a running program"});
    if (kindNamed(tagKinds, path) == TagKind::passLabel)
        return hasTagsOf(archive, TagKind::passLabel) ? std::nullopt : std::optional(Lack{"no pass has a label"});
    if (kindNamed(tagKinds, path))
        return archive.knownTags.empty() ? std::optional(Lack{"no shader keys name its shaders", keysAdvice})
                                         : std::nullopt;
    if (path == "stale") {
        if (const Finding* foreign = findIn(archive.findings, Code::foreignKeys, &Finding::code))
            return Lack{"some keys do not fit it. " + foreign->message, std::string(foreign->nextStep())};
        return unlessAny([](const Pipeline& it) { return it.annotations && it.annotations->isStale; },
                         {"that takes the whole .shk files of its cook", keysAdvice});
    }
    if (path == "origin")
        return unlessAny([](const Pipeline& it) { return originOf(it) != Origin::unknown; },
                         {"nothing says whose its pipelines are", keysAdvice});
    if (path == "keyword")
        return archive.capabilities().hasShaderVariants || archive.capabilities().hasDefines
                   ? std::nullopt
                   : std::optional(Lack{"the file records no keywords"});

    if (findCountColumn(path))
        return archive.capabilities().hasShaderCode ? std::nullopt
                                                    : std::optional(Lack{"the file holds no shader code"});
    const Field* field = fieldEndingIn(path).value_or(nullptr);
    const bool isOfMachineCode = field && field->path.starts_with("stage.") && !field->path.ends_with(".entry");
    if (isOfMachineCode && !archive.capabilities().hasSpirv)
        return Lack{"it has no machine code, and only Vulkan pipelines can be compiled to that"};
    if (isOfMachineCode && archive.target == pso::bytecodeTarget)
        return Lack{"it has no machine code", "Bake it with --target, such as amd-gfx10.3, and ask that archive."};
    if (const MachineTarget* target = findIn(machineTargets, archive.target, &MachineTarget::name);
        isOfMachineCode && target && !target->countsSgprs && field->path.ends_with(".sgprs"))
        return Lack{
            "this GPU gives every shader the same number of scalar registers, so the driver does not count them"};
    return std::nullopt;
}

} // namespace

Result<> requireAnswerable(const Archive& archive, std::string_view path)
{
    const auto lack = archive.size() == 0 ? std::nullopt : lackFor(archive, pso::lowerCase(path));
    if (!lack)
        return {};
    return withAdvice(
        fail(Code::invalidRequest, "This archive cannot answer for \"{}\": {}", path, asSentence(lack->reason)),
        lack->advice);
}

} // namespace psokiln
