#include "shader/compile/source_outline.h"

#include "base/lists.h"
#include "base/wording.h"
#include "pso/text.h"
#include "shader/compile/open_gl.h"

#include <QFileInfo>

namespace psokiln {

std::string_view nameOfDefine(std::string_view define)
{
    return define.substr(0, define.find_first_of("=("));
}

SourceOutline::SourceOutline(const SourceShader& shader)
{
    SourceFiles files;
    m_files.add(FileVersion::current(shader.file, FileKind::other));
    if (const std::string* text = files.read(shader.file).value_or(nullptr))
        add(absolutePath(shader.file), *text, shader.includeFolders, files, 0);
    if (const auto common = open_gl::commonTabOf(absolutePath(shader.file), files))
        add(*common, **files.read(*common), shader.includeFolders, files, 1);
    for (const std::string& option : shader.hlsl.dxcOptions) {
        m_isComplete = m_isComplete && !option.starts_with("-I") && !option.starts_with("/I");
        m_options += pso::replaced(option, "-D", " ") + ' ';
    }
}

/// Takes an include from every place where either compiler might find it. DXC looks beside each including file.
void SourceOutline::add(const Path& file, const std::string& text, std::vector<Path> folders, SourceFiles& files,
                        int depth)
{
    constexpr int deepest = 100;
    if (!m_seen.insert(pathKey(pathOf(QFileInfo(file).canonicalFilePath()))).second)
        return;
    const std::shared_ptr<const SourceScan> scan = m_scans.emplace_back(SourceScan::of(text));
    folders.push_back(file.parent_path());
    folders.push_back(pathOf(QFileInfo(file.parent_path()).canonicalFilePath())); // Out of a link, ".." starts here.
    sortUnique(folders);
    for (const auto& [name, isInAngles] : scan->includes) {
        // One in angles that is nowhere is for C++, as in a header that both languages use.
        bool isKnown = isInAngles && depth < deepest;
        for (const Path& folder : name.empty() || depth == deepest ? std::vector<Path>() : folders) {
            const FileVersion version = FileVersion::current(resolvedPath(folder, toPath(name)), FileKind::other);
            if (const std::string* included = files.read(version.path).value_or(nullptr)) {
                isKnown = true;
                m_files.add(version);
                add(version.path, *included, folders, files, depth + 1);
            }
        }
        m_isComplete = m_isComplete && isKnown;
    }
}

std::string SourceOutline::code() const
{
    return joined(mapped(m_scans, &SourceScan::code), "");
}

std::vector<std::string> SourceOutline::definesRead(std::vector<std::string> defines) const
{
    std::string given = m_options; // One define may stand for another.
    for (const std::string& define : defines)
        given.append(define, nameOfDefine(define).size()) += ' ';
    const std::unordered_set<std::string> givenWords = wordsIn(given);
    const bool mayBePasted =
        given.find("##") != std::string::npos || std::ranges::any_of(m_scans, &SourceScan::pastesTokens);
    const auto isMentioned = [&](const std::string& word) {
        return givenWords.contains(word) ||
               std::ranges::any_of(m_scans, [&](const auto& it) { return it->words.contains(word); });
    };
    std::erase_if(defines, [&](const std::string& define) {
        // A name that is pasted together starts with a word of the sources.
        std::string start(nameOfDefine(define));
        while (!start.empty() && !isMentioned(start))
            start.resize(mayBePasted ? start.size() - 1 : 0);
        return m_isComplete && start.empty();
    });
    return defines;
}

} // namespace psokiln
