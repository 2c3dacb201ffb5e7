#pragma once

#include <string>
#include <vector>

namespace psokiln {

/// A name that a source's conditions test, and that is left to its user to define.
struct Switch {
    std::string name;
    std::vector<std::string> numbers; ///< Values that reach each of its branches. Empty if it is only on or off.

    bool operator==(const Switch&) const = default;
};

/// In the order that the code first tests them. Include guards and the compilers' own names are left out.
std::vector<Switch> switchesIn(const std::string& code);

} // namespace psokiln
