#pragma once

#include "model/archive.h"

#include <atomic>

namespace psokiln {

/// A limit on what some files may expand to in all. Limits on single records are not enough: a small file can hold many
/// that inflate a thousandfold, or use one large record a million times. Threads may share it.
class Allowance {
public:
    struct Limit {
        std::uint64_t mebibytes;
        std::uint64_t timesFileSize; ///< On top of those.
    };

    Allowance(Limit limit, std::span<const SourceFile> files);

    /// False once the total is past the limit.
    bool take(std::uint64_t bytes) { return m_taken.fetch_add(bytes, std::memory_order_relaxed) + bytes <= m_total; }
    /// Fails, and names the limit, if any take() did.
    Result<> check() const;

private:
    Limit m_limit;
    std::string m_name;
    std::uint64_t m_total;
    std::atomic<std::uint64_t> m_taken = 0;
};

} // namespace psokiln
