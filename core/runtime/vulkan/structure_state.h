#pragma once

#include "runtime/vulkan/structure_json.h"

#include <psokiln/pso/pipeline_state.h>

/// Between Vulkan's structures and a pipeline's state. A member goes into its field, or else into an extra under its
/// path. All of it throws Refusal.
namespace psokiln::vulkan {

/// The group that keeps an extra.
pso::Slot slotOfPath(std::string_view path);
/// What the paths of a stage's members start with.
std::string pathOfStage(pso::Stage stage);
/// The path of a link in the chain of the structure at `path`.
std::string pathOfLink(std::string_view path, const Structure& link);

/// `path` and `index` are those of a stage, and else left out.
void writeToState(pso::PipelineState& state, const Situation& situation, const Structure& structure, const void* object,
                  std::string path = {}, int index = 0);

/// Gives null for a field whose member is to stay as it is. An absent value gives the field's default.
using ValueSource = std::function<const pso::Value*(const pso::Field&)>;
/// Sets only the members that have fields and lie in the structure itself.
void readFields(const ValueSource& valueOf, const Structure& structure, void* object, int index = 0);

/// Gives structures that point into `memory`. A pipeline's hints are left out.
class StateReader {
public:
    /// A link is left out unless `isEnabled` holds for what it needs.
    StateReader(const pso::PipelineState& state, const Situation& situation, JsonReader& memory,
                std::function<bool(std::string_view)> isEnabled);

    template <typename T> T read(std::string path = {}, int index = 0)
    {
        T object{};
        m_path = std::move(path);
        read(structureOf<T>(), &object, index);
        return object;
    }

private:
    void read(const Structure& structure, void* object, int index);
    void read(const Member& member, void* owner, int index);
    void readIndexed(const Member& member, void* owner);
    void readLinks(const Structure& structure, void* object);
    /// The first extra at the present path, or with `isExact` off, at or under it.
    const pso::Extra* extraHere(bool isExact) const;

    const pso::PipelineState& m_state;
    const Situation& m_situation;
    JsonReader& m_memory;
    std::function<bool(std::string_view)> m_isEnabled;
    std::vector<const pso::Extra*> m_extras;
    std::string m_path;
};

} // namespace psokiln::vulkan
