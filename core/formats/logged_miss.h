#pragma once

#include "model/vocabulary.h"

namespace psokiln {

/// A pipeline that an engine's log says it had to compile while playing. The log gives its name, or else the rest.
struct LoggedMiss {
    std::string name;
    std::vector<std::pair<Stage, ContentId>> shaders;
    std::string material;
    std::string vertexFactory;
    std::string pass;
    std::string reason;        ///< "Too Late".
    std::string precachedFor;  ///< The vertex factories that its material was prepared for instead.
    bool wasPrecached = false; ///< It was new to the cache, but ready in time, so it caused no hitch.

    auto operator<=>(const LoggedMiss&) const = default;
};

} // namespace psokiln
