#pragma once

#include "model/finding.h"

#include <psokiln/pso/bytecode.h>

namespace psokiln {

enum class NumberType : std::uint8_t { real, unsignedInteger, signedInteger };

/// Only DXBC and DXIL state it.
enum class Precision : std::uint8_t { full, half, minimum };

/// An input or output of a shader.
struct Signal {
    std::string name;           ///< D3D's semantic, or SPIR-V's debug name, which may be empty.
    std::uint32_t index = 0;    ///< The semantic index, or the source for dual-source blending.
    std::uint32_t location = 0; ///< D3D's register.
    std::uint32_t mask = 0;     ///< One bit for each component, with x lowest.
    NumberType type = NumberType::real;
    bool isSystemValue = false;
    bool isUsed = true;
    std::uint32_t stream = 0; ///< Only a geometry shader's outputs have one.
    Precision precision = Precision::full;
    /// Such as "TEXCOORD1", always in capitals and with its index. SPIR-V has it only if HLSL's was kept.
    std::string semantic;
    std::string variable; ///< SPIR-V's debug name, whether or not it has a semantic.

    std::string typeName() const; ///< "float3".
};

/// D3D's four kinds of register, numbered as its descriptor ranges are.
enum class RegisterClass : std::uint8_t { t, u, b, s };

/// A run of registers, or one SPIR-V binding.
struct Resource {
    static constexpr std::uint32_t unbounded = 0xffff'ffff;

    std::optional<RegisterClass> registers; ///< None in SPIR-V.
    std::uint32_t space = 0;                ///< The descriptor set.
    std::uint32_t first = 0;
    std::uint32_t count = 1;          ///< In SPIR-V, 0 for an array whose length is left open.
    std::uint32_t descriptorType = 0; ///< A VkDescriptorType.
    std::string name;
    bool isUsed = true;
    bool isSpecializable = false; ///< The count is that of the defaults of specialization constants.

    std::uint64_t end() const { return std::uint64_t{first} + count; }
    std::string place() const; ///< "t0, space 1", or "set 0, binding 100".
    std::string kindName() const;
};

/// What a geometry shader takes or a tessellator gives, numbered as D3D_PRIMITIVE is. Patches follow from 8.
enum class Primitive : std::uint8_t { unknown, point, line, triangle, lineAdjacency = 6, triangleAdjacency, patch };

struct Reflection {
    pso::BytecodeKind kind = pso::BytecodeKind::spirv;
    std::string model; ///< "ps_5_1", or "SPIR-V 1.3".
    std::vector<Signal> inputs;
    std::vector<Signal> outputs;
    std::vector<Signal> patchConstants; ///< A mesh shader's per-primitive outputs are here too.
    std::vector<Resource> resources;
    std::uint32_t pushConstantSize = 0;
    std::array<std::uint32_t, 2> usedPushConstants{}; ///< Where the bytes that its code reads start and end.
    std::optional<std::array<std::uint32_t, 3>> threadGroup;
    std::uint32_t controlPointsIn = 0; ///< Known only for a DXBC or DXIL hull or domain shader.
    std::uint32_t controlPointsOut = 0;
    std::uint32_t domain = 0;                 ///< A D3D_TESSELLATOR_DOMAIN.
    Primitive primitive = Primitive::unknown; ///< What a geometry shader takes, or a hull shader makes.
    bool runsPerSample = false;
    bool indexesHeaps = false;              ///< It uses ResourceDescriptorHeap or SamplerDescriptorHeap.
    Blob rootSignature;                     ///< The root signature that the shader embeds.
    std::vector<std::string> newerFeatures; ///< The features it uses that SPIRV-Tools does not know.

    /// The pixel shader's output for a colour target.
    const Signal* colorOutput(std::uint32_t target) const;
    bool hasOutput(std::string_view semanticPrefix) const;

    /// Cache keys include this. Raise the version whenever reflecting the same shader gives another result.
    static constexpr int version = 5;
};

/// `entry` picks among a SPIR-V module's entry points for the stage. Empty: the first.
Result<Reflection> reflect(Bytes bytecode, Stage stage, std::string_view entry = {});
Reflection reflectContainer(Bytes container);
Result<Reflection> reflectSpirv(Bytes spirv, Stage stage, std::string_view entry);

/// "texcoord" and 1 give "TEXCOORD1", and so do "TexCoord1" and 0.
std::string fullSemantic(std::string_view semantic, std::uint32_t index = 0);

/// The source file that a shader's debug information names, or else its entry point or resources. Often empty.
std::string debugName(Bytes bytecode);

} // namespace psokiln
