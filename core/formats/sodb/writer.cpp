#include "base/wording.h"
#include "formats/sodb/mapping.h"
#include "formats/sodb/schema.h"
#include "formats/sodb/sodb.h"
#include "model/combine.h"
#include "state/field_diff.h"

#include <QByteArray>

#include <set>

namespace psokiln::sodb {
namespace {

struct Source {
    Archive archive;
    Database database;
    std::vector<Row> groups; // In the order of the archive's pipelines.
};

/// Changes a copy of the first database that the archive came from, so that what the model lacks stays in it.
class Writer {
public:
    Writer(const Archive& archive, std::vector<Source> sources)
        : m_archive(archive), m_sources(std::move(sources)), m_database(baseImage())
    {
        m_database.run(fmt::format("PRAGMA application_id = {}", applicationId));
        m_database.run(fmt::format("PRAGMA user_version = {}", schemaVersion));
        completeSchema(m_database);
    }

    Result<Encoded> run(const WriteOptions& options, Job& job)
    {
        Encoded encoded;
        m_database.run("BEGIN");
        m_database.run("DELETE FROM groups");
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            KILN_CHECK(job.advance("Encoding pipelines", i, m_archive.size()));
            KILN_CHECK(add(m_archive[i]));
        }
        if (options.prune)
            collectGarbage(m_database);
        for (ComponentIndex i = 0; i < m_archive.components.size(); ++i) {
            if (const Component& component = m_archive.components[i];
                component.isLoose && isUsable(component.status) && component.kind == ComponentKind::shader)
                keyOf(i);
        }
        m_database.run("COMMIT");
        m_database.run("VACUUM");

        const bool isUntouched = !options.prune && !baseImage().empty() && m_unchanged == m_archive.size() &&
                                 m_unchanged == m_sources[0].archive.size() && m_archive.files.size() == 1;
        encoded.pieces = {isUntouched ? m_archive.files[0].bytes : SharedBytes(m_database.image())};
        listLosses(encoded);
        return encoded;
    }

private:
    Bytes baseImage() const
    {
        const bool isSound = !m_sources.empty() && !anyDamage(m_sources[0].archive.findings);
        return isSound ? m_sources[0].archive.files[0].bytes.view() : Bytes();
    }

    Result<> add(const Pipeline& pipeline)
    {
        const State hints = m_archive.group(Slot::hints, pipeline.components[Slot::hints]);
        const pso::Extra* version = pipeline.isVariant() ? nullptr : hints.findExtra(versionExtra);
        Row group{{"Key", groupKey(pipeline, hints)},
                  {"Version", version ? std::int64_t{std::stoll(version->json)} : 1}};

        if (pipeline.kind == PipelineKind::rayTracing) {
            KILN_TRY(group["SOKey"], stateObjectKey(pipeline));
        }
        const PipelineIndex before = m_sources.empty() ? noPipeline : m_sources[0].archive.find(pipeline.name);
        if (before != noPipeline && !baseImage().empty() &&
            sameComponents(m_sources[0].archive, m_sources[0].archive[before], m_archive, pipeline)) {
            group = m_sources[0].groups[before];
            ++m_unchanged;
        } else if (pipeline.kind != PipelineKind::rayTracing) {
            const Blob key = storePipeline(pipeline);
            if (pipeline.isVariant() && key == storePipeline(m_archive[pipeline.base]) &&
                !diffFields(m_archive.state(pipeline), m_archive.state(m_archive[pipeline.base]), Comparison::effect)
                     .empty())
                return fail(Code::cannotConvert, "In a .sodb, the variant {} would come out equal to its base.",
                            pipeline.name);
            group["PSOKey"] = key;
            if (before != noPipeline) { // Compiled binaries are matched by version, so a change must raise it.
                const Row& stored = m_sources[0].groups[before];
                const bool isChanged = cellOf(stored, "PSOKey") != Cell(key) && !baseImage().empty();
                group["Version"] = std::get<std::int64_t>(stored.at("Version")) + isChanged;
                m_unchanged += !isChanged;
            }
        }
        m_database.insert("groups", group, "ABORT");
        return {};
    }

    static Blob groupKey(const Pipeline& pipeline, const State& hints)
    {
        if (const pso::Extra* own = hints.findExtra(keyExtra)) {
            const QByteArray bytes = QByteArray::fromHex(own->json.c_str());
            if (Blob key(bytes.begin(), bytes.end()); nameOfKey(key) == pipeline.name)
                return key;
        }
        return {pipeline.name.c_str(), pipeline.name.c_str() + pipeline.name.size() + 1};
    }

    Cell keyOf(ComponentIndex index)
    {
        if (index == noComponent)
            return {};
        return remembered(m_keys, index, [&]() -> Cell {
            const SharedBytes bytes = m_archive.components[index].bytes();
            const bool isShader = m_archive.components[index].kind == ComponentKind::shader;
            const char* table = isShader ? "shader_bytecode" : "root_signatures";
            const char* column = isShader ? "Bytecode" : "value";
            const auto existing = m_existing.find(m_archive.components[index].id);
            return existing != m_existing.end()
                       ? existing->second
                       : store(m_database, table, {{column, Blob(bytes.view().begin(), bytes.view().end())}});
        });
    }

    /// So that a variant refers to the rows of its base, whose keys are not ours.
    void indexExistingBlobs()
    {
        for (const auto* query :
             {"SELECT Key, Bytecode AS value FROM shader_bytecode", "SELECT Key, value FROM root_signatures"}) {
            for (const Row& row : m_database.run(query))
                m_existing.emplace(pso::contentId(bytesOf(cellOf(row, "value"))), cellOf(row, "Key"));
        }
    }

    Blob storePipeline(const Pipeline& pipeline)
    {
        if (m_keys.empty())
            indexExistingBlobs();
        Row row = encodeState(m_database, m_archive.state(pipeline));
        row["RootSignature"] = keyOf(pipeline.components[Slot::bindings]);
        for (const Stage stage : pso::allStages)
            row[shaderColumn(stage)] = keyOf(pipeline.components[pso::instructionsSlot(stage)]);
        return store(m_database, "pipeline_states", std::move(row));
    }

    /// A state object is copied, never encoded: from the database that has it, with every row that it may need.
    Result<Cell> stateObjectKey(const Pipeline& pipeline)
    {
        for (Source& source : m_sources) {
            const auto isIt = [&](const Pipeline& other) {
                return sameComponents(source.archive, other, m_archive, pipeline);
            };
            PipelineIndex index = source.archive.find(pipeline.name);
            if (index == noPipeline)
                index = static_cast<PipelineIndex>(std::ranges::distance(
                    source.archive.pipelines().begin(), std::ranges::find_if(source.archive.pipelines(), isIt)));
            if (index == source.archive.size() || !isIt(source.archive[index]))
                continue;
            if ((&source != m_sources.data() || baseImage().empty()) && m_copied.insert(&source).second)
                KILN_CHECK(copyRows(source));
            return cellOf(source.groups[index], "SOKey");
        }
        return fail(Code::cannotConvert, "The state object {} can be written only from the .sodb that it came from.",
                    pipeline.name);
    }

    Result<> copyRows(Source& source)
    {
        for (const Table& table : allTables()) {
            const std::string query = fmt::format("SELECT {}{} FROM {}", table.hasKey ? "Key, " : "",
                                                  joined(mapped(table.columns, &Column::name), ", "), table.name);
            for (const Row& row :
                 table.name == "groups" ? std::vector<Row>() : source.database.run(query + " ORDER BY rowid")) {
                m_database.insert(table.name, row);
                if (table.hasKey && m_database.run(query + " WHERE Key = ?", {cellOf(row, "Key")}).at(0) != row)
                    return fail(Code::cannotConvert,
                                "{} uses a key of {} that an earlier file gives another meaning, so its "
                                "state objects cannot be carried over.",
                                source.archive.files[0].name(), table.name);
            }
        }
        return {};
    }

    void listLosses(Encoded& encoded) const
    {
        const auto hasLimits = [](const Pipeline& it) { return it.components[Slot::limits] != noComponent; };
        encoded.lose(std::ranges::count_if(m_archive.pipelines(), &Pipeline::isVariant), "variant",
                     "A .sodb has no bases: {} will be stored in full.");
        encoded.lose(std::ranges::count_if(m_archive.pipelines(), hasLimits), "pipeline",
                     "A .sodb has no shader limits: {} will lose theirs.");
        if (baseImage().empty())
            encoded.losses.emplace_back(
                "The database names no application. Whether Microsoft's tools accept it is untried.");
    }

    const Archive& m_archive;
    std::vector<Source> m_sources;
    Database m_database;
    std::unordered_map<ComponentIndex, Cell> m_keys;
    std::unordered_map<ContentId, Cell> m_existing;
    std::set<const Source*> m_copied;
    PipelineIndex m_unchanged = 0;
};

} // namespace

Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job)
try {
    for (const Pipeline& pipeline : archive.pipelines()) {
        if (pipeline.api != Api::d3d12)
            return fail(Code::cannotConvert,
                        "A .sodb holds only Direct3D 12 pipelines with DXBC or DXIL, and {} is a {} pipeline.",
                        pipeline.name, label(pipeline.api));
    }

    std::vector<Source> sources;
    for (const SourceFile& file : archive.files) {
        if (file.format != format.name)
            continue;
        KILN_TRY(Archive original, readImage(file, job));
        Database database(file.bytes.view());
        database.run("PRAGMA writable_schema = ON");
        std::vector<Row> groups = database.run("SELECT Key, Version, PSOKey, SOKey FROM groups ORDER BY rowid");
        completeSchema(database);
        sources.push_back({std::move(original), std::move(database), std::move(groups)});
    }
    return Writer(archive, std::move(sources)).run(options, job);
} catch (const std::exception& error) {
    return fail(Code::cannotConvert, "The database cannot be written: {}.", error.what());
}

} // namespace psokiln::sodb
