#pragma once

#include "base/bytes.h"

#include <memory>
#include <unordered_set>

namespace psokiln {

/// A source without its comments, indentation and empty lines.
std::string codeOf(std::string_view text);
std::unordered_set<std::string> wordsIn(std::string_view code);
/// True if the code can tell where it stands: on which line, or in which folder.
bool seesItsPlace(const std::string& code);

/// What one file of a shader says, whatever is defined.
struct SourceScan {
    struct Include {
        std::string name; ///< Empty if a macro gives it.
        bool isInAngles = false;
    };

    std::string code;
    ContentId codeId{};
    std::unordered_set<std::string> words;
    std::vector<Include> includes;
    bool seesItsPlace = false;
    bool pastesTokens = false;

    /// Recent texts are scanned only once, since hundreds of shaders may share an include. Any thread may call it.
    static std::shared_ptr<const SourceScan> of(const std::string& text);
};

} // namespace psokiln
