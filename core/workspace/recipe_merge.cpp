#include "workspace/recipe_merge.h"

#include "model/combine.h"
#include "recipe/features.h"

#include <functional>
#include <unordered_set>

namespace psokiln {
namespace {

/// Something as each of the three recipes has it. Null where one lacks it.
template <typename T> struct Versions {
    const T* base = nullptr;
    const T* ours = nullptr;
    const T* theirs = nullptr;

    /// Picks one member from each version. An entry that is missing counts as an empty one.
    template <typename Member, typename Owner> Versions<Member> operator[](Member Owner::* member) const
    {
        static const Owner empty{};
        return {&((base ? *base : empty).*member), &((ours ? *ours : empty).*member),
                &((theirs ? *theirs : empty).*member)};
    }
};

template <typename T> bool areEqual(const T* a, const T* b)
{
    return a && b ? *a == *b : a == b;
}

std::string_view keyOf(std::string_view text)
{
    return text;
}
const std::string& keyOf(const Setting& setting)
{
    return setting.field->path;
}
const std::string& keyOf(const NameEntry& entry)
{
    return entry.stored;
}
template <typename Entry>
    requires requires(Entry entry) { entry.name; }
const std::string& keyOf(const Entry& entry)
{
    return entry.name;
}

const PipelineEntry* makerOf(const Recipe& recipe, const std::string& name)
{
    return findIf(recipe.pipelines, [&](const PipelineEntry& it) {
        return name.starts_with(it.name) && std::ranges::count(namesMadeBy(it), name) > 0;
    });
}

bool defines(const Recipe& recipe, const std::string& name)
{
    return makerOf(recipe, name) || std::ranges::count(recipe.variants, name, &VariantEntry::name) > 0;
}

class RecipeMerger {
public:
    RecipeMerger(const Versions<Recipe>& recipes, const Archive& imported, Side winner)
        : m_recipes(recipes), m_imported(imported), m_winner(winner)
    {
    }

    MergedRecipe run()
    {
        const Versions<Recipe>& all = m_recipes;
        m_merged = {.folder = all.theirs->folder,
                    .note = value(all[&Recipe::note], "the recipe's note"),
                    .output = value(all[&Recipe::output], "the output"),
                    .imports = all.theirs->imports,
                    .defaults = fields(all[&Recipe::defaults], "the defaults"),
                    .presets = entries(all[&Recipe::presets], "the preset"),
                    .pipelines = entries(all[&Recipe::pipelines], "the pipeline"),
                    .names = entries(all[&Recipe::names], "the name for"),
                    .edits = edits(),
                    .remove = wholeItems(all[&Recipe::remove], "the removal of"),
                    .variants = entries(all[&Recipe::variants], "the variant"),
                    .matrices = matrices(),
                    .target = value(all[&Recipe::target], "the target"),
                    .include = value(all[&Recipe::include], "the include folders"),
                    .previews = previews(),
                    .hlsl = value(all[&Recipe::hlsl], "the compiler"),
                    .preference = value(all[&Recipe::preference], "the import to prefer"),
                    .copies = entries(all[&Recipe::copies], "the copy of"),
                    .storedAs = all.theirs->storedAs,
                    .budgets = value(all[&Recipe::budgets], "the budgets")};
        // These are only places to look, so the two sides cannot disagree.
        for (const auto& [name, ours] : all.ours->storedAs) {
            std::vector<std::string>& both = m_merged.storedAs[name];
            std::ranges::copy_if(ours, std::back_inserter(both),
                                 [&](const auto& it) { return !std::ranges::count(both, it); });
        }
        resolveSharedNames();
        resolveRenamedRemovals();
        while (resolveLostBases()) {
        }
        return {std::move(m_merged), std::move(m_conflicts)};
    }

private:
    const Recipe& winner() const { return m_winner == Side::ours ? *m_recipes.ours : *m_recipes.theirs; }

    /// The version of the side that changed it.
    template <typename T> const T* choose(const Versions<T>& it, const auto& describe)
    {
        if (areEqual(it.ours, it.base) || areEqual(it.ours, it.theirs))
            return it.theirs;
        if (areEqual(it.theirs, it.base))
            return it.ours;
        m_conflicts.push_back(describe());
        return m_winner == Side::ours ? it.ours : it.theirs;
    }

    template <typename T> T value(const Versions<T>& it, std::string_view what, std::string_view owner = {})
    {
        return *choose(it, [&] { return owner.empty() ? std::string(what) : fmt::format("{} of {}", what, owner); });
    }

    /// Pairs items by key. Theirs keep their order, so that the file's diff stays small, and our new ones follow.
    template <typename T> static std::vector<T> list(const Versions<std::vector<T>>& lists, const auto& merge)
    {
        // A list may have a key twice. Those items are paired in order.
        using Key = std::pair<std::string_view, std::size_t>;
        std::map<Key, Versions<T>> byKey;
        std::vector<decltype(byKey.begin())> order;
        const auto gather = [&](const std::vector<T>& items, const T* Versions<T>::* side) {
            std::unordered_map<std::string_view, std::size_t> seen;
            for (const T& item : items) {
                const auto [entry, isNew] = byKey.try_emplace({keyOf(item), seen[keyOf(item)]++});
                entry->second.*side = &item;
                if (isNew)
                    order.push_back(entry);
            }
        };
        gather(*lists.theirs, &Versions<T>::theirs);
        gather(*lists.ours, &Versions<T>::ours);
        gather(*lists.base, &Versions<T>::base);

        std::vector<T> merged;
        for (const auto& entry : order) {
            if (std::optional<T> item = merge(entry->first.first, entry->second))
                merged.push_back(std::move(*item));
        }
        return merged;
    }

    template <typename T> std::optional<T> whole(const Versions<T>& it, const auto& describe)
    {
        const T* chosen = choose(it, describe);
        return chosen ? std::optional(*chosen) : std::nullopt;
    }

    template <typename T> std::vector<T> wholeItems(const Versions<std::vector<T>>& lists, std::string_view noun)
    {
        return list(lists, [&](std::string_view key, const Versions<T>& it) {
            return whole(it, [&] { return fmt::format("{} \"{}\"", noun, key); });
        });
    }

    template <typename T> std::vector<T> entries(const Versions<std::vector<T>>& lists, std::string_view noun)
    {
        return list(lists, [&](std::string_view key, const Versions<T>& it) {
            const auto describe = [&] { return fmt::format("{} \"{}\"", noun, key); };
            // Two new entries of one name are two things, and a blend of them is what neither side made.
            const bool bothChanged = it.base && it.ours && it.theirs && *it.ours != *it.base && *it.theirs != *it.base;
            return bothChanged ? fields(it, describe()) : whole(it, describe);
        });
    }

    /// Edits of one imported pipeline always blend, and having none is the same as having an empty one.
    std::vector<EditEntry> edits()
    {
        return list(m_recipes[&Recipe::edits], [&](std::string_view name, const Versions<EditEntry>& it) {
            EditEntry edit = fields(it, fmt::format("the pipeline \"{}\"", name));
            edit.name = name;
            const bool isGone = edit.isEmpty() && !(it.ours && it.theirs);
            return isGone ? std::nullopt : std::optional(edit);
        });
    }

    /// As with edits, two sides' previews of one pipeline always blend.
    std::vector<PreviewEntry> previews()
    {
        return list(m_recipes[&Recipe::previews], [&](std::string_view name, const Versions<PreviewEntry>& it) {
            const std::string owner = fmt::format("the preview of \"{}\"", name);
            PreviewEntry merged{std::string(name), {}, value(it[&PreviewEntry::note], "the note", owner)};
            const auto [base, ours, theirs] = it[&PreviewEntry::material];
            Material parameters = *theirs;
            for (const MaterialSetting& setting : *ours)
                assign(parameters, setting);
            for (const MaterialSetting& each : parameters) {
                const Versions<MaterialSetting> setting{findSetting(*base, each), findSetting(*ours, each),
                                                        findSetting(*theirs, each)};
                const std::string_view what = each.name.empty() ? previewMembers[static_cast<std::size_t>(each.kind)]
                                                                : std::string_view(each.name);
                if (const auto* chosen = choose(setting, [&] { return fmt::format("{} in {}", what, owner); }))
                    merged.material.push_back(*chosen);
            }
            const bool isGone = merged.material.empty() && merged.note.empty() && !(it.ours && it.theirs);
            return isGone ? std::nullopt : std::optional(merged);
        });
    }

    /// Many matrices share a name pattern, so they are told apart by their content. One that both sides have replaced
    /// or removed is a conflict, unless they have the same new ones with its pattern.
    std::vector<MatrixEntry> matrices()
    {
        const auto has = [](const Recipe& recipe, const MatrixEntry& matrix) {
            return std::ranges::count(recipe.matrices, matrix) > 0;
        };
        const auto& [base, ours, theirs] = m_recipes;
        const auto newOnes = [&](const Recipe& side, const std::string& pattern) {
            return filtered(side.matrices, [&](const MatrixEntry& matrix) {
                return matrix.name == pattern && !has(*m_recipes.base, matrix);
            });
        };
        std::unordered_set<std::string> disputed;
        for (const MatrixEntry& old : base->matrices) {
            if (!has(*ours, old) && !has(*theirs, old) && newOnes(*ours, old.name) != newOnes(*theirs, old.name) &&
                disputed.insert(old.name).second)
                m_conflicts.push_back(fmt::format("the matrix \"{}\"", old.name));
        }
        const auto isNewAndStays = [&](const MatrixEntry& matrix) {
            return !has(*m_recipes.base, matrix) && (!disputed.contains(matrix.name) || has(winner(), matrix));
        };
        std::vector<MatrixEntry> merged = filtered(
            theirs->matrices, [&](const MatrixEntry& matrix) { return has(*ours, matrix) || isNewAndStays(matrix); });
        for (const MatrixEntry& matrix : ours->matrices) {
            if (!has(*theirs, matrix) && isNewAndStays(matrix))
                merged.push_back(matrix);
        }
        return merged;
    }

    Settings state(const Versions<Settings>& it, const std::string& owner)
    {
        return list(it, [&](std::string_view path, const Versions<Setting>& setting) {
            return whole(setting, [&] { return fmt::format("{} of {}", path, owner); });
        });
    }

    PresetEntry fields(const Versions<PresetEntry>& it, const std::string& owner)
    {
        return {it.theirs->name, state(it[&PresetEntry::state], owner),
                value(it[&PresetEntry::note], "the note", owner)};
    }

    EditEntry fields(const Versions<EditEntry>& it, const std::string& owner)
    {
        return {*it[&EditEntry::name].theirs, state(it[&EditEntry::state], owner),
                value(it[&EditEntry::note], "the note", owner), value(it[&EditEntry::shaders], "the shaders", owner)};
    }

    NameEntry fields(const Versions<NameEntry>& it, const std::string& owner)
    {
        return {it.theirs->stored, value(it[&NameEntry::name], owner), value(it[&NameEntry::note], "the note", owner)};
    }

    VariantEntry fields(const Versions<VariantEntry>& it, const std::string& owner)
    {
        return {it.theirs->name, value(it[&VariantEntry::base], "the base", owner),
                value(it[&VariantEntry::presets], "the presets", owner), state(it[&VariantEntry::state], owner),
                value(it[&VariantEntry::note], "the note", owner)};
    }

    PipelineEntry fields(const Versions<PipelineEntry>& it, const std::string& owner)
    {
        // Exclusions name the values of the other three, so a blend of two sides' might name what is gone.
        const auto axesIn = [](const PipelineEntry* of) {
            return std::tuple(of->features, of->exclusions, of->passes, of->layouts);
        };
        const std::array axes{axesIn(it.base), axesIn(it.ours), axesIn(it.theirs)};
        auto [features, exclusions, passes, layouts] = value(
            Versions<decltype(axes)::value_type>{axes.data(), &axes[1], &axes[2]}, "the features and passes", owner);
        return {it.theirs->name,
                value(it[&PipelineEntry::shaders], "the shaders", owner),
                value(it[&PipelineEntry::rootSignature], "the root signature", owner),
                value(it[&PipelineEntry::bindings], "the bindings", owner),
                value(it[&PipelineEntry::vertexLayout], "the vertex layout", owner),
                state(it[&PipelineEntry::state], owner),
                value(it[&PipelineEntry::note], "the note", owner),
                value(it[&PipelineEntry::arrayCount], "the array count", owner),
                value(it[&PipelineEntry::pass], "the pass", owner),
                value(it[&PipelineEntry::dynamic], "the dynamic state", owner),
                value(it[&PipelineEntry::defines], "the defines", owner),
                std::move(features),
                std::move(exclusions),
                std::move(passes),
                std::move(layouts)};
    }

    /// One side made a pipeline, and the other a variant of the same name.
    void resolveSharedNames()
    {
        std::unordered_set<std::string> pipelines;
        for (const PipelineEntry& entry : m_merged.pipelines)
            pipelines.insert(entry.name);
        std::erase_if(m_merged.variants, [&](const VariantEntry& variant) {
            if (!pipelines.contains(variant.name))
                return false;
            m_conflicts.push_back(fmt::format("the name \"{}\"", variant.name));
            if (std::ranges::count(winner().pipelines, variant.name, &PipelineEntry::name) > 0)
                return true;
            std::erase_if(m_merged.pipelines, [&](const PipelineEntry& it) { return it.name == variant.name; });
            return false;
        });
    }

    /// One side renamed an imported pipeline, and the other deleted it.
    void resolveRenamedRemovals()
    {
        const std::unordered_set<std::string> removed(m_merged.remove.begin(), m_merged.remove.end());
        const auto hasBoth = [](const Recipe& side, const NameEntry& entry) {
            return std::ranges::count(side.names, entry) && std::ranges::count(side.remove, entry.stored);
        };
        std::erase_if(m_merged.names, [&](const NameEntry& entry) {
            if (!removed.contains(entry.stored) || hasBoth(*m_recipes.ours, entry) || hasBoth(*m_recipes.theirs, entry))
                return false;
            m_conflicts.push_back(fmt::format("\"{}\", which one side deleted and the other renamed", entry.stored));
            if (std::ranges::count(winner().remove, entry.stored) > 0)
                return true;
            std::erase(m_merged.remove, entry.stored);
            return false;
        });
    }

    /// What either side has, but the merged recipe does not.
    std::unordered_set<std::string> lostNames() const
    {
        std::unordered_set<std::string> lost(m_merged.remove.begin(), m_merged.remove.end());
        const auto forEachName = [](const Recipe& recipe, const auto& visit) {
            for (const PipelineEntry& entry : recipe.pipelines)
                std::ranges::for_each(namesMadeBy(entry), visit);
            std::ranges::for_each(recipe.variants, visit, &VariantEntry::name);
            std::ranges::for_each(recipe.names, visit, &NameEntry::name);
        };
        for (const Recipe* side : {m_recipes.ours, m_recipes.theirs})
            forEachName(*side, [&](const std::string& name) { lost.insert(name); });
        std::vector<bool> goesWithBase(m_imported.size());
        for (const std::string& name : m_merged.remove) {
            if (const PipelineIndex index = m_imported.find(name); index != noPipeline)
                goesWithBase[index] = true;
        }
        includeVariants(m_imported, goesWithBase);
        for (PipelineIndex i = 0; i < m_imported.size(); ++i) {
            if (goesWithBase[i])
                lost.insert(m_imported[i].name);
        }
        for (const NameEntry& entry : m_merged.names)
            lost.insert(entry.stored);
        forEachName(m_merged, [&](const std::string& name) { lost.erase(name); });
        return lost;
    }

    /// Gives the merged recipe the pipeline of this name as the winner has it.
    void restore(const std::string& name)
    {
        const auto isIt = [&](const auto& entry) { return entry.name == name; };
        if (const PipelineEntry* maker = makerOf(winner(), name)) {
            std::erase_if(m_merged.pipelines, [&](const PipelineEntry& it) { return it.name == maker->name; });
            m_merged.pipelines.push_back(*maker);
        }
        std::ranges::copy_if(winner().variants, std::back_inserter(m_merged.variants), isIt);
        const auto named = std::ranges::find_if(winner().names, isIt);
        const std::string& stored = named == winner().names.end() ? name : named->stored;
        if (!defines(winner(), name)) {
            std::erase(m_merged.remove, stored);
            for (PipelineIndex i = m_imported.find(stored); i != noPipeline; i = m_imported[i].base)
                std::erase(m_merged.remove, m_imported[i].name);
            std::erase_if(m_merged.names, [&](const NameEntry& entry) { return entry.stored == stored; });
        }
        if (named != winner().names.end())
            m_merged.names.push_back(*named);
    }

    /// One side built on a pipeline that the other deleted or renamed. Either that pipeline comes back, or what was
    /// built on it goes. True if it changed anything, which may leave more to resolve.
    bool resolveLostBases()
    {
        const std::unordered_set<std::string> lost = lostNames();
        const std::size_t earlierConflicts = m_conflicts.size();
        std::vector<std::string> wanted;
        const auto mustGo = [&](auto& entry, const auto& winners, auto uses, std::string_view verb) {
            if (!lost.contains(entry.*uses) || m_restored.contains(entry.*uses))
                return false;
            m_conflicts.push_back(
                fmt::format("\"{}\", which one side deleted or renamed and the other {}", entry.*uses, verb));
            const auto own = std::ranges::find_if(winners, [&](const auto& it) { return it.name == entry.name; });
            if (own == winners.end())
                return true;
            entry.*uses = (*own).*uses;
            if (lost.contains(entry.*uses))
                wanted.push_back(entry.*uses);
            return false;
        };
        std::vector<VariantEntry> variants;
        for (VariantEntry& variant : m_merged.variants) {
            if (!mustGo(variant, winner().variants, &VariantEntry::base, "made a variant of"))
                variants.push_back(std::move(variant));
        }
        m_merged.variants = std::move(variants);
        std::erase_if(m_merged.edits, [&](EditEntry edit) {
            // A recipe may well edit what it removes, if it did so on both sides.
            return lost.contains(edit.name) && !isOnBothSides(edit) &&
                   mustGo(edit, winner().edits, &EditEntry::name, "edited");
        });
        for (const std::string& name : wanted) {
            if (m_restored.insert(name).second)
                restore(name);
        }
        return m_conflicts.size() > earlierConflicts;
    }

    bool isOnBothSides(const EditEntry& edit) const
    {
        return std::ranges::count(m_recipes.ours->edits, edit) && std::ranges::count(m_recipes.theirs->edits, edit);
    }

    Versions<Recipe> m_recipes;
    const Archive& m_imported;
    Side m_winner;
    Recipe m_merged;
    std::vector<std::string> m_conflicts;
    std::unordered_set<std::string> m_restored;
};

} // namespace

MergedRecipe mergeRecipes(const Recipe& base, const Recipe& ours, const Recipe& theirs, const Archive& imported,
                          Side winner)
{
    if (ours == base)
        return {theirs};
    return RecipeMerger({&base, &ours, &theirs}, imported, winner).run();
}

} // namespace psokiln
