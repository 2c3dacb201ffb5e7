#include "base/wording.h"
#include "formats/unity/mapping.h"
#include "state/family.h"
#include "state/field_diff.h"

#include <ranges>
#include <set>

namespace psokiln::unity {
namespace {

/// Builds the first document afresh from the pipelines, out of the parts that they were read from.
class Writer {
public:
    Writer(const Archive& archive, const Kept& kept)
        : m_archive(archive), m_kept(kept), m_document(kept.documents.front()), m_scratch(archive)
    {
        for (const auto& [components, origin] : kept.byComponents) {
            if (origin.rows[passTable])
                m_families.emplace(familyComponents({.components = components}), &origin);
        }
        for (const Json& document : kept.documents) {
            for (std::size_t table = 0; table < tables.size(); ++table) {
                for (const Json& row : document[tables[table].member])
                    addRow(table, row["second"], row["first"].get<Key>());
            }
        }
    }

    Result<Encoded> run(const WriteOptions& options, Job& job)
    {
        Encoded encoded;
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            KILN_CHECK(job.advance("Encoding pipelines", i, m_archive.size()));
            KILN_TRY(std::string stored, addEntry(m_archive[i]));
            encoded.names.note(m_archive[i], std::move(stored));
        }
        m_document[variantsMember] = Json::array();
        for (const auto& [material, variant] : m_kept.variants) {
            if (m_entries.contains(material) || m_archive.components[material].isLoose)
                m_document[variantsMember].emplace_back(*variant)["second"][entriesMember] =
                    m_entries.try_emplace(material, Json::array()).first->second;
        }
        for (std::size_t table = 0; table < tables.size(); ++table) {
            Json& rows = m_document[tables[table].member] = Json::array();
            std::ranges::copy_if(m_tables[table].rows, std::back_inserter(rows), [&](const Json& row) {
                return !options.prune || m_tables[table].used.contains(row["first"]);
            });
        }
        const bool isAsRead = m_archive.files.size() == 1 && !options.prune && !anyErrors(m_archive.findings) &&
                              std::ranges::equal(m_written, std::views::keys(m_kept.byComponents));
        encoded.pieces = {isAsRead ? m_archive.files[0].bytes : SharedBytes::copyOf(pso::asBytes(m_document.dump(4)))};
        listLosses(encoded);
        return encoded;
    }

private:
    struct Rows {
        std::vector<Json> rows;
        std::unordered_map<std::string, Key> keyByContent;
        std::set<Key> keys;
        std::set<Key> used;
    };

    /// The key of a row with this content. Unity's own hash is not known, so a new row gets ours.
    Key addRow(std::size_t table, const Json& content, std::optional<Key> own = {})
    {
        Rows& all = m_tables[table];
        const auto [known, isNew] = all.keyByContent.try_emplace(canonicalText(content));
        if (isNew) {
            known->second = own.value_or(static_cast<Key>(pso::contentId(pso::asBytes(known->first))));
            while (!all.keys.insert(known->second).second)
                ++known->second;
            m_newKeys += known->second != own;
            all.rows.push_back({{"first", known->second}, {"second", content}});
        }
        return known->second;
    }

    /// Gives the name that the entry will be read back under.
    Result<std::string> addEntry(const Pipeline& pipeline)
    {
        const auto unchanged = m_kept.byComponents.find(pipeline.components);
        const Kept::Origin& origin =
            unchanged != m_kept.byComponents.end() ? unchanged->second : *m_families.at(familyComponents(pipeline));
        std::array<Json, tables.size()> contents;
        std::ranges::transform(origin.rows, contents.begin(), [](const Json* row) { return (*row)["second"]; });
        Json entry = *origin.entry;
        SlotComponents stored = pipeline.components;
        if (unchanged == m_kept.byComponents.end()) {
            KILN_TRY(stored, encodeState(pipeline, entry, contents[stateTable]));
        }

        for (std::size_t table = 0; table < tables.size(); ++table)
            entry[tables[table].reference] = *m_tables[table].used.insert(addRow(table, contents[table])).first;
        if (m_written.insert(stored).second)
            m_entries[stored[materialSlot]].push_back(std::move(entry));
        return nameOf(m_scratch, stored);
    }

    Result<SlotComponents> encodeState(const Pipeline& pipeline, Json& entry, Json& row)
    {
        const PipelineState wanted = m_archive.state(pipeline);
        entry["wireframe"] = wanted.choice("raster.fill") == "wireframe";
        row = encodeRenderState(wanted, std::move(row));

        PipelineState result = wanted;
        decodeRenderState(JsonNode(row, ""), result);
        decodeEntry(JsonNode(entry, ""), result);
        if (const auto lost = diffFields(wanted, result, Comparison::effect); !lost.empty()) {
            return withAdvice(fail(Code::cannotConvert,
                                   "A Unity file cannot hold the state of {}: {} would come out as {}, not {}.",
                                   pipeline.name, lost[0].to.path, lost[0].to.text(), lost[0].from.text()),
                              "Unity's constant bias is a whole number, both faces share their stencil masks and "
                              "reference, and blending is on only where it does more than copy.");
        }
        SlotComponents stored = pipeline.components;
        for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil})
            stored[slot] = m_scratch.addState(result.group(slot));
        return stored;
    }

    void listLosses(Encoded& encoded) const
    {
        encoded.lose(encoded.names.size(), "pipeline",
                     "A Unity file has no names or bases: {} will be named by shader, pass, keywords and content.");
        if (m_newKeys > 0)
            encoded.losses.push_back(
                fmt::format("{} a key that Unity did not compute. Whether Unity accepts that is untried.",
                            counted(m_newKeys, "state gets", "states get")));
        const auto isOfOtherDevice = [this](const Json& other) {
            return other.value("m_DeviceRenderer", Json()) != m_document.value("m_DeviceRenderer", Json()) ||
                   other.value("m_RuntimePlatform", Json()) != m_document.value("m_RuntimePlatform", Json());
        };
        if (std::ranges::any_of(m_kept.documents, isOfOtherDevice))
            encoded.losses.emplace_back(
                "The files were traced on different devices or platforms. The result names only the first.");
    }

    const Archive& m_archive;
    const Kept& m_kept;
    Json m_document;
    Archive m_scratch; // Takes the groups as they will be read back.
    std::map<SlotComponents, const Kept::Origin*> m_families;
    std::array<Rows, tables.size()> m_tables;
    std::map<ComponentIndex, Json> m_entries;
    std::set<SlotComponents> m_written;
    std::uint64_t m_newKeys = 0;
};

} // namespace

Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job)
{
    const auto isOfUnity = [](const Pipeline& pipeline) { return pipeline.api == Api::unity; };
    if (!std::ranges::all_of(archive.pipelines(), isOfUnity) || archive.format() != format.name)
        return fail(Code::cannotConvert, "A Unity file refers to shaders by Unity's own names and hashes, so it can "
                                         "hold only what came from Unity files.");

    const Kept& kept = *archive.dataOf<Kept>(format.name);
    const auto versionOf = [](const Json& document) {
        return JsonNode(document, "").at("serializedVersion").scalarText();
    };
    for (std::size_t i = 1; i < kept.documents.size(); ++i) {
        if (versionOf(kept.documents[i]) != versionOf(kept.documents[0]))
            return withAdvice(fail(Code::cannotConvert,
                                   "{} has serializedVersion {}, and {} has {}. One file cannot hold both.",
                                   archive.files[0].name(), versionOf(kept.documents[0]), archive.files[i].name(),
                                   versionOf(kept.documents[i])),
                              "Merge only the traces of one version of Unity.");
    }
    return Writer(archive, kept).run(options, job);
}

} // namespace psokiln::unity
