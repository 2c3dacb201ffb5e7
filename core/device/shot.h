#pragma once

#include "device/picture.h"
#include "device/view.h"
#include "recipe/material.h"

#include <QCborMap>

/// What the worker is asked to draw, and what it answers.
namespace psokiln {

struct OwnShaders {
    pso::PerStage<SharedBytes> code;
    pso::PerStage<SharedBytes> named; ///< The same with their names, where the code has lost those. Often empty.
    Material hints;                   ///< From their source, and better than any guess from a name.
    Material material;

    /// Of all but the material.
    ContentId id() const;
};

struct Shot {
    PipelineState state;
    View view; ///< Its scene is a built-in one, for when there are no shaders or they cannot run.
    Conventions conventions;
    std::optional<OwnShaders> shaders;
};

enum class Drawn : std::uint8_t { ownShaders, ownPixelShader, scene };
inline constexpr std::array drawnNames{"own_shaders", "own_pixel_shader", "scene"};

/// Something that a material can set.
struct Parameter {
    MaterialSetting guess; ///< What it gets where the material is silent.
    std::string typeName;
    int components = 0; ///< Of a number or a vector.
    bool isMatrix = false;
    bool isWhole = false;
    bool isColor = false;
    bool isUsed = true;

    bool operator==(const Parameter&) const = default;
};

struct Frame {
    Picture picture;
    std::string device;
    Drawn drawn = Drawn::scene;
    std::vector<std::string> notes;    ///< Why it is not drawn with more of its shaders, and what state is left out.
    std::vector<std::string> errors;   ///< For each mesh or image that could not be used. Its guess took its place.
    std::vector<Parameter> parameters; ///< Those that the shaders use.
    std::vector<std::string> files;    ///< That it read, or tried to.
    std::vector<std::string> validationMessages; ///< Empty unless Vulkan's validation layer is on, and objects.
};

QCborMap toCbor(const Shot& shot);
Shot shotFromCbor(const QCborMap& message);
QCborMap toCbor(const Frame& frame);
Frame frameFromCbor(const QCborMap& message);
QCborValue toCbor(const Material& material);

} // namespace psokiln
