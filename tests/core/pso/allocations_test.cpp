#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_view.h>

#include <cstdlib>

using namespace psokiln;
using namespace psokiln::test;

namespace {

thread_local int allocations = 0;

int allocationsOf(const auto& work)
{
    const int before = allocations;
    work();
    return allocations - before;
}

} // namespace

// Not inlined, or g++ takes malloc() and delete for a mismatched pair.
Q_NEVER_INLINE void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept
{
    ++allocations;
    return std::malloc(std::max<std::size_t>(size, 1));
}

Q_NEVER_INLINE void* operator new(std::size_t size)
{
    if (void* memory = operator new(size, std::nothrow))
        return memory;
    throw std::bad_alloc();
}

Q_NEVER_INLINE void operator delete(void* memory) noexcept
{
    std::free(memory);
}

Q_NEVER_INLINE void operator delete(void* memory, std::size_t /*size*/) noexcept
{
    std::free(memory);
}

/// What loading a pipeline costs an engine in memory.
class AllocationsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void deserializingMakesNoneAndDerivingOne()
    {
        const Blob file = contentOf(testData("v1/small.psoa"));
        const auto view = must(pso::ArchiveView::open(file));
        const auto stored = must(view.locate(0));
        const auto load = [&] {
            return must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, view.target()));
        };
        const pso::BorrowingPipeline source = load();
        QCOMPARE(allocationsOf(load), 0);

        const std::array groups{State::defaults(Slot::blend, Api::vulkan),
                                State::defaults(Slot::rasterizer, Api::vulkan),
                                State::defaults(Slot::depthStencil, Api::vulkan)};
        QCOMPARE(allocationsOf([&] { must(source.derive(groups)); }), 1);
    }
};

KILN_TEST(AllocationsTest)
#include "allocations_test.moc"
