#pragma once

#include "base/codec.h"
#include "live/link/key.h"

#include <map>

/// What a game's layer and its recorder tell each other. Times are in microseconds.
namespace psokiln::live {

/// Goes up with any change to this file.
inline constexpr std::uint32_t linkVersion = 1;
inline constexpr auto layerName = "VK_LAYER_PSOKILN_live";
/// Tells the layer where the recorder listens.
inline constexpr auto addressVariable = "PSOKILN_LINK";

/// From the layer: what has happened since its last news. Frames count from the first of `frames`.
struct News {
    struct Program {
        std::string name;
        std::string engine;
    };
    struct Creation {
        Key key{}; ///< Zero if the pipeline could not be described.
        std::uint32_t frame = 0;
        std::uint32_t thread = 0;
        std::uint32_t end = 0; ///< From the start of the frame.
        std::uint32_t duration = 0;
    };
    /// Counts the binds in submitted commands.
    struct Use {
        Key key{};
        std::uint32_t firstFrame = 0;
        std::uint32_t lastFrame = 0;
        std::uint64_t binds = 0;
        std::uint64_t outdated = 0; ///< Those that were recorded before the pipeline's present wish.
    };
    /// The first submit that draws a pipeline as a wish has it.
    struct Shown {
        Key key{};
        std::uint32_t frame = 0;
    };
    struct Name {
        /// Lower numbers are stages, and name their modules.
        static constexpr std::uint8_t ofPipeline = pso::stageCount;
        static constexpr std::uint8_t ofPass = ofPipeline + 1;
        static constexpr std::size_t longest = 256;

        Key key{};
        std::uint8_t of = ofPipeline;
        std::string text;
    };

    Program program;
    std::vector<SharedBytes> components; ///< Each is sent once, with the first manifest that has it.
    std::vector<Blob> manifests;
    std::vector<std::uint32_t> frames;
    std::vector<Creation> creations;
    std::vector<Use> uses;
    std::vector<Shown> shown;
    std::vector<Name> names;
    std::map<Key, std::string> answers;           ///< Why a wish cannot be met. Empty if it is.
    std::map<std::string, std::uint64_t> skipped; ///< Counts what was not recorded, by a sentence on why.
};

/// How the recorder wants a pipeline drawn.
struct Wish {
    enum class Mark : std::uint8_t { none, highlighted, hidden };

    Mark mark = Mark::none;
    std::vector<Blob> groups; ///< Encoded states that replace its own.

    bool operator==(const Wish&) const = default;
};

/// From the recorder: all that it now wants, in place of what it wanted before.
using Wishes = std::map<Key, Wish>;

} // namespace psokiln::live

namespace psokiln {

KILN_RECORD(live::News::Program, name, engine);
KILN_RECORD(live::News::Creation, key, frame, thread, end, duration);
KILN_RECORD(live::News::Use, key, firstFrame, lastFrame, binds, outdated);
KILN_RECORD(live::News::Shown, key, frame);
KILN_RECORD(live::News::Name, key, of, text);
KILN_RECORD(live::News, program, components, manifests, frames, creations, uses, shown, names, answers, skipped);
KILN_RECORD(live::Wish, mark, groups);

} // namespace psokiln
