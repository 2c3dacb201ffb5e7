#include "workspace/recovery.h"

#include "base/output.h"
#include "pso/text.h"

#include <QDir>
#include <QLockFile>
#include <QUuid>

namespace psokiln {

RecoveryCopy::RecoveryCopy(const Path& folder)
    : RecoveryCopy(folder, QUuid::createUuid().toString(QUuid::Id128).toStdString() + std::string(recipeExtension))
{
}

RecoveryCopy::RecoveryCopy(const Path& folder, const std::string& name)
    : m_path(folder / toPath(name)), m_lock(std::make_unique<QLockFile>(pathText(beside(".lock"))))
{
    m_lock->setStaleLockTime(0); // Stale only when its process is gone.
}

RecoveryCopy::~RecoveryCopy() = default;

std::vector<std::unique_ptr<RecoveryCopy>> RecoveryCopy::adoptAbandoned(const Path& folder)
{
    std::vector<std::unique_ptr<RecoveryCopy>> copies;
    for (const QString& name : QDir(folder).entryList({"*.json"}, QDir::Files, QDir::Time)) {
        std::unique_ptr<RecoveryCopy> copy(new RecoveryCopy(folder, name.toStdString()));
        if (copy->m_lock->tryLock())
            copies.push_back(std::move(copy));
    }
    return copies;
}

Result<> RecoveryCopy::save(std::span<const Path> opened, UnsavedEdits edits, const SharedBytes& undeleted)
{
    if (!m_lock->isLocked()) {
        KILN_CHECK(makeFolder(m_path.parent_path()));
        m_lock->tryLock();
    }
    if (!std::ranges::equal(this->opened(), opened, isSameFile)) {
        std::string lines;
        for (const Path& path : opened)
            lines += toUtf8(absolutePath(path)) + '\n';
        KILN_CHECK(replaceOwnFile(beside(".opened"), pso::asBytes(lines)));
    }
    const auto store = [this](const Path& path, const Recipe& recipe) {
        return replaceOwnFile(path, pso::asBytes(formatRecipe(recipe.movedTo(m_path.parent_path()))));
    };
    if (!undeleted.empty()) {
        KILN_CHECK(replaceOwnFile(beside(".undeleted"), undeleted.view()));
        edits.edited.imports.push_back(toUtf8(beside(".undeleted")));
    }
    // In this order: against a newer base, older edits would seem to delete what that has gained.
    KILN_CHECK(store(m_path, edits.edited));
    return store(beside(".base"), edits.base);
}

void RecoveryCopy::discard()
{
    for (const Path& path : {m_path, beside(".opened"), beside(".base"), beside(".undeleted")})
        QFile::remove(path);
}

std::vector<Path> RecoveryCopy::opened() const
{
    const SharedBytes lines = readFile(beside(".opened")).value_or(SharedBytes());
    return mapped(pso::split(pso::asText(lines.view()), '\n'), toPath);
}

Result<UnsavedEdits> RecoveryCopy::edits(const Path& folder) const
{
    KILN_TRY(const Recipe edited, readRecipeFile(m_path));
    return UnsavedEdits{readRecipeFile(beside(".base")).value_or(Recipe()).movedTo(folder), edited.movedTo(folder),
                        std::ranges::count(edited.importPaths(), pathKey(beside(".undeleted")), pathKey)
                            ? beside(".undeleted")
                            : Path()};
}

} // namespace psokiln
