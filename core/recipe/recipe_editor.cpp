#include "recipe/recipe_editor.h"

#include "compare/changes.h"
#include "query/common_state.h"
#include "query/query.h"
#include "recipe/authored_fields.h"
#include "state/family.h"

#include <unordered_set>
#include <utility>

namespace psokiln {
namespace {

template <typename Entries> auto* entryNamed(Entries& entries, const std::string& name)
{
    return findIf(entries, [&](const auto& entry) { return entry.name == name; });
}

/// The note of the first of these entries that exists and has one.
std::string firstNote(const auto*... entries)
{
    for (const std::string* note : {(entries ? &entries->note : nullptr)...}) {
        if (note && !note->empty())
            return *note;
    }
    return {};
}

} // namespace

bool RecipeEditor::isTaken(const std::string& name) const
{
    return m_archive.findByNameOrAlias(name) != noPipeline || m_claimed.contains(name) ||
           m_recipe.storedAs.contains(name);
}

std::string RecipeEditor::unusedName(const std::string& wanted) const
{
    std::string name = wanted;
    for (int number = 2; isTaken(name); ++number)
        name = fmt::format("{}-{}", wanted, number);
    return name;
}

Result<> RecipeEditor::claim(const std::string& name)
{
    KILN_CHECK(checkName(name));
    if (isTaken(name))
        return fail(Code::invalidRequest, "Another pipeline is already named \"{}\".", name);
    m_claimed.insert(name);
    return {};
}

Result<PipelineIndex> RecipeEditor::requireEditable(const std::string& name) const
{
    KILN_TRY(const PipelineIndex index, m_archive.require(name));
    if (m_archive[index].status == Status::damaged)
        return fail(Code::invalidRequest, "{} is damaged. Repair the archive before building on it.", name);
    return index;
}

void RecipeEditor::forgetPlaces()
{
    m_pipelines.forget();
    m_names.forget();
    m_edits.forget();
    m_variants.forget();
}

Recipe RecipeEditor::recipe() const
{
    Recipe recipe = m_recipe;
    gatherEdits(recipe);
    if (m_hasEmptiedEdits || !m_editedMaterials.empty())
        std::erase_if(recipe.edits, std::mem_fn(&EditEntry::isEmpty));
    return recipe;
}

Result<Project> RecipeEditor::finish(Job* job) const
{
    KILN_TRY(Project edited, m_project.withRecipe(recipe(), m_renamedIds, job));
    // A removal that matches nothing would earn the user a warning for what the editor did.
    std::set<std::string> needless;
    for (const std::string& name : edited.unmatchedRemovals()) {
        if (m_hiddenFromMatrices.contains(name))
            needless.insert(name);
    }
    if (needless.empty())
        return edited;
    Recipe tidy = edited.recipe();
    std::erase_if(tidy.remove, [&](const std::string& name) { return needless.contains(name); });
    return m_project.withRecipe(std::move(tidy), m_renamedIds);
}

std::string RecipeEditor::noteOn(const std::string& name)
{
    return firstNote(m_variants.find(name), m_pipelines.find(name), m_edits.find(name), m_names.find(name));
}

/// Gives a variant that was imported, or made by a matrix or from presets, an entry that spells out its fields.
Result<VariantEntry*> RecipeEditor::adoptVariant(PipelineIndex index)
{
    const Pipeline& variant = m_archive[index];
    VariantEntry* entry = m_variants.find(variant.name);
    if (!entry) {
        KILN_CHECK(requireEditable(variant.name));
        entry = &m_recipe.variants.emplace_back(VariantEntry{variant.name,
                                                             m_archive[variant.base].name,
                                                             {},
                                                             settingsOf(m_archive.overrides(variant)),
                                                             noteOn(variant.name)});
        if (EditEntry* edit = m_edits.find(variant.name)) {
            *edit = {variant.name};
            m_hasEmptiedEdits = true;
        }
    }
    KILN_TRY(Settings expanded, m_presets.expand(std::exchange(entry->presets, {}), entry->state));
    entry->state = fittedTo(m_archive.state(m_archive[variant.base]), std::move(expanded));
    return entry;
}

EditEntry& RecipeEditor::editEntry(const std::string& name)
{
    EditEntry* edit = m_edits.find(name);
    return edit ? *edit : m_recipe.edits.emplace_back(EditEntry{name});
}

Result<Settings*> RecipeEditor::ownSettings(PipelineIndex index)
{
    if (m_archive[index].isVariant())
        return adoptVariant(index).map([](VariantEntry* entry) { return &entry->state; });
    PipelineEntry* own = entryMaking(m_archive[index].name);
    if (own && own->hasAxes())
        m_editedMaterials.insert(own->name);
    return own && !own->hasAxes() ? &own->state : &editEntry(m_archive[index].name).state;
}

/// Keeps an import or a matrix from supplying a pipeline whose entry has gone.
void RecipeEditor::hideGenerated(const std::string& name)
{
    const Archive& imported = m_project.imported();
    const bool isImported =
        imported.find(name) != noPipeline || imported.keysByAlias.contains(name) || m_recipe.storedAs.contains(name);
    if (!isImported && !m_recipe.matrices.empty())
        m_hiddenFromMatrices.insert(name);
    if (isImported || !m_recipe.matrices.empty())
        addRemoval(name);
}

void RecipeEditor::addRemoval(const std::string& name)
{
    if (m_removed.insert(name).second)
        m_recipe.remove.push_back(name);
}

Result<> RecipeEditor::createVariant(const std::string& base, const std::string& name, const Settings& state)
{
    KILN_TRY(const PipelineIndex index, requireEditable(base));
    const PipelineState inherited = m_archive.state(m_archive[index]);
    KILN_CHECK(inContext(overridesFor(inherited, state), base));
    if (const std::string reason = whyNoVariant(m_archive, m_archive[index]); !reason.empty())
        return fail(Code::invalidRequest, "{}: {}", base, reason);
    KILN_CHECK(claim(name));
    m_recipe.variants.push_back({name, base, {}, fittedTo(inherited, state)});
    return {};
}

Result<> RecipeEditor::addPipeline(const PipelineEntry& entry)
{
    if (m_pipelines.find(entry.name))
        return fail(Code::invalidRequest, "Another pipeline is already named \"{}\".", entry.name);
    for (const std::string& name : namesMadeBy(entry))
        KILN_CHECK(claim(name));
    m_recipe.pipelines.push_back(entry);
    return {};
}

Result<> RecipeEditor::takeOver(const std::string& name, std::vector<ShaderSource> shaders)
{
    KILN_CHECK(requireEditable(name));
    editEntry(name).shaders = std::move(shaders);
    m_hasEmptiedEdits = true;
    return {};
}

Result<std::string> RecipeEditor::duplicate(const std::string& source)
{
    std::string name = source + "-copy";
    for (int number = 2; isTaken(name) || m_removed.contains(name) || m_project.imported().find(name) != noPipeline;
         ++number)
        name = fmt::format("{}-copy-{}", source, number);
    KILN_TRY(const PipelineIndex index, requireEditable(source));
    const Pipeline& original = m_archive[index];
    const auto copyEntry = [&](auto& entries, const std::string& from) {
        if (const auto* found = entryNamed(entries, from)) {
            auto copy = *found;
            copy.name = name;
            entries.push_back(std::move(copy));
        }
    };
    if (original.isVariant()) {
        KILN_CHECK(createVariant(m_archive[original.base].name, name, settingsOf(m_archive.overrides(original))));
    } else {
        KILN_CHECK(claim(name));
        if (const PipelineEntry* own = entryMaking(source)) {
            m_recipe.pipelines.push_back(entryFor(*own, *m_project.combinations().find(source)));
            m_recipe.pipelines.back().name = name;
        } else {
            const std::string imported = importedNameOf(source);
            const NameEntry* copied =
                m_project.imported().find(imported) == noPipeline ? entryNamed(m_recipe.copies, imported) : nullptr;
            m_recipe.copies.push_back({copied ? copied->stored : imported, name});
        }
        copyEntry(m_recipe.edits, source);
    }
    std::erase_if(m_recipe.previews, [&](const PreviewEntry& entry) { return entry.name == name; });
    const PipelineEntry* material = entryMaking(source);
    copyEntry(m_recipe.previews, material && !entryNamed(m_recipe.previews, source) ? material->name : source);
    return name;
}

/// After a bake over the import, a renamed pipeline has its new name there too.
std::string RecipeEditor::importedNameOf(const std::string& name)
{
    const NameEntry* named = m_names.find(name);
    const Archive& imported = m_project.imported();
    return !named || (imported.find(named->stored) == noPipeline && imported.find(name) != noPipeline) ? name
                                                                                                       : named->stored;
}

Result<> RecipeEditor::set(const std::string& name, const Settings& wanted)
{
    KILN_TRY(const PipelineIndex index, requireEditable(name));
    const PipelineState state = m_archive.state(m_archive[index]);
    Settings settings;
    const Pipeline& base = m_archive[m_archive[index].isVariant() ? m_archive[index].base : index];
    for (const Setting& setting : fittedTo(m_archive.state(base), wanted)) {
        if (PipelineEntry* entry = isAuthored(*setting.field) ? entryMaking(name) : nullptr)
            setAuthored(ownerOf(*setting.field, *entry, name), m_recipe.defaults, state, setting);
        else
            settings.push_back(setting);
    }
    KILN_CHECK(inContext(overridesFor(state, settings), name));
    if (settings.empty())
        return {};
    KILN_TRY(Settings * own, ownSettings(index));
    for (const Setting& setting : settings) {
        // Setting a bias turns it on, even where it was turned off by hand.
        if (const bool isAmount = setting.field->path.ends_with("_bias");
            isAmount && setting.value != "0" && !findSetting(settings, "raster.bias_enable"))
            std::erase(*own, Setting{&pso::field("raster.bias_enable"), "false"});
        assign(*own, setting);
    }
    return {};
}

Result<> RecipeEditor::reset(const std::string& name, const std::function<bool(const Field&)>& which)
{
    KILN_TRY(const PipelineIndex index, requireEditable(name));
    KILN_TRY(Settings * own, ownSettings(index));
    std::erase_if(*own, [&](const Setting& setting) {
        return pso::isDerivable(m_archive[index].kind, setting.field->slot) && which(*setting.field);
    });
    m_hasEmptiedEdits = true;
    return {};
}

Result<> RecipeEditor::rebase(const std::string& name, const std::string& newBase)
{
    KILN_TRY(const PipelineIndex index, requireEditable(name));
    KILN_CHECK(requireEditable(newBase));
    if (!m_archive[index].isVariant())
        return fail(Code::invalidRequest, "{} is not a variant, so it has no base to change.", name);
    KILN_TRY(VariantEntry * entry, adoptVariant(index));
    entry->base = newBase;
    return {};
}

Result<> RecipeEditor::setNote(const std::string& name, const std::string& note)
{
    KILN_TRY(const PipelineIndex index, m_archive.require(name));
    if (m_archive[index].isVariant()) {
        KILN_TRY(VariantEntry * entry, adoptVariant(index));
        entry->note = note;
    } else if (PipelineEntry* own = m_pipelines.find(name)) {
        own->note = note;
    } else if (NameEntry* named = m_names.find(name); named && !named->note.empty()) {
        named->note = note;
    } else {
        editEntry(name).note = note;
        m_hasEmptiedEdits = true;
    }
    return {};
}

Result<> RecipeEditor::savePreset(const std::string& name, const Settings& state)
{
    KILN_CHECK(checkName(name));
    if (state.empty())
        return fail(Code::invalidRequest, "A preset needs at least one setting. Change a field first.");
    if (PresetEntry* existing = entryNamed(m_recipe.presets, name))
        existing->state = state;
    else
        m_recipe.presets.push_back({name, state});
    m_presets = Presets(m_recipe);
    return {};
}

Result<> RecipeEditor::addBudget(const Budget& budget)
{
    KILN_CHECK(Query::parse(budget.where));
    Budget* same = findIf(m_recipe.budgets,
                          [&](const Budget& it) { return it.where == budget.where && it.against == budget.against; });
    if (!same)
        same = &m_recipe.budgets.emplace_back(Budget{budget.where, budget.against});
    for (const Limit& limit : budget.limits) {
        Limit* known = findIn(same->limits, limit.what, &Limit::what);
        (known ? *known : same->limits.emplace_back()) = limit;
    }
    return {};
}

void RecipeEditor::removeLimit(std::size_t position)
{
    for (std::size_t seen = 0; Budget & budget : m_recipe.budgets)
        std::erase_if(budget.limits, [&](const Limit&) { return seen++ == position; });
    std::erase_if(m_recipe.budgets, [](const Budget& it) { return it.limits.empty(); });
}

Result<std::size_t> RecipeEditor::foldIntoVariants()
{
    std::map<std::pair<SlotComponents, ComponentIndex>, PipelineIndex> firstOfFamily;
    std::set<std::string> folded;
    for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
        const Pipeline& pipeline = m_archive[i];
        if (pipeline.isVariant() || !isUsable(pipeline.status) || pipeline.kind == PipelineKind::rayTracing)
            continue;
        const Pipeline& base =
            m_archive[firstOfFamily.try_emplace({familyComponents(pipeline), pipeline.components[Slot::hints]}, i)
                          .first->second];
        const PipelineEntry* own = entryMaking(pipeline.name);
        if (const auto settings = &base == &pipeline || (own && own->hasAxes())
                                      ? std::nullopt
                                      : settingsBetween(m_archive.state(base), m_archive.state(pipeline))) {
            m_recipe.variants.push_back({pipeline.name, base.name, {}, *settings, noteOn(pipeline.name)});
            folded.insert(pipeline.name);
        }
    }
    const auto isFolded = [&](const auto& entry) { return folded.contains(entry.name); };
    std::erase_if(m_recipe.pipelines, isFolded);
    std::erase_if(m_recipe.edits, isFolded);
    forgetPlaces();

    KILN_TRY(const Project result, finish());
    if (const ArchiveChanges changes = changesBetween(m_archive, result.archive()); !changes.empty())
        return fail(Code::invalidRequest,
                    "Folding would change what the recipe's matrices make, so nothing was folded.");
    return folded.size();
}

pso::FieldValues ownValues(const Project& project, const Pipeline& pipeline)
{
    if (pipeline.isVariant())
        return project.archive().overrides(pipeline);
    const PipelineEntry* own = entryNamed(project.recipe().pipelines, pipeline.name);
    const EditEntry* edit = entryNamed(project.recipe().edits, pipeline.name);
    pso::FieldValues values;
    for (const Setting& setting : own && !own->hasAxes() ? own->state : edit ? edit->state : Settings()) {
        if (pso::isDerivable(pipeline.kind, setting.field->slot))
            values.set(setting.field->id, setting.valueFor(pipeline.api).value_or(Value()));
    }
    return values;
}

std::set<pso::FieldId> ownFields(const Project& project, std::span<const PipelineIndex> pipelines)
{
    const auto withEntries = namesIn(project.recipe().pipelines, project.recipe().edits);
    std::unordered_set<ComponentIndex> seenOverrides;
    std::set<pso::FieldId> fields;
    for (const PipelineIndex each : pipelines) {
        const Pipeline& pipeline = project.archive()[each];
        if (pipeline.isVariant() ? seenOverrides.insert(pipeline.overrides).second
                                 : withEntries.contains(pipeline.name)) {
            for (const auto& [id, value] : ownValues(project, pipeline))
                fields.insert(id);
        }
    }
    return fields;
}

std::string noteOf(const Recipe& recipe, const std::string& name)
{
    return firstNote(entryNamed(recipe.variants, name), entryNamed(recipe.pipelines, name),
                     entryNamed(recipe.edits, name), entryNamed(recipe.names, name));
}

} // namespace psokiln
