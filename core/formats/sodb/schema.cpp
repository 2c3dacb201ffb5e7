#include "formats/sodb/schema.h"

#include "base/wording.h"
#include "pso/text.h"

namespace psokiln::sodb {
namespace {

// A table is its name and its columns; a name that starts with + has no Key. A column is a required integer, unless:
//   ?Name  may be null      Name$  text      Name.  real      Name>table  a key      Name>  a blob
// Name*8 stands for Name0 to Name7, and @ for the columns of fixed-function state.
constexpr std::string_view stateColumns =
    "?DepthStencilDesc>depth_stencil_descs ?RenderTargetFormats>render_target_formats ?BlendDesc>blend_descs "
    "?RasterizerDesc>rasterizer_descs "
    "?ViewInstancingDesc>view_instancing_descs ?StreamOutDesc>stream_out_descs ?SampleDesc_Count ?SampleDesc_Quality "
    "?SampleMask ?IBStripCutValue ?PrimitiveTopology ?DSVFormat ?NodeMask ?Flags";

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::string_view descriptions[] = {
    "root_signatures value>",
    "input_element_descs SemanticName$ SemanticIndex Format InputSlot AlignedByteOffset InputSlotClass "
    "InstanceDataStepRate",
    "state_objects ?Type ?NodeMask ?Flags ?AddToStateObjectParent>state_objects",
    "shader_bytecode ?Type$ ?Bytecode>",
    "exports Name$ ?ExportToRename$ Flags",
    "depth_stencil_op_descs StencilFailOp StencilDepthFailOp StencilPassOp StencilFunc StencilReadMask "
    "StencilWriteMask",
    "depth_stencil_descs DepthEnable DepthWriteMask DepthFunc StencilEnable FrontFace>depth_stencil_op_descs "
    "BackFace>depth_stencil_op_descs DepthBoundsTestEnable",
    "render_target_formats RTFormat*8 NumRenderTargets",
    "render_target_blend_descs BlendEnable LogicOpEnable SrcBlend DestBlend BlendOp SrcBlendAlpha DestBlendAlpha "
    "BlendOpAlpha LogicOp RenderTargetWriteMask",
    "blend_descs AlphaToCoverageEnable IndependentBlendEnable ?RenderTarget*8>render_target_blend_descs",
    "rasterizer_descs FillMode CullMode FrontCounterClockwise DepthBias. DepthBiasClamp. SlopeScaledDepthBias. "
    "DepthClipEnable LineRasterizationMode ForcedSampleCount ConservativeRaster",
    "view_instancing_descs ViewInstanceCount RenderFlags ?ViewportArrayIndex0 ?RenderTargetArrayIndex0 "
    "?ViewportArrayIndex1 ?RenderTargetArrayIndex1 ?ViewportArrayIndex2 ?RenderTargetArrayIndex2 ?ViewportArrayIndex3 "
    "?RenderTargetArrayIndex3",
    "so_declarations Stream SemanticName$ SemanticIndex StartComponent ComponentCount OutputSlot",
    "stream_out_descs BufferStride*4 NumStrides RasterizedStream",
    "rt_hit_groups HitGroupExport$ Type ?AnyHitShaderImport$ ?ClosestHitShaderImport$ ?IntersectionShaderImport$",
    "rt_shader_config MaxPayloadSizeInBytes MaxAttributeSizeInBytes",
    "rt_pipeline_config MaxTraceRecursionDepth Flags",
    "dxil_subobject_to_exports_associations SubobjectToAssociate$",
    "subobject_to_exports_associations SubobjectType SubobjectKey>",
    "generic_programs ?ProgramName$ ?InputLayout> @",
    "pipeline_states ?RootSignature>root_signatures ?InputLayout> ?ByteCode_VS>shader_bytecode "
    "?ByteCode_PS>shader_bytecode ?ByteCode_HS>shader_bytecode ?ByteCode_DS>shader_bytecode "
    "?ByteCode_GS>shader_bytecode ?ByteCode_AS>shader_bytecode ?ByteCode_MS>shader_bytecode "
    "?ByteCode_CS>shader_bytecode @",
    "work_graphs ProgramName$ Flags",
    "node_ids Name$ ArrayIndex",
    "node_output_overrides OutputIndex ?NewName>node_ids ?AllowSparseNodes ?MaxRecords "
    "?MaxRecordsSharedWithOutputIndex",
    "shader_nodes ShaderOrProgram$ NodeType OverridesType ?LocalRootArgumentsTableIndex ?ProgramEntry "
    "?NewName>node_ids ?ShareInputOf>node_ids ?DispatchGridX ?DispatchGridY ?DispatchGridZ ?MaxDispatchGridX "
    "?MaxDispatchGridY ?MaxDispatchGridZ ?MaxInputRecordsPerGraphEntryRecord_RecordCount "
    "?MaxInputRecordsPerGraphEntryRecord_bCountSharedAcrossNodeArray",
    "+input_layout_to_input_element_associations InputLayoutKey> InputElementKey>input_element_descs",
    "+stream_output_desc_to_stream_output_decl_associations StreamOutDescKey>stream_out_descs "
    "StreamOutDeclKey>so_declarations",
    "+so_to_global_rs_associations StateObjectKey>state_objects RootSignatureKey>root_signatures",
    "+so_to_local_rs_associations StateObjectKey>state_objects RootSignatureKey>root_signatures",
    "+so_to_dxil_lib_associations StateObjectKey>state_objects DxilLibKey>shader_bytecode ?ExportKey>exports",
    "+so_to_existing_so_associations StateObjectKey>state_objects ExistingStateObjectKey>state_objects "
    "?ExportKey>exports",
    "+so_to_hit_group_associations StateObjectKey>state_objects HitGroupKey>rt_hit_groups",
    "+so_to_rt_shader_config_associations StateObjectKey>state_objects ShaderConfigKey>rt_shader_config",
    "+so_to_rt_pipeline_config_associations StateObjectKey>state_objects PipelineConfigKey>rt_pipeline_config",
    "+so_to_dxil_subobject_to_exports_associations StateObjectKey>state_objects "
    "DxilSubobjectToExportsAssociationKey>dxil_subobject_to_exports_associations",
    "+so_to_subobject_to_exports_associations StateObjectKey>state_objects "
    "SubobjectToExportsAssociationKey>subobject_to_exports_associations",
    "+so_to_generic_program_associations StateObjectKey>state_objects GenericProgramKey>generic_programs",
    "+so_to_work_graph_associations StateObjectKey>state_objects WorkGraphKey>work_graphs",
    "+work_graph_to_entrypoint_node_id_associations WorkGraphKey>work_graphs NodeIDKey>node_ids",
    "+workgraph_node_to_node_output_overrides_associations WorkGraphNodeKey>shader_nodes "
    "NodeOutputOverridesKey>node_output_overrides",
    "+work_graph_to_work_graph_node_associations WorkGraphKey>work_graphs WorkGraphNodeKey>shader_nodes",
    "+string_associations ?OwningTableKey> Value$",
    "groups Version ?PSOKey>pipeline_states ?SOKey>state_objects",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

void addColumns(Table& table, std::string_view word)
{
    const bool isRequired = !word.starts_with('?');
    word.remove_prefix(!isRequired);
    const std::string name(word.substr(0, word.find_first_of("$.>*")));
    const std::size_t arrow = word.find('>');
    const Column column{name,
                        arrow != std::string_view::npos ? "BLOB"
                        : word.ends_with('$')           ? "TEXT"
                        : word.ends_with('.')           ? "REAL"
                                                        : "INTEGER",
                        isRequired, std::string(arrow == std::string_view::npos ? "" : word.substr(arrow + 1))};
    const int copies = word.substr(name.size()).starts_with('*') ? word[name.size() + 1] - '0' : 0;
    for (int i = 0; i < std::max(copies, 1); ++i)
        table.columns.emplace_back(column).name += copies ? std::to_string(i) : "";
}

void create(Database& database, const Table& table)
{
    std::vector<std::string> parts;
    std::vector<std::string_view> names;
    std::vector<std::string_view> required;
    if (table.hasKey)
        parts.emplace_back("Key BLOB NOT NULL PRIMARY KEY");
    for (const Column& column : table.columns) {
        parts.push_back(
            fmt::format("{} {}{}{}", column.name, column.type, column.isRequired ? " NOT NULL" : "",
                        column.refersTo.empty() ? "" : fmt::format(" REFERENCES {}(Key)", column.refersTo)));
        names.emplace_back(column.name);
        if (column.isRequired)
            required.emplace_back(column.name);
    }
    if (!table.hasKey)
        parts.push_back(fmt::format("UNIQUE({})", fmt::join(names, ", ")));
    database.run(fmt::format("CREATE TABLE {} ({})", table.name, fmt::join(parts, ", ")));
    // Nulls are distinct in a UNIQUE constraint, so the rows with one need an index of their own.
    if (const auto optional = std::ranges::find(table.columns, false, &Column::isRequired);
        !table.hasKey && optional != table.columns.end())
        database.run(fmt::format("CREATE UNIQUE INDEX {0}_partial_index ON {0}({1}) WHERE {2} IS NULL", table.name,
                                 fmt::join(required, ", "), optional->name));
}

/// A query for the keys that keep the table's rows alive. Empty for a table whose rows always stay.
std::string liveKeys(const Table& table)
{
    if (table.name == "groups" || table.name == "string_associations")
        return {};
    if (!table.hasKey && !table.columns[0].refersTo.empty())
        return "SELECT Key FROM " + table.columns[0].refersTo;
    std::vector<std::string> sources;
    for (const Table& other : allTables()) {
        for (const Column& column : std::span(other.columns).subspan(other.hasKey ? 0 : 1)) {
            const bool refers = table.hasKey ? column.refersTo == table.name || column.name == "SubobjectKey"
                                             : column.name == "InputLayout";
            if (refers)
                sources.push_back(fmt::format("SELECT {0} FROM {1} WHERE {0} NOT NULL", column.name, other.name));
        }
    }
    return joined(sources, " UNION ALL ");
}

} // namespace

std::span<const Table> allTables()
{
    static const auto tables = [] {
        std::vector<Table> all;
        for (const std::string_view description : descriptions) {
            const std::string expanded = pso::replaced(description, "@", stateColumns);
            const auto words = pso::split(expanded, ' ');
            Table& table = all.emplace_back(Table{pso::replaced(words[0], "+", ""), !words[0].starts_with('+'), {}});
            for (const std::string_view word : std::span(words).subspan(1))
                addColumns(table, word);
        }
        return all;
    }();
    return tables;
}

void completeSchema(Database& database)
{
    const auto lacks = [&](const std::string& table) {
        return database.run("SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE", {table}).empty();
    };
    for (const Table& table : allTables()) {
        if (lacks(table.name))
            create(database, table);
    }
    if (lacks("app_id"))
        database.run("CREATE TABLE app_id (id INTEGER NOT NULL PRIMARY KEY, exe TEXT NOT NULL, app_name TEXT NOT NULL, "
                     "engine_name TEXT, app_version INTEGER NOT NULL, engine_version INTEGER NOT NULL)");
}

std::map<std::string_view, std::uint64_t> collectGarbage(Database& database)
{
    std::map<std::string_view, std::uint64_t> lost;
    for (int deleted = 1; deleted > 0;) {
        deleted = 0;
        for (const Table& table : allTables()) {
            if (const std::string live = liveKeys(table); !live.empty()) {
                database.run(fmt::format("DELETE FROM {} WHERE {} NOT IN ({})", table.name,
                                         table.hasKey ? "Key" : table.columns[0].name, live));
                deleted += database.changes();
                lost[table.name] += table.hasKey ? database.changes() : 0;
            }
        }
    }
    return lost;
}

} // namespace psokiln::sodb
