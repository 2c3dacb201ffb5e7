#pragma once

#include "formats/foz/foz.h"
#include "formats/foz/payload.h"
#include "formats/foz/scanner.h"
#include "runtime/vulkan/render_pass.h"

#include <nlohmann/json_fwd.hpp>

namespace psokiln::foz {

/// The worst status among some records, and why.
struct Health {
    Status status = Status::good;
    std::vector<DamageLog::Cause> causes;

    void include(const Health& other);
};

/// Turns the records that pipelines refer to into components, each once.
///
/// A layout becomes JSON with its set layouts and samplers in place of their keys, so that equal content is
/// one component whatever it was called.
class Objects {
public:
    struct Object {
        ComponentIndex component = noComponent;
        Health health;
    };

    Objects(Archive& archive, Kept& kept, Scan& scan, DamageLog& log)
        : m_archive(archive), m_kept(kept), m_scan(scan), m_log(log)
    {
    }

    /// The health of a record that `user` refers to. Reports it if it is missing.
    Health healthOf(const Name& name, const Record& user);

    /// Marks a record whose payload makes no sense.
    Health reject(const Record& record, Code code = Code::unreadableRecord);

    /// The samplers, layouts and passes that nothing has asked for so far, with the links that announce them.
    std::vector<Unused> unused() const;

    const Object& module(Key key, const Record& user);
    const Object& layout(std::span<const Key> keys, const Record& user);
    const Object& pass(Key key, const Record& user);

    /// Sets the target formats that a subpass draws to.
    void addTargets(Key pass, State& targets);

    /// The component that a record became, if any.
    ComponentIndex componentOf(const Record& record) const { return m_components[m_kept.indexOf(record)]; }

private:
    nlohmann::json expand(const Name& name, const Record& user, Health& health, std::uint64_t& size);
    Object store(const Name& name, ComponentKind kind, pso::Component content, Health health);

    Archive& m_archive;
    Kept& m_kept;
    Scan& m_scan;
    DamageLog& m_log;
    PayloadReader m_payloads;
    ByName<Object> m_objects;
    ByName<Health> m_unusable;
    std::vector<bool> m_isUsed = std::vector<bool>(m_kept.records.size());
    std::vector<ComponentIndex> m_components = std::vector(m_kept.records.size(), noComponent);
    std::map<std::vector<Key>, Object> m_mergedLayouts;
    std::unordered_map<Key, std::vector<vulkan::Subpass>> m_subpasses;
};

} // namespace psokiln::foz
