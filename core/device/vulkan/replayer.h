#pragma once

#include "device/replay_messages.h"

namespace psokiln::gpu {

/// Creates pipelines as an engine would, and times that.
class Replayer {
public:
    Replayer();
    ~Replayer();

    /// Comes before the others. It gives a cache with nothing in it, which says what the driver and the settings are.
    Result<pso::DriverCache> start(const ReplayStart& request);
    /// Fails if the driver does, which may be for the state that this process has got into.
    Result<Creation> create(const CreationRequest& request);
    Result<pso::DriverCache> driverCache() const;

private:
    struct Session;

    std::unique_ptr<Session> m_session;
};

} // namespace psokiln::gpu
