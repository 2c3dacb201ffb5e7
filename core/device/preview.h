#pragma once

#include "base/worker.h"
#include "device/shot.h"
#include "recipe/project.h"

/// Pictures of pipelines: drawn with their own shaders where those can run, and otherwise as built-in scenes with their
/// blend, rasterizer and depth-stencil state.
namespace psokiln {

inline constexpr std::size_t mostPreviewTiles = 64;

struct Subject {
    std::string name;
    PipelineState state;
    PipelineState base; ///< Its own state, if it has no base.
    Material material;
    /// Gives its code and names, or says why it has none that can run. It may compile, so it is put off.
    std::function<Result<OwnShaders>()> shaders;
    std::string baseName; ///< For a caption. It may be empty.
};

/// Fails on a pipeline that draws nothing, or whose state is not known.
Result<Subject> subjectOf(const Project& project, PipelineIndex index);

/// Those of the pipelines that can be drawn, up to mostPreviewTiles. Fails if there are none.
Result<std::vector<Subject>> subjectsOf(const Project& project, std::span<const PipelineIndex> pipelines);

/// Draws the subjects of `project` with the shaders of `newer`, where that has their bases and the same vertex inputs.
void takeNewerShaders(std::span<Subject> subjects, const Project& project, const Project& newer);

/// True for one subject that differs from its base. It is drawn as base, variant and their difference.
bool isComparison(std::span<const Subject> subjects);

struct Preview {
    std::vector<std::string> captions;
    std::vector<Picture> pictures;
    std::vector<Drawn> drawn;    ///< One for each subject.
    Scene scene = Scene::shapes; ///< For those that are drawn as one.
    bool isComparison = false;
    bool wasResting = false; ///< Shaders went untried, because others had just reset the GPU.
    std::string device;
    std::vector<Parameter> parameters; ///< The first subject's parameters.

    /// As in Frame, for all the pictures.
    std::vector<std::string> notes;
    std::vector<std::string> errors;
    std::vector<std::string> files;
    std::vector<Swatch> swatches;
    std::vector<std::string> validationMessages;

    /// "Drawn with its own shaders."
    std::string describe() const;
};

/// Names those of the pipelines that subjectsOf() left out.
void noteUndrawn(Preview& preview, const Archive& archive, std::span<const PipelineIndex> pipelines,
                 std::span<const Subject> subjects);

/// Draws previews in one worker. Use an object from one thread only.
class PreviewDevice {
public:
    explicit PreviewDevice(const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment(),
                           std::chrono::seconds timeForShaders = std::chrono::seconds(15));

    /// Several subjects make a contact sheet.
    Result<Preview> draw(std::span<const Subject> subjects, const View& view, const Job* job = nullptr);

    /// One picture, even of a variant.
    Result<Preview> drawAlone(const Subject& subject, const View& view, const Job* job);
    /// True if the last of those reset the GPU.
    bool wasReset() const { return m_wasReset; }
    const Worker& worker() const { return m_worker; }

private:
    Result<Preview> drawInto(Preview preview, std::span<const Subject> subjects, const View& view, const Job* job);
    /// Apart from the picture, so that a slow or fatal file is not blamed on the shaders. Takes a fatal one out.
    Result<> decodeFiles(Material& material, Preview& preview, const Job* job);
    Result<Frame> drawFrame(Shot shot, const Job* job);

    QProcessEnvironment m_environment;
    Worker m_worker;
    bool m_wasReset = false; // During this draw().
    bool m_wasResting = false;
    std::chrono::seconds m_timeForShaders;
    /// Shaders, materials and files that have hung or crashed the worker, with what happened. They are not tried again.
    std::map<ContentId, std::string> m_fatal;
    std::vector<Parameter> m_lastParameters;
    ContentId m_lastShaders{}; // The shaders that those parameters belong to.
};

} // namespace psokiln
