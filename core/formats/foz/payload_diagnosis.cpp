#include "formats/foz/payload_diagnosis.h"

namespace psokiln::foz {
namespace {

Finding foreign(const Name& expected, const Name& found, const Place& place)
{
    return {Code::foreignComponent,
            fmt::format("The record of {} holds {} instead.", expected.describe(), found.describe()), place};
}

Finding swapped(const Name& a, const Name& b, const Place& place)
{
    return {Code::swappedComponents,
            fmt::format("The payloads of {} and {} are sound, but each lies under the other's name.", a.describe(),
                        b.describe()),
            place};
}

class PayloadDiagnosis {
public:
    PayloadDiagnosis(Bytes file, const Suspects& suspects, Scan& scan, DamageLog& log)
        : m_bytes(file), m_suspects(suspects), m_scan(scan), m_log(log)
    {
    }

    /// Payloads that are sound but lie under another record's name: swapped, or copied over it.
    void diagnoseMisplaced()
    {
        ByName<std::size_t> byOwnName;
        for (const auto& [index, written] : m_suspects.misplaced)
            byOwnName.emplace(m_scan.records[index].name(), index);
        for (const auto& [index, written] : m_suspects.misplaced) {
            Record& record = m_scan.records[index];
            const auto other = byOwnName.find(written);
            if (other == byOwnName.end()) {
                const auto cause = m_log.add(foreign(written, record.name(), record.place));
                record = {.frame = {written, record.frame.storedSize},
                          .place = record.place,
                          .status = Status::damaged,
                          .cause = cause};
            } else if (other->second > index || m_scan.records[other->second].status == Status::damaged) {
                Finding finding = swapped(written, record.name(), record.place);
                for (const Record* each : {&record, &m_scan.records[other->second]}) {
                    if (each->status != Status::damaged)
                        finding.patches.push_back({each->place.offset, Frame::size, SharedBytes(each->frame.encode())});
                }
                m_log.add(std::move(finding));
            }
        }
    }

    /// Payloads that fail their frame's CRC: another record's, whole, or else damaged.
    void diagnoseMismatched()
    {
        std::unordered_map<std::uint32_t, Record*> byCrc;
        for (std::size_t i = m_suspects.firstRecord; i < m_scan.records.size() && !m_suspects.mismatched.empty(); ++i)
            byCrc.emplace(m_scan.records[i].frame.crc, &m_scan.records[i]);

        for (const std::size_t index : m_suspects.mismatched) {
            Record& record = m_scan.records[index];
            if (record.cause)
                continue;
            const auto owner = byCrc.find(*record.computedCrc);
            const bool isOthers = owner != byCrc.end() && owner->second->place.size == record.place.size &&
                                  m_payloads.read(payloadAt(m_bytes, record.place), owner->second->frame.decodedSize);
            record.cause = isOthers ? reportIntruder(record, *owner->second) : diagnose(record.frame, record.place);
        }
    }

private:
    DamageLog::Cause reportIntruder(const Record& record, Record& owner)
    {
        if (owner.computedCrc != record.frame.crc)
            return m_log.add(foreign(record.name(), owner.name(), record.place));
        Finding finding = swapped(record.name(), owner.name(), record.place);
        for (const auto& [to, from] : {std::pair(record.place, owner.place), std::pair(owner.place, record.place)})
            finding.patches.push_back(
                {to.offset + Frame::size, to.size - Frame::size, SharedBytes::copyOf(payloadAt(m_bytes, from))});
        owner.cause = m_log.add(std::move(finding));
        return *owner.cause;
    }

    DamageLog::Cause diagnose(const Frame& frame, const Place& at)
    {
        const auto confirm = [&](Bytes trial) {
            const auto payload = m_payloads.read(trial, frame.decodedSize);
            return payload && payload->size == frame.decodedSize && payload->tag == frame.name->tag &&
                   payload->key.value_or(frame.name->key) == frame.name->key;
        };
        const auto payload = m_payloads.read(payloadAt(m_bytes, at), frame.decodedSize);
        const bool provesItself =
            payload &&
            (payload->encoding == Frame::deflated ||
             (payload->link && linkKey(payload->link->application, payload->link->target) == frame.name->key));
        const auto diagnosis = m_log.diagnose({
            .place = {at.offset + Frame::size, at.size - Frame::size, at.file},
            .expectedCrc = frame.crc,
            .crcOffset = at.offset + Frame::crcOffset,
            .what = frame.name->describe(),
            .confirm = confirm,
            .trustSecondCheck = provesItself,
            .record = at,
        });
        return diagnosis.cause;
    }

    Bytes m_bytes;
    const Suspects& m_suspects;
    Scan& m_scan;
    DamageLog& m_log;
    PayloadReader m_payloads{&m_scan.allowance};
};

} // namespace

void diagnosePayloads(Bytes file, const Suspects& suspects, Scan& scan, DamageLog& log)
{
    PayloadDiagnosis diagnosis(file, suspects, scan, log);
    diagnosis.diagnoseMisplaced();
    diagnosis.diagnoseMismatched();
}

} // namespace psokiln::foz
