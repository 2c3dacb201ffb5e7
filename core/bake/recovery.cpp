#include "bake/recovery.h"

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
    : m_path(folder / toPath(name)),
      m_lock(std::make_unique<QLockFile>(QString::fromStdString(toUtf8(beside(".lock")))))
{
    m_lock->setStaleLockTime(0); // Stale only when its process is gone.
}

RecoveryCopy::~RecoveryCopy() = default;

Path RecoveryCopy::beside(std::string_view ending) const
{
    return Path(m_path) += ending;
}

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

Result<> RecoveryCopy::save(std::span<const Path> opened, const Recipe& recipe)
{
    if (!m_lock->isLocked()) {
        std::error_code ignored; // Writing says what is wrong.
        std::filesystem::create_directories(m_path.parent_path(), ignored);
        m_lock->tryLock();
    }
    if (this->opened().empty()) {
        std::string lines;
        for (const Path& path : opened)
            lines += toUtf8(absolutePath(path)) + '\n';
        KILN_CHECK(replaceFile(beside(".opened"), pso::asBytes(lines)));
    }
    return replaceFile(m_path, pso::asBytes(formatRecipe(recipe.movedTo(m_path.parent_path()))));
}

void RecoveryCopy::discard()
{
    std::error_code ignored;
    for (const Path& path : {m_path, beside(".opened")})
        std::filesystem::remove(path, ignored);
}

std::vector<Path> RecoveryCopy::opened() const
{
    const SharedBytes lines = readFile(beside(".opened")).value_or(SharedBytes());
    std::vector<Path> paths;
    std::ranges::transform(pso::split(pso::asText(lines.view()), '\n'), std::back_inserter(paths), toPath);
    return paths;
}

Result<Recipe> RecoveryCopy::recipe(const Path& folder) const
{
    KILN_TRY(const SharedBytes text, readFile(m_path));
    KILN_TRY(const Recipe recipe, parseRecipe(text.view(), m_path));
    return recipe.movedTo(folder);
}

} // namespace psokiln
