#include "gpu/renderer.h"

/// Drivers run here, so that a crash in one costs the window nothing.
int main()
{
    using namespace psokiln;
    gpu::Renderer renderer;
    serveRequests({
        {"draw",
         [&](const QCborMap& request) {
             return renderer.draw(shotFromCbor(request)).map([](const Frame& frame) { return toCbor(frame); });
         }},
    });
}
