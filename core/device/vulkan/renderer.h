#pragma once

#include "device/assets/asset_cache.h"
#include "device/shot.h"

namespace psokiln::gpu {

/// Draws previews. Opens the device on the first, and keeps pipelines from one to the next.
class Renderer {
public:
    Renderer();
    ~Renderer();

    AssetCache& assets() { return m_assets; }
    Result<Frame> draw(const Shot& shot);

private:
    class Session;
    AssetCache m_assets;
    std::unique_ptr<Session> m_session;
};

} // namespace psokiln::gpu
