#include "base/parallel.h"
#include "formats/psoa/manifest_crcs.h"
#include "formats/psoa/own_sources.h"
#include "formats/psoa/psoa.h"
#include "formats/zlib_stream.h"

namespace psokiln::psoa {
namespace {

using namespace layout;

class Writer {
public:
    Writer(const Archive& archive, const WriteOptions& options)
        : m_archive(archive),
          m_compress(options.compress.value_or(archive.isCompressed)),
          m_rowOf(archive.components.size(), noComponent)
    {
    }

    Result<Encoded> run(Job& job)
    {
        SideTask nameIndex(
            [this] { return buildNameIndex(mapped<std::string_view>(m_archive.pipelines(), &Pipeline::name)); });
        KILN_CHECK(listComponents(job));
        KILN_CHECK(addRows(job));
        for (ComponentIndex i = 0; i < m_archive.components.size(); ++i) {
            if (m_archive.components[i].isLoose)
                use(i);
        }
        KILN_CHECK(addComponents(job));
        return Encoded{assemble(nameIndex.get())};
    }

private:
    /// Numbers components in order of first use. Damaged provenance is left out; it is no part of any pipeline.
    ComponentIndex use(ComponentIndex component)
    {
        if (component == noComponent)
            return noComponent;
        if (m_rowOf[component] == noComponent && isUsable(m_archive.components[component].status)) {
            m_rowOf[component] = static_cast<ComponentIndex>(m_order.size());
            m_order.push_back(component);
            use(m_archive.components[component].provenance);
            use(m_archive.components[component].bytecode);
        }
        return m_rowOf[component];
    }

    /// Gives `visit` the role and the component of all that a pipeline does not inherit.
    void forEachUse(const Pipeline& pipeline, const auto& visit) const
    {
        const SlotComponents& inherited = pipeline.isVariant() ? m_archive[pipeline.base].components : noComponents;
        for (const Slot slot : pso::allSlots) {
            if (pipeline.components[slot] != inherited[slot])
                visit(static_cast<std::uint8_t>(slot), pipeline.components[slot]);
        }
        if (pipeline.overrides != noComponent)
            visit(PipelineDetails::overridesRole, pipeline.overrides);
        for (const ComponentIndex attached : pipeline.attached)
            visit(PipelineDetails::attachedRole, attached);
    }

    /// All that has to go in order: numbering the components, and placing each block's lists.
    Result<> listComponents(Job& job)
    {
        for (std::size_t number = 0; number < blockCount(m_archive.size()); ++number) {
            const Block block = Block::of(number, m_archive.size());
            KILN_CHECK(job.advance("Listing pipelines", block.first, m_archive.size()));
            m_detailsStarts.push_back(m_detailsStarts.back());
            for (PipelineIndex i = block.first; i < block.end; ++i) {
                std::size_t uses = 0;
                forEachUse(m_archive[i], [&](std::uint8_t, ComponentIndex component) {
                    ++uses;
                    if (component != noComponent && m_rowOf[component] == noComponent)
                        use(component);
                });
                m_detailsStarts.back() += PipelineDetails::sizeFor(m_archive[i].name.size(), uses);
            }
        }
        return {};
    }

    void describe(const Pipeline& pipeline, PipelineDetails& details) const
    {
        details.name = pipeline.name;
        details.uses.clear();
        forEachUse(pipeline, [&](std::uint8_t role, ComponentIndex component) {
            details.uses.push_back({role, component == noComponent ? noComponent : m_rowOf[component]});
        });
    }

    Result<> addRows(Job& job)
    {
        m_details.resize(blockCount(m_archive.size()));
        m_pipelineRows.resize(m_details.size());
        const ManifestCrcs crcs(m_archive);
        return forEachBlock(m_archive.size(), "Sealing pipelines", job, [&](const Block& block) {
            Blob& lists = m_details[block.number];
            lists.reserve(m_detailsStarts[block.number + 1] - m_detailsStarts[block.number]);
            m_pipelineRows[block.number].reserve(block.size() * PipelineRow::size);
            PipelineDetails described;
            for (std::size_t i = block.first; i < block.end; ++i) {
                const Pipeline& pipeline = m_archive[i];
                const std::size_t start = lists.size();
                describe(pipeline, described);
                described.appendTo(lists);
                const Bytes details = Bytes(lists).subspan(start);
                const PipelineRow row{.detailsOffset = m_detailsStarts[block.number] + start,
                                      .detailsSize = static_cast<std::uint32_t>(details.size()),
                                      .detailsCrc = pso::crc32(details),
                                      .base = pipeline.base,
                                      .manifestCrc = crcs.of(pipeline),
                                      .kind = pipeline.kind,
                                      .api = pipeline.api};
                row.appendTo(m_pipelineRows[block.number]);
            }
        });
    }

    struct Packed {
        SharedBytes stored;
        Encoding encoding;
    };

    Packed pack(const Component& component) const
    {
        if (SharedBytes stored = m_compress ? storedForm(component, Encoding::zlib) : SharedBytes();
            m_compress && stored.size() < component.size)
            return {std::move(stored), Encoding::zlib};
        return {component.bytes(), Encoding::plain};
    }

    Result<> addComponents(Job& job)
    {
        static constexpr std::array<std::uint8_t, instructionAlignment> zeros{};
        std::vector<Packed> packed(m_order.size());
        KILN_CHECK(forEachInParallel(m_order.size(), "Packing components", job, [&] {
            return [&](std::size_t i) { packed[i] = pack(m_archive.components[m_order[i]]); };
        }));
        for (std::size_t i = 0; i < m_order.size(); ++i) {
            const Component& component = m_archive.components[m_order[i]];
            auto& [stored, encoding] = packed[i];

            // Compressed instructions cannot be used in place, so they need no alignment.
            const bool alignNext = !m_compress && i + 1 < m_order.size() &&
                                   m_archive.components[m_order[i + 1]].kind == ComponentKind::shader;
            const Bytes padding =
                Bytes(zeros).first(alignNext ? (0 - (m_dataSize + stored.size())) % instructionAlignment : 0);
            ComponentRow{
                .offset = m_dataSize,
                .storedSize = static_cast<std::uint32_t>(stored.size()),
                .contentSize = component.size,
                .id = component.id,
                .contentCrc = component.crc,
                .storedCrc =
                    pso::crc32(padding, encoding == Encoding::plain ? component.crc : pso::crc32(stored.view())),
                .provenance = use(component.provenance),
                .bytecode = use(component.bytecode),
                .kind = component.kind,
                .encoding = encoding,
                .padding = static_cast<std::uint8_t>(padding.size()),
            }
                .appendTo(m_componentTable);
            m_dataSize += stored.size() + padding.size();
            m_data.push_back(std::move(stored));
            if (!padding.empty())
                m_data.emplace_back(nullptr, padding);
        }
        return {};
    }

    std::vector<SharedBytes> assemble(Blob nameIndex)
    {
        const Kept* kept = m_archive.dataOf<Kept>(format.name);
        auto optional = kept ? kept->unknownSections : std::vector<UnknownSection>();
        if (Blob sources = encodeOwnSources(m_archive); !sources.empty())
            optional.push_back({std::string(tags::sources), SharedBytes(std::move(sources))});
        for (const pso::DriverCache& cache : m_archive.driverCaches)
            optional.push_back({std::string(tags::driverCache), SharedBytes(cache.encode())});
        const auto sectionCount = static_cast<std::uint32_t>(Directory::knownSections + optional.size());
        const std::uint64_t frontSize = Header::size + sectionCount * Section::size;

        std::vector<SharedBytes> pieces(2); // The header and the directory go here.
        Blob directory;
        std::uint64_t position = frontSize;
        const auto list = [&](std::string_view tag, std::uint64_t length, std::uint32_t crc) {
            Section{std::string(tag), crc, position, length}.appendTo(directory);
            position += length;
        };
        const auto addTable = [&](std::string_view tag, Blob rows) { // Each row has a CRC of its own.
            list(tag, rows.size(), 0);
            pieces.emplace_back(std::move(rows));
        };
        const auto add = [&](std::string_view tag, const SharedBytes& bytes) {
            list(tag, bytes.size(), pso::crc32(bytes.view()));
            pieces.push_back(bytes);
        };
        const auto addBlocks = [&](std::string_view tag, std::uint64_t length, std::vector<Blob>& blocks) {
            list(tag, length, 0);
            for (Blob& block : blocks)
                pieces.emplace_back(std::move(block));
        };
        addBlocks(tags::pipelines, std::uint64_t{m_archive.size()} * PipelineRow::size, m_pipelineRows);
        addTable(tags::components, std::move(m_componentTable));
        addTable(tags::names, std::move(nameIndex));
        addBlocks(tags::details, m_detailsStarts.back(), m_details);
        add(tags::fill, SharedBytes(Blob((0 - position) % instructionAlignment)));
        list(tags::data, m_dataSize, 0);
        std::ranges::move(m_data, std::back_inserter(pieces));
        for (const UnknownSection& section : optional)
            add(section.tag, section.bytes);

        Blob header;
        Header{version, sectionCount, position + frontSize, m_archive.target, pso::crc32(directory)}.appendTo(header);
        pieces[0] = SharedBytes(std::move(header));
        pieces[1] = SharedBytes(std::move(directory));
        pieces.insert(pieces.end(), {pieces[1], pieces[0]});
        return pieces;
    }

    const Archive& m_archive;
    bool m_compress;
    std::vector<ComponentIndex> m_rowOf;
    std::vector<ComponentIndex> m_order;
    std::vector<Blob> m_pipelineRows; // By block, like the next two.
    std::vector<Blob> m_details;
    std::vector<std::uint64_t> m_detailsStarts{0};
    Blob m_componentTable;
    std::vector<SharedBytes> m_data;
    std::uint64_t m_dataSize = 0;
};

} // namespace

SharedBytes storedForm(const Component& component, Encoding encoding)
{
    if (encoding == Encoding::plain)
        return component.bytes();
    if (component.decoder == pso::inflate)
        return component.stored;
    return SharedBytes(deflateToZlib(component.bytes().view(), Effort::best));
}

Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job)
{
    if (anyInParallel(archive.size(), [&](PipelineIndex each) { return !traits(archive[each].api).hasShaderCode(); }))
        return fail(Code::cannotConvert,
                    "The file only names its shaders and holds no code, so no engine could load a .psoa made from it.");
    return Writer(archive, options).run(job);
}

} // namespace psokiln::psoa
