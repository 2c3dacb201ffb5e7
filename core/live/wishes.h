#pragma once

#include "live/link/messages.h"
#include "recipe/project.h"

/// From a project's edits and a selection, to how the game is to draw.
namespace psokiln::live {

/// What the game does with the selected pipelines.
enum class Spotlight : std::uint8_t { off, highlight, hide, solo };

struct Request {
    Wishes wishes;
    /// Why an edit is not among the wishes, or only a part of it.
    std::map<Key, std::string> refusals;
};

/// The edits of recorded pipelines, whether they are in the recipe or have been baked.
Result<Request> editsOf(const Project& project, Job& job);

/// The settings that make those wishes edits of a new recording's pipelines, for each that it has so far.
std::map<Key, Settings> asEdits(const Wishes& wishes, const Archive& recorded);

/// Solo leaves what draws to other targets, since the picture reaches the screen through those.
void addSpotlight(Wishes& wishes, const Archive& archive, std::span<const PipelineIndex> selected, Spotlight spotlight);

} // namespace psokiln::live
