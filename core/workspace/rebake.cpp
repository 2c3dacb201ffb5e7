#include "workspace/rebake.h"

#include "bake/validation.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace psokiln {
namespace {

/// glibc keeps what other threads have freed for those threads, so a rebake would need its memory on top of that.
void releaseFreedMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace

Result<RebakePlan> planRebake(const WorkingCopy& copy, RebakeOptions options, Job& job)
{
    releaseFreedMemory();
    RebakePlan plan{.copy = copy, .savesRecipe = !options.isSideCopy && !copy.recipePath().empty()};
    options.bake.hasOwnEdits = copy.isUnsaved() && !plan.savesRecipe;
    job.files() = copy.files();
    if (options.overwritten)
        job.files().replace(*options.overwritten);
    KILN_TRY(plan.bake, planBake(copy.project(), options.bake, job));
    KILN_TRY(Displacement displacement, displacementBy(plan.bake, job));

    plan.losesEdits =
        !plan.bake.encoded.losses.empty() && !plan.savesRecipe && (copy.recipePath().empty() || copy.isUnsaved());
    if (!options.overwritten)
        plan.displaced = std::move(displacement.pipelines);
    // Editing a .psoa is what it was opened for, so that alone needs no question.
    plan.announcesCopy = displacement.needsCopy && (plan.needsConsent() || !plan.bake.format->isNative);
    return plan;
}

Result<BakeResult> commitRebake(RebakePlan& plan, Job& job)
{
    releaseFreedMemory();
    Result<BakeResult> baked = commitBake(plan.bake, job);
    plan.bake.encoded = {};
    return baked;
}

bool mayRebakeWithoutReload(const DiskChanges& changes, const Error& error)
{
    return changes.has(FileKind::archive) && error.code != Code::cancelled && error.code != Code::cannotCompile;
}

} // namespace psokiln
