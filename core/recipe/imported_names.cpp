#include "recipe/imported_names.h"

#include "recipe/presets.h"
#include "state/state_cache.h"

namespace psokiln {
namespace {

class ImportNamer {
public:
    ImportNamer(const Recipe& recipe, Archive& archive) : m_recipe(recipe), m_archive(archive)
    {
        for (const NameEntry& entry : recipe.names)
            m_newNames.emplace(entry.stored, entry.name);
    }

    Naming run()
    {
        findByStoredNames();
        for (const NameEntry& entry : m_recipe.copies)
            note(inContext(copy(entry), fmt::format("Copy \"{}\"", entry.name)));
        for (const NameEntry& entry : m_recipe.names)
            note(rename(entry));
        for (const EditEntry& edit : m_recipe.edits)
            m_claimed.insert(m_archive.find(edit.name));
        for (const EditEntry& edit : m_recipe.edits) {
            if (!has(edit.name))
                findEditedEarlier(edit);
        }
        for (const NameEntry& entry : m_recipe.names) {
            if (!has(entry.name) && !has(entry.stored) && !m_naming.lost.contains(entry.name))
                note(inContext(m_archive.require(entry.stored), "Names"));
        }
        for (Finding& finding : m_archive.findings) {
            for (std::string& name : finding.pipelines) {
                if (const PipelineIndex index = m_archive.find(firstIdOf(name)); index != noPipeline)
                    name = m_archive[index].name;
            }
        }
        return std::move(m_naming);
    }

private:
    template <typename T> void note(Result<T> result)
    {
        if (!result)
            m_naming.errors.push_back(std::move(result.error()));
    }

    bool has(std::string_view name) const { return m_archive.find(name) != noPipeline; }

    /// Under that name, or under the one that the recipe gave it before an earlier bake.
    PipelineIndex findRenamed(const std::string& name) const
    {
        const auto renamed = m_newNames.find(name);
        return has(name) || renamed == m_newNames.end() ? m_archive.find(name) : m_archive.find(renamed->second);
    }

    void addCopy(PipelineIndex original, const std::string& name)
    {
        Pipeline copy = m_archive[original];
        copy.name = name;
        if (copy.recordedKey() != ContentId()) // The game made only the original.
            copy.annotations = inheritedFrom(copy.annotations);
        m_archive.add(std::move(copy));
    }

    /// Pipelines that came out equal are one in the file, so each after the first gets a copy.
    void findByStoredNames()
    {
        std::vector<std::pair<const std::string*, PipelineIndex>> renamed;
        for (const auto& [name, stored] : m_recipe.storedAs) {
            const auto found = std::ranges::find_if(stored, [this](const std::string& it) { return has(it); });
            if (has(name))
                m_claimed.insert(m_archive.find(name));
            else if (found != stored.end())
                renamed.emplace_back(&name, m_archive.find(*found));
        }
        for (const auto& [name, index] : renamed) {
            if (m_claimed.insert(index).second)
                restoreName(m_archive, index, *name);
            else
                addCopy(index, *name);
        }
    }

    Result<> copy(const NameEntry& entry)
    {
        if (findRenamed(entry.name) != noPipeline)
            return {};
        const auto renamed = m_newNames.find(entry.name);
        const std::string& bakedName = renamed == m_newNames.end() ? entry.name : renamed->second;
        if (const PipelineIndex baked = m_archive.findByNameOrAlias(bakedName); baked != noPipeline) {
            restoreName(m_archive, baked, entry.name);
            return {};
        }
        if (findRenamed(entry.stored) == noPipeline)
            KILN_CHECK(m_archive.require(entry.stored));
        addCopy(findRenamed(entry.stored), entry.name);
        return {};
    }

    Result<> rename(const NameEntry& entry)
    {
        const PipelineIndex index = m_archive.find(entry.stored);
        if (index == noPipeline || entry.name == entry.stored)
            return {};
        KILN_CHECK(checkName(entry.name));
        if (has(entry.name))
            return fail(Code::invalidRecipe, "\"{}\" cannot be named \"{}\": another pipeline has that name.",
                        entry.stored, entry.name);
        m_archive.rename(index, entry.name);
        return {};
    }

    /// For a recipe that does not say what the edit is stored as. Where only the end of a name is a hash of the
    /// content, the rest still leads to it.
    void findEditedEarlier(const EditEntry& edit)
    {
        const std::string_view oldName = m_recipe.importedNameOf(edit.name);
        const std::string_view stem = oldName.substr(0, oldName.rfind(' ') + 1);
        PipelineIndex merged = noPipeline;
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            if (!traits(m_archive[i].api).namesEndInHash || !m_archive[i].name.starts_with(stem) ||
                m_archive[i].name.size() != oldName.size())
                continue;
            if (const auto changes = changesFor(m_archive.state(m_archive[i]), edit.state);
                !changes || !changes->empty())
                continue;
            if (m_claimed.insert(i).second) {
                restoreName(m_archive, i, edit.name);
                return;
            }
            merged = i;
        }
        if (merged != noPipeline)
            addCopy(merged, edit.name);
        else if (m_archive.capabilities().namesAreKeys && m_recipe.bakesOverImport())
            noteLost(edit);
    }

    /// A key tells nothing of the one before an edit. That does no harm while the file has all that the recipe makes.
    void noteLost(const EditEntry& edit)
    {
        m_naming.lost.insert(edit.name);
        const Presets presets(m_recipe);
        std::vector<Settings> wanted;
        for (const VariantEntry& variant : m_recipe.variants) {
            if (variant.base == edit.name)
                wanted.push_back(presets.expand(variant.presets, variant.state).value_or(Settings()));
        }
        StateCache states;
        std::unordered_set<std::optional<ContentId>> present;
        for (const Pipeline& pipeline : m_archive.pipelines())
            present.insert(states.effectOf(EncodedState::of(m_archive, pipeline)));
        const auto isItWithItsVariants = [&](const Pipeline& pipeline) {
            const auto base = EncodedState::of(m_archive, pipeline);
            const auto isPresent = [&](const Settings& it) { return present.contains(states.effectWith(base, it)); };
            return states.effectWith(base, edit.state) == states.effectOf(base) &&
                   std::ranges::all_of(wanted, isPresent);
        };
        if (!wanted.empty() && std::ranges::none_of(m_archive.pipelines(), isItWithItsVariants))
            m_naming.errors.push_back(
                {.code = Code::missingBase,
                 .message = fmt::format("The variants of \"{}\" cannot be made: the import has no entry with that key.",
                                        edit.name),
                 .advice = "If a bake of its edit gave it another key, write that one in its place."});
    }

    const Recipe& m_recipe;
    Archive& m_archive;
    std::unordered_map<std::string_view, std::string> m_newNames;
    std::unordered_set<PipelineIndex> m_claimed;
    Naming m_naming;
};

} // namespace

void restoreName(Archive& archive, PipelineIndex index, const std::string& name)
{
    archive.rename(index, name);
    if (archive.find(firstIdOf(name)) == noPipeline)
        archive.setId(index, firstIdOf(name));
}

Naming nameImports(const Recipe& recipe, Archive& archive)
{
    return ImportNamer(recipe, archive).run();
}

} // namespace psokiln
