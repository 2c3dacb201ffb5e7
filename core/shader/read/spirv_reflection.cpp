#include "shader/read/reflection.h"
#include "shader/read/spirv_cross.h"
#include "shader/read/vulkan_layout.h"

#include <map>
#include <set>

namespace psokiln {
namespace {

struct ResourceKind {
    spvc_resource_type resource;
    std::uint32_t descriptorType;
    std::uint32_t texelBufferType; // Used instead when an image's dimension is "buffer".
};

constexpr ResourceKind resourceKinds[] = {
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, 0, 0},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, 1, 4},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, 2, 4},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, 3, 5},
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 6, 6},
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, 7, 7},
    {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, 10, 10},
    {SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, accelerationStructure, accelerationStructure},
};

/// DXC names a variable after its semantic: "in.var.POSITION".
std::string semanticInName(std::string_view name)
{
    const bool isDxcs = name.starts_with("in.var.") || name.starts_with("out.var.");
    return std::string(isDxcs ? name.substr(name.rfind('.') + 1) : "");
}

Result<std::set<std::uint32_t>> activeVariables(const CrossCompiler& compiler, Bytes spirv)
{
    std::set<std::uint32_t> ids;
    if (!compiler.source().hasCode) { // Any word of the code that cannot be parsed may be an id.
        bool isInCode = false;
        for (const SpirvModule module(spirv); const SpirvModule::Instruction& each : module.instructions) {
            isInCode = isInCode || each.opcode == SpvOpFunction;
            if (isInCode)
                ids.insert(each.operands.begin(), each.operands.end());
        }
        return ids;
    }
    KILN_TRY(const spvc_resources active, compiler.activeResources());
    const auto add = [&](spvc_resource_type type) {
        for (const spvc_reflected_resource& variable : listOf(active, type))
            ids.insert(variable.id);
    };
    add(SPVC_RESOURCE_TYPE_STAGE_INPUT);
    add(SPVC_RESOURCE_TYPE_STAGE_OUTPUT);
    add(SPVC_RESOURCE_TYPE_PUSH_CONSTANT);
    std::ranges::for_each(resourceKinds, add, &ResourceKind::resource);
    return ids;
}

/// The integer constants by id, with each specialization constant at its default.
std::map<std::uint32_t, std::uint32_t> defaultConstants(Bytes spirv)
{
    std::map<std::uint32_t, std::uint32_t> values;
    for (const SpirvModule module(spirv); const SpirvModule::Instruction& each : module.instructions) {
        if (each.opcode == SpvOpConstant || each.opcode == SpvOpSpecConstant)
            values[each[1]] = each[2];
        if (each.opcode != SpvOpSpecConstantOp || !values.contains(each[3]) || !values.contains(each[4]))
            continue;
        const std::uint32_t left = values[each[3]];
        const std::uint32_t right = values[each[4]];
        switch (each[2]) {
        case SpvOpIAdd: values[each[1]] = left + right; break;
        case SpvOpISub: values[each[1]] = left - right; break;
        case SpvOpIMul: values[each[1]] = left * right; break;
        case SpvOpSDiv:
        case SpvOpUDiv: values[each[1]] = right == 0 ? 0 : left / right; break;
        default: break;
        }
    }
    return values;
}

class Reflector {
public:
    Reflector(Bytes spirv, spvc_compiler compiler, spvc_resources declared, std::set<std::uint32_t> active)
        : m_spirv(spirv), m_compiler(compiler), m_declared(declared), m_active(std::move(active))
    {
    }

    /// `isPerVertex` says that the outermost array runs over vertices, and takes no locations.
    std::vector<Signal> signals(spvc_resource_type kind, bool isPerVertex) const
    {
        std::vector<Signal> all;
        for (const spvc_reflected_resource& variable : listOf(m_declared, kind)) {
            const char* semantic =
                spvc_compiler_get_decoration_string(m_compiler, variable.id, SpvDecorationHlslSemanticGOOGLE);
            const bool isPatch = spvc_compiler_has_decoration(m_compiler, variable.id, SpvDecorationPatch);
            Signal signal{.name = *semantic ? semantic : variable.name,
                          .index = decoration(variable, SpvDecorationIndex),
                          .location = decoration(variable, SpvDecorationLocation),
                          .isUsed = m_active.contains(variable.id),
                          .semantic = *semantic ? semantic : semanticInName(variable.name),
                          .variable = spvc_compiler_get_name(m_compiler, variable.id)};
            flatten(all, signal, variable.type_id, decoration(variable, SpvDecorationComponent),
                    isPerVertex && !isPatch);
        }
        std::ranges::stable_sort(all, {}, &Signal::location);
        // The rows of a matrix and the items of an array count up from the index that it is declared with.
        for (std::map<std::string, std::uint32_t> seen; Signal & signal : all) {
            if (!signal.semantic.empty())
                signal.semantic = fullSemantic(signal.semantic, seen[signal.semantic]++);
        }
        return all;
    }

    std::vector<Resource> resources() const
    {
        std::vector<Resource> all;
        for (const ResourceKind& kind : resourceKinds) {
            for (const spvc_reflected_resource& variable : listOf(m_declared, kind.resource)) {
                const spvc_type type = spvc_compiler_get_type_handle(m_compiler, variable.type_id);
                const bool isTexelBuffer =
                    kind.texelBufferType != kind.descriptorType && spvc_type_get_image_dimension(type) == SpvDimBuffer;
                all.push_back({std::nullopt, decoration(variable, SpvDecorationDescriptorSet),
                               decoration(variable, SpvDecorationBinding), 1,
                               isTexelBuffer ? kind.texelBufferType : kind.descriptorType, variable.name,
                               m_active.contains(variable.id)});
                for (unsigned i = 0; i < spvc_type_get_num_array_dimensions(type); ++i) {
                    all.back().count *= arrayLength(type, i);
                    all.back().isSpecializable |= !spvc_type_array_dimension_is_literal(type, i);
                }
            }
        }
        std::ranges::stable_sort(all, {}, [](const Resource& each) { return std::pair(each.space, each.first); });
        return all;
    }

    std::uint32_t pushConstantSize() const
    {
        std::size_t size = 0;
        for (const spvc_reflected_resource& variable : listOf(m_declared, SPVC_RESOURCE_TYPE_PUSH_CONSTANT))
            spvc_compiler_get_declared_struct_size(
                m_compiler, spvc_compiler_get_type_handle(m_compiler, variable.base_type_id), &size);
        return static_cast<std::uint32_t>(size);
    }

    std::array<std::uint32_t, 2> usedPushConstants() const
    {
        const spvc_buffer_range* members = nullptr;
        std::size_t count = 0;
        for (const spvc_reflected_resource& variable : listOf(m_declared, SPVC_RESOURCE_TYPE_PUSH_CONSTANT)) {
            if (m_active.contains(variable.id))
                spvc_compiler_get_active_buffer_ranges(m_compiler, variable.id, &members, &count);
        }
        if (count == 0)
            return {};
        const auto [first, last] = std::ranges::minmax(std::span(members, count), {}, &spvc_buffer_range::offset);
        return {static_cast<std::uint32_t>(first.offset), static_cast<std::uint32_t>(last.offset + last.range)};
    }

private:
    std::uint32_t decoration(const spvc_reflected_resource& variable, SpvDecoration which) const
    {
        return spvc_compiler_get_decoration(m_compiler, variable.id, which);
    }

    /// 0 if it is left open, or follows from specialization constants by more than arithmetic.
    std::uint32_t arrayLength(spvc_type type, unsigned dimension) const
    {
        const std::uint32_t lengthOrId = spvc_type_get_array_dimension(type, dimension);
        if (spvc_type_array_dimension_is_literal(type, dimension))
            return lengthOrId;
        if (m_constants.empty())
            m_constants = defaultConstants(m_spirv);
        return m_constants[lengthOrId];
    }

    /// One signal for each location that a matrix, an array or a block takes.
    void flatten(std::vector<Signal>& all, Signal& next, spvc_type_id id, std::uint32_t component,
                 bool skipOutermost) const
    {
        constexpr std::size_t mostLocations = 256;
        const spvc_type type = spvc_compiler_get_type_handle(m_compiler, id);
        std::uint64_t copies = spvc_type_get_columns(type);
        for (unsigned i = skipOutermost; i < spvc_type_get_num_array_dimensions(type); ++i)
            copies = std::min<std::uint64_t>(copies * arrayLength(type, i - skipOutermost), mostLocations);

        for (; copies > 0 && all.size() < mostLocations; --copies) {
            const spvc_type_id block = spvc_type_get_base_type_id(type);
            for (unsigned member = 0; member < spvc_type_get_num_member_types(type); ++member) {
                if (spvc_compiler_has_member_decoration(m_compiler, block, member, SpvDecorationLocation))
                    next.location =
                        spvc_compiler_get_member_decoration(m_compiler, block, member, SpvDecorationLocation);
                flatten(all, next, spvc_type_get_member_type(type, member), 0, false);
            }
            if (spvc_type_get_basetype(type) != SPVC_BASETYPE_STRUCT) {
                next.type = numberTypeOf(type);
                next.mask = ((1U << spvc_type_get_vector_size(type)) - 1) << (component & 3);
                all.push_back(next);
                next.location += spvc_type_get_bit_width(type) * spvc_type_get_vector_size(type) > 128 ? 2 : 1;
            }
        }
    }

    Bytes m_spirv;
    mutable std::map<std::uint32_t, std::uint32_t> m_constants; // Few shaders need them.
    spvc_compiler m_compiler;
    spvc_resources m_declared;
    std::set<std::uint32_t> m_active; // The ids that its code uses.
};

} // namespace

std::span<const spvc_reflected_resource> listOf(spvc_resources resources, spvc_resource_type type)
{
    const spvc_reflected_resource* list = nullptr;
    std::size_t count = 0;
    spvc_resources_get_resource_list_for_type(resources, type, &list, &count);
    return {list, count};
}

NumberType numberTypeOf(spvc_type type)
{
    const spvc_basetype base = spvc_type_get_basetype(type);
    if (base < SPVC_BASETYPE_INT8 || base > SPVC_BASETYPE_UINT64)
        return NumberType::real;
    // Each width has its signed type, and then its unsigned one.
    return (base - SPVC_BASETYPE_INT8) % 2 == 0 ? NumberType::signedInteger : NumberType::unsignedInteger;
}

Result<Reflection> reflectSpirv(Bytes spirv, Stage stage, std::string_view entry)
{
    KILN_TRY(const auto compiler, CrossCompiler::open(spirv, stage, entry, SPVC_BACKEND_NONE));
    spvc_resources declared = nullptr;
    if (spvc_compiler_create_shader_resources(compiler.get(), &declared) != SPVC_SUCCESS)
        return compiler.error();
    KILN_TRY(auto active, activeVariables(compiler, spirv));

    const Reflector reflector(spirv, compiler.get(), declared, std::move(active));
    Reflection result{
        .model = fmt::format("SPIR-V {}.{}", spirv[6], spirv[5]),
        .inputs = reflector.signals(SPVC_RESOURCE_TYPE_STAGE_INPUT,
                                    stage == Stage::hs || stage == Stage::ds || stage == Stage::gs),
        .outputs = reflector.signals(SPVC_RESOURCE_TYPE_STAGE_OUTPUT, stage == Stage::hs || stage == Stage::ms),
        .resources = reflector.resources(),
        .pushConstantSize = reflector.pushConstantSize(),
        .usedPushConstants = reflector.usedPushConstants(),
        .newerFeatures = compiler.source().leftOut,
    };
    const auto groupSize = [&](unsigned axis) {
        return spvc_compiler_get_execution_mode_argument_by_index(compiler.get(), SpvExecutionModeLocalSize, axis);
    };
    if (groupSize(0) != 0)
        result.threadGroup = {groupSize(0), groupSize(1), groupSize(2)};
    return result;
}

} // namespace psokiln
