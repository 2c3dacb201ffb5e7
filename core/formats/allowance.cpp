#include "formats/allowance.h"

namespace psokiln {

Allowance::Allowance(Limit limit, std::span<const SourceFile> files)
    : m_limit(limit), m_name(files.size() == 1 ? files[0].name() : "This set of files"), m_total(limit.mebibytes << 20)
{
    for (const SourceFile& file : files)
        m_total += limit.timesFileSize * file.bytes.size();
}

Result<> Allowance::check() const
{
    if (m_taken <= m_total)
        return {};
    return fail(Code::overLimit,
                "{} expands past the limit of {} MiB plus {} times its own size, once its records are "
                "inflated and counted wherever they are used.",
                m_name, m_limit.mebibytes, m_limit.timesFileSize);
}

} // namespace psokiln
