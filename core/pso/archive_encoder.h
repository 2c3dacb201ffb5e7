#pragma once

#include <psokiln/pso/archive_layout.h>
#include <psokiln/pso/error.h>

#include <functional>

/// The one writer of .psoa files, behind both an engine's ArchiveWriter and the tool's bake.
namespace psokiln::pso {

struct OptionalSection {
    std::string tag;
    SharedBytes bytes;
};

/// What a file is made from. Its functions are called from whichever threads forEach() uses.
class ArchiveSource {
public:
    struct ListedPipeline {
        std::string_view name;
        PipelineKind kind;
        Api api;
        const PerSlot<ComponentIndex>* components; ///< Complete, for a variant too.
        std::uint32_t base = layout::noBase;
        ComponentIndex overrides = noComponent;
        std::span<const ComponentIndex> attached;
    };

    struct ListedComponent {
        const Component* content; ///< Null if it is to be left out.
        ComponentIndex provenance = noComponent;
        ComponentIndex bytecode = noComponent;
        bool isLoose = false; ///< It is written even if nothing uses it.
    };

    std::string target;
    std::uint32_t pipelineCount = 0;
    ComponentIndex componentCount = 0;
    /// Gives a component as a zlib stream. Unset, nothing is compressed.
    std::function<SharedBytes(ComponentIndex)> deflate;
    std::vector<OptionalSection> optionalSections;

    virtual ~ArchiveSource() = default;
    virtual ListedPipeline pipeline(std::uint32_t index) const = 0;
    virtual std::uint32_t manifestCrc(std::uint32_t pipeline) const = 0;
    virtual ListedComponent component(ComponentIndex index) const = 0;
    /// Calls `work` for 0 up to `count`, in any order. False if it was cancelled. `step` names the work, for people.
    virtual bool forEach(std::size_t count, std::string_view step, const std::function<void(std::size_t)>& work) const;
};

/// The file in pieces, most of which are the components' own bytes. Empty if it was cancelled.
std::vector<SharedBytes> encodeArchive(const ArchiveSource& source);

/// Refuses a name that is empty, too long, or holds control characters.
Result<> checkName(std::string_view name);

} // namespace psokiln::pso
