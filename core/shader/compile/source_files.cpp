#include "shader/compile/source_files.h"

#include "base/decoded_text.h"
#include "pso/text.h"

namespace psokiln {

Result<std::optional<SharedBytes>> SourceFiles::bytesOf(const Path& path) const
{
    if (!m_given.empty())
        return m_given.contains(path) ? std::optional(m_given.at(path)) : std::nullopt;
    if (!FileStamp::of(path))
        return std::nullopt;
    return readFile(path);
}

Result<const std::string*> SourceFiles::read(const Path& path)
{
    if (!m_texts.contains(path)) {
        KILN_TRY(const auto bytes, bytesOf(path));
        std::optional<std::string>& text = m_texts[path];
        SourceLookup& lookup = m_lookups.emplace_back(SourceLookup{path});
        if (bytes) {
            // Comments in a legacy encoding do a compiler no harm.
            text = decodeText(bytes->view()).text.toStdString();
            lookup.text = pso::contentId(pso::asBytes(pso::replaced(*text, "\r\n", "\n")));
        }
    }
    const std::optional<std::string>& text = m_texts.at(path);
    return text ? &*text : nullptr;
}

Result<const std::string*> SourceFiles::require(const Path& path)
{
    KILN_TRY(const std::string* text, read(path));
    if (!text)
        return fail(Code::cannotRead, "Cannot read " + toUtf8(path) + ": there is no such file.");
    return text;
}

} // namespace psokiln
