#pragma once

#include "base/job.h"
#include "base/memo.h"
#include "model/archive.h"
#include "shader/read/reflection.h"

namespace psokiln {

struct ReflectedShader : Reflection {
    ContentId id{}; ///< Equal for shaders with the same interface.
};

/// Reads each shader once, whichever archives and threads ask about it.
class ReflectionCache {
public:
    /// Null if the pipeline has no readable bytecode for the stage.
    const ReflectedShader* of(const Archive& archive, const Pipeline& pipeline, Stage stage);

    /// Between runs, the user's cache folder keeps what was learnt of the shaders of the archive's file.
    void load(const Archive& archive);
    void save(const Archive& archive);

private:
    /// Empty if the shader cannot be reflected.
    Blob encodedReflection(ContentId key, const Component& bytecode, Stage stage, std::string_view entry);

    Memo<std::optional<ReflectedShader>> m_reflections;

    std::mutex m_mutex;
    std::unordered_map<ContentId, Blob> m_loaded;
    std::unordered_map<ContentId, Blob> m_used;
    std::size_t m_unsaved = 0;
};

} // namespace psokiln
