#pragma once

#include "model/finding.h"

namespace psokiln {

struct FieldPair;

/// A field and a value for it, spelled as a recipe spells it. The spelling is kept because what a format's
/// name means depends on the pipeline's API.
struct Setting {
    const Field* field;
    std::string value;
    bool turnsWithDepth = false; ///< The value is for depth that grows with distance, and has an opposite.

    static Result<Setting> parse(std::string_view path, std::string_view value);
    static Result<Setting> parse(std::string_view assignment); ///< "raster.cull=none".
    static Setting of(const Field& field, const Value& value);

    Result<Value> valueFor(Api api) const;
    std::string asName() const; ///< "cull-none".
    bool operator==(const Setting&) const = default;
};

/// Settings keep the order in which they were written.
using Settings = std::vector<Setting>;

/// Replaces the field's setting where it stands, or appends one.
void assign(Settings& settings, const Setting& setting);

const Setting* findSetting(const Settings& settings, std::string_view path);

/// True if depth seems to run from 1 at the camera to 0 far away.
bool hasReversedDepth(const PipelineState& state);
/// The settings as they are meant for this pipeline: where its depth is reversed, so are those that turn with it.
Settings fittedTo(const PipelineState& state, Settings settings);

/// Why a variant of this pipeline cannot set the field. Empty if it can.
std::string whyLocked(const PipelineState& state, const Field& field);

/// Fails, with the reason, on a setting that is locked or that the pipeline's API lacks.
Result<pso::FieldValues> overridesFor(const PipelineState& base, const Settings& settings);
Settings settingsOf(const pso::FieldValues& overrides);

/// Sets the fields and whatever follows from them: a bias, for one, turns biasing on.
void applyOverrides(PipelineState& state, const pso::FieldValues& overrides);

/// The settings for those of the differences that a variant of `from` can make.
Settings settingsFor(std::span<const FieldPair> differences, const PipelineState& from, const PipelineState& to);
/// The settings that turn `from` into exactly `to`, if any can.
std::optional<Settings> settingsBetween(const PipelineState& from, const PipelineState& to);

/// The settings that give a group's state to another pipeline.
Settings settingsOfGroup(const PipelineState& state, Slot slot);

/// Those of `settings` that would change `state`, leaving out fields that it does not have, as between APIs.
/// Fails if it has none of them.
Result<Settings> changesFor(const PipelineState& state, const Settings& settings);

} // namespace psokiln
