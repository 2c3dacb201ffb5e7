#pragma once

#include "integrity/crc_forensics.h"
#include "model/archive.h"

#include <deque>

namespace psokiln {

/// Collects what a reader finds wrong, and turns it into one finding for each cause.
///
/// `what` names the thing that was hit, as a sentence would: "pipeline 435f6037afe129bd".
class DamageLog {
public:
    using Cause = std::uint32_t;

    explicit DamageLog(std::span<const SourceFile> files) : m_files(files) {}

    Cause add(Finding finding);
    template <typename... Values>
    Cause add(Code code, const Place& place, fmt::format_string<Values...> message, Values&&... values)
    {
        return add({code, fmt::format(message, std::forward<Values>(values)...), place});
    }

    /// Bytes that are wrong in ways unknown. Neighbouring ranges become one finding. `padding` counts the
    /// zeros that rightly end it.
    Cause range(const Place& place, std::string what, std::uint32_t padding = 0);

    /// The bytes at `place` should be `right`, and are not. `several` is the code unless just one differs.
    Cause correct(const Place& place, Bytes right, const std::string& what, Code several = Code::overwrittenRange);

    /// Diagnoses bytes that fail their CRC, which is stored at `crcOffset`. Also gives the right bytes, if they
    /// can be proved. `trustSecondCheck` says that it alone proves the bytes, whatever became of the CRC.
    struct Diagnosis {
        Cause cause;
        std::optional<Blob> right;
    };
    struct Mismatch {
        Place place;
        std::uint32_t expectedCrc;
        std::optional<std::uint64_t> crcOffset; ///< None if the CRC itself has been checked.
        std::string what;
        SecondCheck confirm;
        bool trustSecondCheck = false;
        std::optional<Place> record; ///< What to report if nothing can be proved, where that is more than `place`.
        std::uint32_t padding = 0;
    };
    Diagnosis diagnose(const Mismatch& mismatch);

    std::size_t size() const { return m_entries.size(); }
    void keepFirst(std::size_t count) { m_entries.resize(count); }

    Finding& operator[](Cause cause) { return m_entries[cause].finding; }
    void addAffected(Cause cause, PipelineIndex pipeline, std::string name)
    {
        m_entries[cause].pipelines.emplace_back(pipeline, std::move(name));
    }

    /// Moves the findings into the archive, in the order of the file.
    void finish(Archive& archive);

private:
    struct Entry {
        Finding finding;
        std::string what; // Empty for a finding that never merges with its neighbours.
        std::uint32_t padding = 0;
        std::vector<std::pair<PipelineIndex, std::string>> pipelines;
    };

    Bytes bytesAt(const Place& place) const;
    Entry merge(std::span<Entry* const> entries) const;

    std::span<const SourceFile> m_files;
    std::deque<Entry> m_entries;
};

} // namespace psokiln
