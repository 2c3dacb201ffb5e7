#include "base/parallel.h"
#include "base/wording.h"
#include "formats/foz/foz.h"
#include "formats/foz/mapping.h"
#include "formats/foz/pipeline_encoder.h"
#include "formats/foz/record_decoder.h"
#include "model/combine.h"

#include <nlohmann/json.hpp>

namespace psokiln::foz {
namespace {

using Json = nlohmann::json;

Blob jsonRecord(const Name& name, std::string_view collection, const Json& content)
{
    return encodeRecord(
        name, pso::asBytes(fmt::format(R"({{"version":{},"{}":{}}})", currentVersion, collection, textOf(content))));
}

/// Vulkan forbids a pixel shader in a pipeline that can never rasterize.
bool hasIdlePixelShader(const PipelineState& state)
{
    return state.isOn("raster.discard") && state.hasStage(Stage::ps);
}

/// Copies the records that the archive came from, as they are, and encodes only what is new or changed.
class Writer {
public:
    explicit Writer(const Archive& archive) : m_archive(archive), m_kept(Kept::of(archive)), m_keyById(m_kept.keyById)
    {
    }

    Result<Encoded> run(const WriteOptions& options, Job& job)
    {
        KILN_CHECK(claimRecords());
        if (options.prune)
            findNeeded();
        m_storedKeys.resize(m_archive.size());
        m_encoded.pieces.push_back(
            SharedBytes::copyOf(pso::asBytes(std::string(magic) + static_cast<char>(m_kept.version))));
        KILN_CHECK(findChanged(job));
        for (std::size_t i = 0; i < m_kept.records.size(); ++i) {
            KILN_CHECK(job.advance("Copying records", i, m_kept.records.size()));
            KILN_CHECK(carryOver(m_kept.records[i]));
        }
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            if (m_storedKeys[i])
                continue;
            KILN_CHECK(job.advance("Encoding pipelines", i, m_archive.size()));
            KILN_CHECK(encode(i));
        }
        for (ComponentIndex i = 0; i < m_archive.components.size(); ++i) {
            if (const Component& component = m_archive.components[i];
                component.isLoose && isUsable(component.status) && component.kind == ComponentKind::shader)
                keyOf(i);
        }
        listLosses();
        return std::move(m_encoded);
    }

private:
    /// Decides which pipelines keep a key: those that came from a record, and those named by an unused one.
    Result<> claimRecords()
    {
        m_keys.resize(m_archive.size());
        m_owners.resize(m_kept.records.size(), noPipeline);
        const auto nameOf = [](const Pipeline& it) { return Name{tagOf(it.kind), parseKey(it.name).value_or(0)}; };
        const auto records =
            tabulate(m_archive.size(), [&](PipelineIndex i) { return recordOf(m_archive[i], nameOf(m_archive[i])); });
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            const Pipeline& pipeline = m_archive[i];
            if (pipeline.api != Api::vulkan || m_archive.target != pso::bytecodeTarget)
                return fail(Code::cannotConvert, "A .foz holds only Vulkan pipelines with SPIR-V, and {} is not one.",
                            pipeline.name);
            const Name named = nameOf(pipeline);
            if (const Record* record = records[i]) {
                if (PipelineIndex& owner = m_owners[m_kept.indexOf(*record)];
                    record->name().tag == named.tag && owner == noPipeline) {
                    owner = i;
                    m_keys[i] = record->name().key;
                }
            } else if (isKeyText(pipeline.name, named.key) && !isTaken(named)) {
                m_keys[i] = unusedName(named).key;
            }
        }
        return {};
    }

    const Record* recordOf(const Pipeline& pipeline, const Name& likely) const
    {
        if (!pipeline.place)
            return nullptr;
        if (const Record* named = m_kept.find(likely); named && named->place == *pipeline.place)
            return named;
        const auto position = [](const Record& record) { return std::pair(record.place.file, record.place.offset); };
        const auto found = std::ranges::lower_bound(
            m_kept.records, std::pair(pipeline.place->file, pipeline.place->offset), {}, position);
        return found != m_kept.records.end() && found->place == *pipeline.place ? &*found : nullptr;
    }

    /// The records that the pipelines lead to. Others that a pipeline could refer to are then dropped.
    void findNeeded()
    {
        m_isNeeded.emplace(m_kept.records.size());
        std::vector<const Record*> waiting;
        for (std::size_t i = 0; i < m_owners.size(); ++i) {
            if (m_owners[i] != noPipeline)
                waiting.push_back(&m_kept.records[i]);
        }
        while (!waiting.empty()) {
            const Record* user = waiting.back();
            waiting.pop_back();
            for (const Reference& reference : user->needs()) {
                if (const Record* needed = m_kept.find(reference.name()); needed && !isNeeded(*needed)) {
                    (*m_isNeeded)[m_kept.indexOf(*needed)] = true;
                    waiting.push_back(needed);
                }
            }
        }
        // Equal content may have had several keys, of which not all remain.
        std::erase_if(m_keyById, [&](const auto& entry) {
            return std::ranges::none_of(std::array{Tag::module, Tag::pipelineLayout, Tag::renderPass}, [&](Tag tag) {
                const Record* record = m_kept.find({tag, entry.second});
                return record && isNeeded(*record);
            });
        });
    }

    bool isNeeded(const Record& record) const { return !m_isNeeded || (*m_isNeeded)[m_kept.indexOf(record)]; }

    /// `record` is the first of its name, or null.
    bool isDropped(const Record* record) const
    {
        if (!record)
            return false;
        const Tag tag = record->name().tag;
        return record->status == Status::damaged ||
               (tag >= Tag::sampler && tag <= Tag::renderPass && !isNeeded(*record)) ||
               (isPipeline(tag) && m_owners[m_kept.indexOf(*record)] == noPipeline);
    }

    bool needsDroppedPipeline(const Record& record) const
    {
        return std::ranges::any_of(record.needs(), [&](const Reference& each) {
            return isPipeline(each.tag) && isDropped(m_kept.find(each.name()));
        });
    }

    Result<> findChanged(Job& job)
    {
        m_isChanged.resize(m_archive.size());
        return forEachBlock(m_owners.size(), "Looking for changes", job, [&](const Block& block) {
            for (std::size_t i = block.first; i < block.end; ++i) {
                if (const PipelineIndex owner = m_owners[i]; owner != noPipeline)
                    m_isChanged[owner] =
                        keyOfSlots(m_archive, m_archive[owner], everySlot) != m_kept.records[i].fingerprint ||
                        needsDroppedPipeline(m_kept.records[i]);
            }
        });
    }

    Result<> carryOver(const Record& record)
    {
        const Record* first = record.isShadowed ? m_kept.find(record.name()) : &record;
        const bool followsDamaged = record.isShadowed && first->status == Status::damaged;
        if (record.status == Status::damaged || (!followsDamaged && (record.isRepeat || isDropped(first))) ||
            (record.link() && isDropped(m_kept.targetOf(record))))
            return {};
        if (isPipeline(record.name().tag) && !record.isShadowed) {
            const PipelineIndex owner = m_owners[m_kept.indexOf(record)];
            if (m_isChanged[owner])
                return encode(owner);
            m_storedKeys[owner] = record.name().key;
        }
        if (record.hasMendedFrame) {
            m_encoded.append(SharedBytes(record.frame.encode()));
            m_encoded.append(record.stored(m_archive.files));
        } else {
            m_encoded.append(m_archive.files[record.place.file].bytes.slice(record.place.offset, record.place.size));
        }
        return {};
    }

    void addRecord(Blob record) { m_encoded.append(SharedBytes(std::move(record))); }

    bool isTaken(const Name& name) const { return name.key == 0 || m_kept.find(name) || m_added.contains(name); }

    Name unusedName(Name name)
    {
        while (isTaken(name))
            ++name.key;
        m_added.emplace(name, true);
        return name;
    }

    static Key hashOf(const Json& json) { return static_cast<Key>(pso::contentId(pso::asBytes(textOf(json)))); }

    Key addObject(Tag tag, std::string_view collection, const Json& body)
    {
        const Name byContent{tag, hashOf(body)};
        return remembered(m_objects, byContent, [&] {
            const Name name = unusedName(byContent);
            addRecord(jsonRecord(name, collection, {{keyText(name.key), body}}));
            return name.key;
        });
    }

    /// A layout's component has its parts in place of their keys.
    Key addWithParts(Tag tag, Json body)
    {
        forEachPart(tag, body, [this](Tag partTag, Json& part) {
            part = keyText(part.is_null() ? 0 : addWithParts(partTag, part));
        });
        return addObject(tag, collectionOf(tag), body);
    }

    /// Adds a record for a shader, layout or pass if there is none yet.
    Key keyOf(ComponentIndex index)
    {
        if (index == noComponent)
            return 0;
        const Component& component = m_archive.components[index];
        if (component.status == Status::incomplete) // Its id is the key that it has in some other file.
            return static_cast<Key>(component.id);
        const auto [entry, isNew] = m_keyById.try_emplace(component.id);
        if (!isNew)
            return entry->second;
        const SharedBytes bytes = component.bytes();
        if (component.kind == ComponentKind::shader) {
            const Name name = unusedName({Tag::module, moduleKey(bytes.view())});
            addRecord(encodeRecord(name, encodeModulePayload(name.key, bytes.view())));
            return entry->second = name.key;
        }
        Json json = parseJson(pso::asText(bytes.view()));
        if (component.kind == ComponentKind::bindings)
            return entry->second = addWithParts(Tag::pipelineLayout, std::move(json));
        return entry->second = addObject(Tag::renderPass, json.begin().key(), json.begin().value());
    }

    Json bodyOf(const Pipeline& pipeline)
    {
        PipelineState state = m_archive.state(pipeline);
        if (hasIdlePixelShader(state)) {
            for (const Slot slot : {Slot::ps, pso::metadataSlot(Stage::ps)})
                state.group(slot) = State(slot);
        }
        References references{.layout = keyOf(pipeline.components[Slot::bindings]),
                              .renderPass = keyOf(pipeline.components[Slot::pass])};
        for (const Stage stage : pso::allStages)
            references.modules[stage] = keyOf(pipeline.components[pso::instructionsSlot(stage)]);
        for (const ComponentIndex attached : pipeline.attached)
            references.attachedModules.push_back(keyOf(attached));
        references.hasBase = !lostTarget(pipeline, state, derivativeBase);
        if (const auto library = lostTarget(pipeline, state, rayLibraries))
            throw std::runtime_error(fmt::format("it links the library {}, which is left out", keyText(*library)));
        return encodePipeline(state, references);
    }

    /// A pipeline that the link names and the new file will lack. One that the source lacked too is in another file.
    std::optional<Key> lostTarget(const Pipeline& pipeline, const PipelineState& state, const PipelineLink& link) const
    {
        const pso::Extra* keys = state.group(link.slot).findExtra(link.path);
        for (const Json& each : keys ? parseJson(keys->json) : nullptr) {
            const Name name{tagOf(pipeline.kind),
                            parseKey(each.is_string() ? each.get<std::string>() : "").value_or(0)};
            const Record* record = m_kept.find(name);
            if (name.key != 0 &&
                (record ? isDropped(record) : !m_added.contains(name) && pipeline.status != Status::incomplete))
                return name.key;
        }
        return std::nullopt;
    }

    /// False only if all that it lacks is the base that it names.
    bool lacksLibrary(const Pipeline& pipeline) const
    {
        const Record* record = recordOf(pipeline, {});
        return !record || std::ranges::any_of(record->needs(), [&](const Reference& each) {
            const Record* needed = m_kept.find(each.name());
            return !each.isBase && isPipeline(each.tag) &&
                   (!needed || isDropped(needed) || !isUsable(m_archive[m_owners[m_kept.indexOf(*needed)]].status));
        });
    }

    Result<> encode(PipelineIndex index)
    try {
        const Pipeline& pipeline = m_archive[index];
        const bool isLinked =
            m_archive.group(Slot::hints, pipeline.components[Slot::hints]).findExtra(linkedLibraries.path);
        if (isLinked && pipeline.status == Status::incomplete && lacksLibrary(pipeline))
            return fail(Code::cannotConvert,
                        "{} is linked from libraries that are not all here, so it cannot be written whole.",
                        pipeline.name);
        m_unlinked += isLinked;
        Json body = bodyOf(pipeline);
        m_discarding += hasIdlePixelShader(m_archive.state(pipeline));
        if (pipeline.isVariant() &&
            pipeline.components[Slot::limits] != m_archive[pipeline.base].components[Slot::limits])
            return fail(Code::cannotConvert,
                        "In a .foz, the variant {} would come out equal to its base, "
                        "because that format has no shader limits.",
                        pipeline.name);
        if (keyText(m_keys[index]) != pipeline.name)
            body[std::string(namePath)] = pipeline.name;

        const Tag tag = tagOf(pipeline.kind);
        const Name name = m_keys[index] ? Name{tag, m_keys[index]} : unusedName({tag, hashOf(body)});
        if (!m_kept.find(name))
            addLinks(index, name);
        addRecord(jsonRecord(name, collectionOf(tag), {{keyText(name.key), body}}));
        m_storedKeys[index] = name.key;
        return {};
    } catch (const std::exception& error) {
        return fail(Code::cannotConvert, "{} cannot be written to a .foz: {}.", m_archive[index].name, error.what());
    }

    /// For a pipeline that has a key, and variants or no record yet. Listing those of all would take much memory.
    const std::vector<Key>& applicationsOf(const Name& pipeline)
    {
        if (!m_applications.empty())
            return m_applications[pipeline];
        m_applications.try_emplace(pipeline);
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            if (const PipelineIndex base = m_archive[i].base; base != noPipeline)
                m_applications.try_emplace({tagOf(m_archive[base].kind), m_keys[base]});
            if (const Name own{tagOf(m_archive[i].kind), m_keys[i]}; m_added.contains(own))
                m_applications.try_emplace(own);
        }
        for (const Record& record : m_kept.records) {
            const auto link = record.link();
            if (const auto wanted = link ? m_applications.find(link->target) : m_applications.end();
                wanted != m_applications.end())
                wanted->second.push_back(link->application);
        }
        return m_applications[pipeline];
    }

    /// A variant belongs to the applications of its base, so that pruning by application keeps it.
    void addLinks(PipelineIndex index, const Name& target)
    {
        while (m_archive[index].isVariant() && m_keys[index] == 0)
            index = m_archive[index].base;
        for (const Key application : applicationsOf({target.tag, m_keys[index]})) {
            const Json link{{"application", keyText(application)}, {"tag", target.tag}, {"hash", keyText(target.key)}};
            addRecord(jsonRecord(unusedName({Tag::link, linkKey(application, target)}), collectionOf(Tag::link), link));
        }
    }

    void listLosses()
    {
        std::uint64_t variants = 0;
        std::uint64_t limited = 0;
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            if (!isKeyText(m_archive[i].name, *m_storedKeys[i]))
                m_encoded.names.note(m_archive[i], keyText(*m_storedKeys[i]));
            variants += m_archive[i].isVariant();
            limited += m_archive[i].components[Slot::limits] != noComponent;
        }
        m_encoded.lose(m_encoded.names.size(), "pipeline", "A .foz has no names: {} will be listed by key.");
        m_encoded.lose(variants, "variant", "A .foz has no bases: {} will be stored in full, with no tie to a base.");
        m_encoded.lose(limited, "pipeline", "A .foz has no shader limits: those of {} will be left out.");
        m_encoded.lose(m_discarding, "pipeline",
                       "Vulkan allows no pixel shader with raster.discard, so {} will be written without.");
        m_encoded.lose(m_unlinked, "linked pipeline",
                       "The libraries' state will be written into {}, in place of the links.");
    }

    const Archive& m_archive;
    const Kept& m_kept;
    std::optional<std::vector<bool>> m_isNeeded; // By record, when pruning.
    std::unordered_map<ContentId, Key> m_keyById;
    std::vector<Key> m_keys;                      // By pipeline. 0 where a new one is needed.
    std::vector<std::optional<Key>> m_storedKeys; // By pipeline, once it is written.
    std::vector<PipelineIndex> m_owners;          // By record.
    std::vector<std::uint8_t> m_isChanged;        // By pipeline.
    ByName<std::vector<Key>> m_applications;
    ByName<bool> m_added;
    ByName<Key> m_objects; // By hash of their JSON.
    std::uint64_t m_unlinked = 0;
    std::uint64_t m_discarding = 0;
    Encoded m_encoded;
};

} // namespace

Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job)
{
    return Writer(archive).run(options, job);
}

} // namespace psokiln::foz
