#include "recipe/presets.h"

#include "base/wording.h"
#include "pso/text.h"

namespace psokiln {
namespace {

struct BuiltIn {
    std::string_view label;
    std::string_view help;
    std::string_view
        settings; // '@' stands for "blend.rt0.", and '*' for each stencil face. '~' marks Setting::turnsWithDepth.
};

constexpr BuiltIn builtIns[] = {
    {"Opaque", "Replaces what is behind it.", "@enable=false"},
    {"Alpha blend", "Shows what is behind it in proportion to its alpha.",
     "@enable=true @src=src_alpha @dst=inv_src_alpha @op=add @src_alpha=one @dst_alpha=inv_src_alpha @op_alpha=add"},
    {"Premultiplied", "Alpha blending for colours that are already multiplied by their alpha.",
     "@enable=true @src=one @dst=inv_src_alpha @op=add @src_alpha=one @dst_alpha=inv_src_alpha @op_alpha=add"},
    {"Additive", "Adds light, scaled by its alpha: fire, sparks, glows.",
     "@enable=true @src=src_alpha @dst=one @op=add @src_alpha=zero @dst_alpha=one @op_alpha=add"},
    {"Multiply", "Darkens what is behind it: stains, tinted glass.",
     "@enable=true @src=dest_color @dst=zero @op=add @src_alpha=zero @dst_alpha=one @op_alpha=add"},
    {"Two-sided", "Draws back faces too.", "raster.cull=none"},
    {"Wireframe", "Draws the edges of triangles.", "raster.fill=wireframe"},
    {"Decal bias", "Pulls it towards the camera, so that it wins over the surface that it lies on.",
     "~raster.depth_bias=-16 ~raster.slope_bias=-1"},
    {"Shadow bias", "Pushes depth away from the light, against shadow acne.",
     "~raster.depth_bias=100 ~raster.slope_bias=1.5"},
    {"Depth read-only", "Is hidden by nearer things, but hides nothing itself.", "depth.test=true depth.write=false"},
    {"Depth equal", "Draws only where a depth prepass drew it.", "depth.test=true depth.write=false depth.func=equal"},
    {"Reversed Z", "For depth that runs from 1 at the camera to 0 far away.",
     "depth.test=true depth.func=greater_equal"},
    {"X-ray", "Draws only the parts that something else hides.",
     "depth.test=true depth.write=false ~depth.func=greater"},
    {"Stencil write", "Marks the pixels that it covers with the stencil reference.",
     "stencil.enable=true stencil.*.func=always stencil.*.pass=replace stencil.*.fail=keep stencil.*.depth_fail=keep "
     "stencil.*.write_mask=0xff"},
    {"Stencil test", "Draws only on pixels marked with the stencil reference.",
     "stencil.enable=true stencil.*.func=equal stencil.*.pass=keep stencil.*.fail=keep stencil.*.depth_fail=keep "
     "stencil.*.read_mask=0xff"},
};

std::string comparable(std::string_view name)
{
    return pso::replaced(pso::replaced(pso::lowerCase(pso::trimmed(name)), " ", "-"), "_", "-");
}

const std::vector<Preset>& builtInPresets()
{
    static const auto presets = [] {
        std::vector<Preset> all;
        for (const BuiltIn& builtIn : builtIns) {
            Preset& preset = all.emplace_back(
                Preset{comparable(builtIn.label), std::string(builtIn.label), std::string(builtIn.help)});
            for (const std::string_view word : pso::split(builtIn.settings, ' ')) {
                const std::string assignment = pso::replaced(pso::replaced(word, "~", ""), "@", "blend.rt0.");
                for (const auto* face : {"front", "back"}) {
                    Setting setting = Setting::parse(pso::replaced(assignment, "*", face)).value();
                    setting.turnsWithDepth = word.starts_with('~');
                    assign(preset.state, setting);
                }
            }
        }
        return all;
    }();
    return presets;
}

} // namespace

bool Preset::describes(const PipelineState& pipeline) const
{
    return !state.empty() && std::ranges::all_of(fittedTo(pipeline, state), [&](const Setting& setting) {
        const auto value = setting.valueFor(pipeline.api);
        return value && pipeline.get(*setting.field) == *value && pipeline.whyIgnored(*setting.field).empty();
    });
}

Presets::Presets(const Recipe& recipe)
{
    std::vector<Preset> listed = builtInPresets();
    for (const PresetEntry& own : recipe.presets)
        listed.push_back({own.name, own.name, own.note, own.state});
    for (std::size_t i = 0; i < listed.size(); ++i)
        m_byName[comparable(listed[i].name)] = i;
    for (std::size_t i = 0; i < listed.size(); ++i) {
        if (std::size_t& place = m_byName[comparable(listed[i].name)]; place == i) {
            place = m_all.size();
            m_all.push_back(std::move(listed[i]));
        }
    }
}

Result<const Preset*> Presets::find(std::string_view name) const
{
    if (const auto found = m_byName.find(comparable(name)); found != m_byName.end())
        return &m_all[found->second];
    const std::vector<std::string> names = mapped(m_all, &Preset::name);
    return fail(Code::invalidRequest, "There is no preset \"{}\".{} The presets are: {}.", name,
                didYouMean(name, names), fmt::join(names, ", "));
}

Result<Settings> Presets::expand(std::span<const std::string> names, const Settings& state) const
{
    Settings expanded;
    for (const std::string& name : names) {
        KILN_TRY(const Preset* preset, find(name));
        for (const Setting& setting : preset->state)
            assign(expanded, setting);
    }
    for (const Setting& setting : state)
        assign(expanded, setting);
    return expanded;
}

std::string presetNames(std::span<const Preset> presets, const PipelineState& state, Slot slot)
{
    std::vector<const Preset*> matches;
    for (const Preset& preset : presets) {
        if (preset.slot() == slot && preset.describes(state))
            matches.push_back(&preset);
    }
    std::vector<std::string_view> labels;
    for (const Preset* match : matches) {
        // "Depth equal" says "Depth read-only" already.
        const bool isImplied = std::ranges::any_of(matches, [&](const Preset* other) {
            return other->state.size() > match->state.size() &&
                   std::ranges::all_of(match->state, [&](const Setting& setting) {
                       return findSetting(other->state, setting.field->path);
                   });
        });
        if (!isImplied)
            labels.push_back(match->label);
    }
    return joined(labels, ", ");
}

} // namespace psokiln
