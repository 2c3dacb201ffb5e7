#include "model/pipeline_sink.h"

namespace psokiln {

Result<> feedSink(const Archive& archive, const PipelineSink& sink, Job& job)
{
    const auto feed = [&, pipelines = std::vector<Pipeline>()](const Block& block) mutable {
        pipelines.assign(ChunkedVector<Pipeline>::Iterator(&archive.pipelines(), block.first),
                         ChunkedVector<Pipeline>::Iterator(&archive.pipelines(), block.end));
        sink(archive, block, pipelines);
    };
    return forEachBlock(archive.size(), "Reading pipelines", job, feed);
}

Result<Archive> moveToSink(Archive archive, const PipelineSink& sink, Job& job)
{
    KILN_CHECK(feedSink(archive, sink, job));
    archive.assign({});
    return archive;
}

PipelineSink PipelineCollector::sink()
{
    return [this](const Archive&, const Block& block, std::vector<Pipeline>& pipelines) {
        const std::scoped_lock lock(m_mutex);
        m_blocks.resize(std::max(m_blocks.size(), block.number + 1));
        m_blocks[block.number].swap(pipelines);
    };
}

void PipelineCollector::moveInto(Archive& archive)
{
    static_assert(blockSize == ChunkedVector<Pipeline>::chunkSize);
    archive.assign(ChunkedVector<Pipeline>(std::move(m_blocks)));
}

} // namespace psokiln
