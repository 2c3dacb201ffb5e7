#include "pso/archive_encoder.h"

#include "pso/text.h"

#include <fmt/format.h>

namespace psokiln::pso {
namespace {

using namespace layout;

class ArchiveEncoder {
public:
    explicit ArchiveEncoder(const ArchiveSource& source) : m_source(source), m_rowOf(source.componentCount, noComponent)
    {
    }

    std::vector<SharedBytes> run()
    {
        const auto list = [this](std::size_t part) { part == 0 ? listComponents() : indexNames(); };
        if (!m_source.forEach(2, "Listing pipelines", list) ||
            !m_source.forEach(m_blocks.size(), "Sealing pipelines", [this](std::size_t i) { seal(m_blocks[i]); }))
            return {};
        m_packed.resize(m_order.size());
        if (!m_source.forEach(m_order.size(), "Packing components", [this](std::size_t row) { pack(row); }))
            return {};
        addComponents();
        return assemble();
    }

private:
    static constexpr std::uint32_t blockSize = 1024;

    /// Some neighbouring pipelines, which one thread encodes.
    struct Block {
        std::uint32_t first;
        std::uint32_t end;
        std::uint64_t detailsStart;
        std::uint64_t detailsEnd = 0;
        Blob rows;
        Blob details;
    };

    struct Packed {
        SharedBytes stored;
        Encoding encoding = Encoding::plain;
    };

    void indexNames()
    {
        std::vector<std::string_view> names(m_source.pipelineCount);
        for (std::uint32_t i = 0; i < names.size(); ++i)
            names[i] = m_source.pipeline(i).name;
        m_nameIndex = buildNameIndex(names);
    }

    ComponentIndex rowOf(ComponentIndex component) const
    {
        return component == noComponent ? noComponent : m_rowOf[component];
    }

    /// Numbers components in order of first use.
    void use(ComponentIndex component)
    {
        if (component == noComponent || m_rowOf[component] != noComponent)
            return;
        if (const auto listed = m_source.component(component); listed.content) {
            m_rowOf[component] = static_cast<ComponentIndex>(m_order.size());
            m_order.push_back(component);
            use(listed.provenance);
            use(listed.bytecode);
        }
    }

    /// Gives `visit` the role and the component of all that a pipeline does not inherit.
    void forEachUse(const ArchiveSource::ListedPipeline& pipeline, const auto& visit) const
    {
        const auto* inherited = pipeline.base == noBase ? nullptr : m_source.pipeline(pipeline.base).components;
        for (const Slot slot : allSlots) {
            if (const ComponentIndex own = (*pipeline.components)[slot];
                own != (inherited ? (*inherited)[slot] : noComponent))
                visit(static_cast<std::uint8_t>(slot), own);
        }
        if (pipeline.overrides != noComponent)
            visit(PipelineDetails::overridesRole, pipeline.overrides);
        for (const ComponentIndex attached : pipeline.attached)
            visit(PipelineDetails::attachedRole, attached);
    }

    /// All that has to go in order: numbering the components, and placing each block's lists.
    void listComponents()
    {
        for (std::uint32_t i = 0; i < m_source.pipelineCount; ++i) {
            if (i % blockSize == 0)
                m_blocks.push_back({i, i + std::min(blockSize, m_source.pipelineCount - i), m_detailsSize});
            const auto pipeline = m_source.pipeline(i);
            std::size_t uses = 0;
            forEachUse(pipeline, [&](std::uint8_t, ComponentIndex component) {
                ++uses;
                if (rowOf(component) == noComponent)
                    use(component);
            });
            m_detailsSize += PipelineDetails::sizeFor(pipeline.name.size(), uses);
            m_blocks.back().detailsEnd = m_detailsSize;
        }
        for (ComponentIndex i = 0; i < m_source.componentCount; ++i) {
            if (m_source.component(i).isLoose)
                use(i);
        }
    }

    void seal(Block& block) const
    {
        block.details.reserve(block.detailsEnd - block.detailsStart);
        block.rows.reserve((block.end - block.first) * PipelineRow::size);
        PipelineDetails described;
        for (std::uint32_t i = block.first; i < block.end; ++i) {
            const auto pipeline = m_source.pipeline(i);
            described.name = pipeline.name;
            described.uses.clear();
            forEachUse(pipeline, [&](std::uint8_t role, ComponentIndex component) {
                described.uses.push_back({role, rowOf(component)});
            });
            const std::size_t start = block.details.size();
            described.appendTo(block.details);
            const Bytes details = Bytes(block.details).subspan(start);
            const PipelineRow row{.detailsOffset = block.detailsStart + start,
                                  .detailsSize = static_cast<std::uint32_t>(details.size()),
                                  .detailsCrc = crc32(details),
                                  .base = pipeline.base,
                                  .manifestCrc = m_source.manifestCrc(i),
                                  .kind = pipeline.kind,
                                  .api = pipeline.api};
            row.appendTo(block.rows);
        }
    }

    void pack(std::size_t row)
    {
        const Component& component = *m_source.component(m_order[row]).content;
        if (m_source.deflate)
            m_packed[row] = {m_source.deflate(m_order[row]), Encoding::zlib};
        if (!m_source.deflate || m_packed[row].stored.size() >= component.size)
            m_packed[row] = {component.bytes()};
    }

    void addComponents()
    {
        static constexpr std::array<std::uint8_t, instructionAlignment> zeros{};
        for (std::size_t i = 0; i < m_order.size(); ++i) {
            const auto listed = m_source.component(m_order[i]);
            const Component& component = *listed.content;
            auto& [stored, encoding] = m_packed[i];
            // Compressed instructions cannot be used in place, so they need no alignment.
            const bool alignNext = !m_source.deflate && i + 1 < m_order.size() &&
                                   m_source.component(m_order[i + 1]).content->kind == ComponentKind::shader;
            const Bytes padding =
                Bytes(zeros).first(alignNext ? (0 - (m_dataSize + stored.size())) % instructionAlignment : 0);
            const ComponentRow row{
                .offset = m_dataSize,
                .storedSize = static_cast<std::uint32_t>(stored.size()),
                .contentSize = component.size,
                .id = component.id,
                .contentCrc = component.crc,
                .storedCrc = crc32(padding, encoding == Encoding::plain ? component.crc : crc32(stored.view())),
                .provenance = rowOf(listed.provenance),
                .bytecode = rowOf(listed.bytecode),
                .kind = component.kind,
                .encoding = encoding,
                .padding = static_cast<std::uint8_t>(padding.size()),
            };
            row.appendTo(m_componentTable);
            m_dataSize += stored.size() + padding.size();
            m_data.push_back(std::move(stored));
            if (!padding.empty())
                m_data.emplace_back(nullptr, padding);
        }
    }

    std::vector<SharedBytes> assemble()
    {
        const auto sectionCount =
            static_cast<std::uint32_t>(Directory::knownSections + m_source.optionalSections.size());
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
            list(tag, bytes.size(), crc32(bytes.view()));
            pieces.push_back(bytes);
        };
        const auto addBlocks = [&](std::string_view tag, std::uint64_t length, Blob Block::* part) {
            list(tag, length, 0);
            for (Block& block : m_blocks)
                pieces.emplace_back(std::move(block.*part));
        };

        addBlocks(tags::pipelines, std::uint64_t{m_source.pipelineCount} * PipelineRow::size, &Block::rows);
        addTable(tags::components, std::move(m_componentTable));
        addTable(tags::names, std::move(m_nameIndex));
        addBlocks(tags::details, m_detailsSize, &Block::details);
        add(tags::fill, SharedBytes(Blob((0 - position) % instructionAlignment)));
        list(tags::data, m_dataSize, 0);
        std::ranges::move(m_data, std::back_inserter(pieces));
        for (const OptionalSection& section : m_source.optionalSections)
            add(section.tag, section.bytes);

        Blob header;
        Header{version, sectionCount, position + frontSize, m_source.target, crc32(directory)}.appendTo(header);
        pieces[0] = SharedBytes(std::move(header));
        pieces[1] = SharedBytes(std::move(directory));
        pieces.insert(pieces.end(), {pieces[1], pieces[0]});
        return pieces;
    }

    const ArchiveSource& m_source;
    std::vector<ComponentIndex> m_rowOf;
    std::vector<ComponentIndex> m_order;
    std::vector<Packed> m_packed; // By row.
    std::vector<Block> m_blocks;
    std::uint64_t m_detailsSize = 0;
    Blob m_nameIndex;
    Blob m_componentTable;
    std::vector<SharedBytes> m_data;
    std::uint64_t m_dataSize = 0;
};

} // namespace

bool ArchiveSource::forEach(std::size_t count, std::string_view /*step*/,
                            const std::function<void(std::size_t)>& work) const
{
    for (std::size_t i = 0; i < count; ++i)
        work(i);
    return true;
}

std::vector<SharedBytes> encodeArchive(const ArchiveSource& source)
{
    return ArchiveEncoder(source).run();
}

Result<> checkName(std::string_view name)
{
    if (trimmed(name).empty())
        return fail(ErrorCode::invalidArgument, "A name cannot be empty.");
    if (name.size() > maxNameLength)
        return fail(ErrorCode::invalidArgument, fmt::format("A name may have at most {} bytes.", maxNameLength));
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
        return fail(ErrorCode::invalidArgument, "A name cannot hold line breaks, tabs or other control characters.");
    return {};
}

} // namespace psokiln::pso
