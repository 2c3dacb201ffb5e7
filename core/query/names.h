#pragma once

#include "query/column.h"
#include "query/distinctions.h"

namespace psokiln {

/// The one name that people see for each pipeline and component of an archive. Any thread may ask.
///
/// A pipeline that its file knows only by a hash is named after its material or shader, and after what sets it apart
/// from the others of that.
class Names {
public:
    /// Stands between a pipeline's material or shader and the rest of its name.
    static constexpr std::string_view separator = " · ";

    /// Where names are hashes, this looks at every pipeline.
    explicit Names(std::shared_ptr<const Archive> archive);

    /// "Pixel shader 470b6005 · Additive, Cull: None". No two pipelines have the same.
    std::string operator[](PipelineIndex pipeline) const;
    /// The end of that, for under its base or under its material or shader: "wet" for "rock/wet".
    std::string besideKin(PipelineIndex pipeline) const;
    /// Quick: its material or shader if it is named after that, and otherwise its stored name.
    std::string_view startOf(PipelineIndex pipeline) const;
    /// The keywords that most pipelines of its material or shader have, and that their names therefore leave out.
    std::span<const std::string> usualKeywords(PipelineIndex pipeline) const;
    /// The pipelines that are named by hash, under their materials or shaders.
    const Partition& groups() const { return m_groups; }
    const ComponentNames& components() const { return m_components; }

private:
    struct Group {
        std::unique_ptr<Distinctions> distinctions;
        std::vector<std::string> names; ///< For its first members.
    };
    const Group& groupOf(PipelineIndex pipeline) const;

    std::shared_ptr<const Archive> m_archive;
    ComponentNames m_components{*m_archive};
    Partition m_groups;
    std::vector<std::uint32_t> m_groupOf;
    mutable Memo<Group> m_named;
};

/// For reports, which work out a cell only for the form that is asked for.
class LazyNames {
public:
    explicit LazyNames(std::shared_ptr<const Archive> archive) : m_archive(std::move(archive)) {}

    const Names& get() const;
    /// The stored name, which commands take, and after it the one that the window shows, if that is another.
    std::string operator()(const std::string& stored) const;

private:
    std::shared_ptr<const Archive> m_archive;
    std::shared_ptr<Memo<std::unique_ptr<Names>>> m_names = std::make_shared<Memo<std::unique_ptr<Names>>>();
};

} // namespace psokiln
