#include "formats/sodb/mapping.h"

#include "pso/text.h"

#include <QCryptographicHash>

#include <nlohmann/json.hpp>

namespace psokiln::sodb {
namespace {

/// Pairs of a column and a field. In both, '#' stands for an index.
using Columns = std::initializer_list<std::pair<const char*, const char*>>;

const Columns common{{"NodeMask", "node_mask"}, {"Flags", "flags"}};
const Columns drawing{{"SampleDesc_Count", "samples.count"}, {"SampleDesc_Quality", "samples.quality"},
                      {"SampleMask", "samples.mask"},        {"IBStripCutValue", "strip_cut"},
                      {"PrimitiveTopology", "topology"},     {"DSVFormat", "targets.depth"}};
const Columns blend{{"AlphaToCoverageEnable", "blend.alpha_to_coverage"},
                    {"IndependentBlendEnable", "blend.independent"}};
const Columns blendTarget{{"BlendEnable", "blend.rt#.enable"},
                          {"LogicOpEnable", "blend.rt#.logic_enable"},
                          {"SrcBlend", "blend.rt#.src"},
                          {"DestBlend", "blend.rt#.dst"},
                          {"BlendOp", "blend.rt#.op"},
                          {"SrcBlendAlpha", "blend.rt#.src_alpha"},
                          {"DestBlendAlpha", "blend.rt#.dst_alpha"},
                          {"BlendOpAlpha", "blend.rt#.op_alpha"},
                          {"LogicOp", "blend.rt#.logic_op"},
                          {"RenderTargetWriteMask", "blend.rt#.write_mask"}};
const Columns rasterizer{{"FillMode", "raster.fill"},
                         {"CullMode", "raster.cull"},
                         {"FrontCounterClockwise", "raster.front_ccw"},
                         {"DepthBias", "raster.depth_bias"},
                         {"DepthBiasClamp", "raster.bias_clamp"},
                         {"SlopeScaledDepthBias", "raster.slope_bias"},
                         {"DepthClipEnable", "raster.depth_clip"},
                         {"ForcedSampleCount", "raster.forced_samples"},
                         {"ConservativeRaster", "raster.conservative"}};
const Columns depthStencil{{"DepthEnable", "depth.test"},
                           {"DepthWriteMask", "depth.write"},
                           {"DepthFunc", "depth.func"},
                           {"StencilEnable", "stencil.enable"},
                           {"DepthBoundsTestEnable", "depth.bounds_test"}};
const Columns stencilFace{{"StencilFailOp", "stencil.#.fail"},        {"StencilDepthFailOp", "stencil.#.depth_fail"},
                          {"StencilPassOp", "stencil.#.pass"},        {"StencilFunc", "stencil.#.func"},
                          {"StencilReadMask", "stencil.#.read_mask"}, {"StencilWriteMask", "stencil.#.write_mask"}};
const Columns targetCount{{"NumRenderTargets", "targets.count"}};
const Columns targetFormat{{"RTFormat#", "targets.rt#"}};
const Columns element{{"SemanticName", "vertex.attr#.semantic"},
                      {"SemanticIndex", "vertex.attr#.index"},
                      {"Format", "vertex.attr#.format"},
                      {"InputSlot", "vertex.attr#.slot"},
                      {"AlignedByteOffset", "vertex.attr#.offset"},
                      {"InputSlotClass", "vertex.attr#.per_instance"},
                      {"InstanceDataStepRate", "vertex.attr#.step_rate"}};
const Columns views{{"ViewInstanceCount", "views.count"}, {"RenderFlags", "views.masking"}};
const Columns view{{"ViewportArrayIndex#", "views.view#.viewport"}, {"RenderTargetArrayIndex#", "views.view#.layer"}};
const Columns streamOutput{{"RasterizedStream", "stream_out.rasterized"}};
const Columns streamStride{{"BufferStride#", "stream_out.stride#"}};
constexpr std::array faceColumns{"FrontFace", "BackFace"};
constexpr std::array declarationNumbers{"SemanticIndex", "Stream", "StartComponent", "ComponentCount", "OutputSlot"};

/// A list of rows that belongs to a key.
struct List {
    const char* associations;
    const char* ownerColumn;
    const char* itemColumn;
    const char* itemTable;
};
constexpr List elements{"input_layout_to_input_element_associations", "InputLayoutKey", "InputElementKey",
                        "input_element_descs"};
constexpr List declarations{"stream_output_desc_to_stream_output_decl_associations", "StreamOutDescKey",
                            "StreamOutDeclKey", "so_declarations"};

std::string indexed(std::string_view pattern, int index)
{
    return pso::replaced(pattern, "#", std::to_string(index));
}

/// A negative number is taken as the same 32 bits, as a writer that binds an int stores them.
std::uint32_t numberIn(const Row& row, std::string_view column)
{
    const auto* number = std::get_if<std::int64_t>(&cellOf(row, column));
    if (!number || *number < INT32_MIN || *number > UINT32_MAX)
        throw std::runtime_error(fmt::format("{} does not hold a whole number of 32 bits", column));
    return static_cast<std::uint32_t>(*number);
}

void read(const Row& row, Columns columns, PipelineState& state, int index = 0)
{
    for (const auto& [pattern, path] : columns) {
        const std::string column = indexed(pattern, index);
        const Field& field = pso::field(path, index);
        const Cell& cell = cellOf(row, column);
        if (isNull(cell))
            continue;
        if (field.type == FieldType::text)
            state.set(field, Value::ofText(std::string(pso::asText(bytesOf(cell)))));
        else if (field.type == FieldType::real)
            state.set(field, Value::ofReal(static_cast<float>(std::holds_alternative<double>(cell)
                                                                  ? std::get<double>(cell)
                                                                  : static_cast<std::int32_t>(numberIn(row, column)))));
        else if (const std::uint32_t number = numberIn(row, column); field.choices == &pso::choices::boolean)
            state.set(field, Value::of(number != 0));
        else
            state.set(field, Value::of(field.choices ? field.choices->fromApi(Api::d3d12, number) : number));
    }
}

Row& write(Row& row, Columns columns, const PipelineState& state, int index = 0)
{
    for (const auto& [pattern, path] : columns) {
        const Field& field = pso::field(path, index);
        const Value value = state.get(field).stored ? state.get(field) : Value::of(field.defaultBits);
        Cell& cell = row[indexed(pattern, index)];
        if (field.type == FieldType::text)
            cell = value.text;
        else if (field.type == FieldType::real)
            cell = double{value.real()};
        else
            cell = std::int64_t{field.choices ? field.choices->toApi(Api::d3d12, value.bits).value() : value.bits};
    }
    return row;
}

Row rowOf(Columns columns, const PipelineState& state, int index = 0)
{
    Row row;
    return write(row, columns, state, index);
}

Blob keyOf(const std::vector<Row>& rows)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const Row& row : rows) {
        for (const auto& [column, cell] : row) {
            const auto* whole = std::get_if<std::int64_t>(&cell);
            const auto* real = std::get_if<double>(&cell);
            hash.addData(
                fmt::format("{} {} {} {} ", column, whole ? *whole : 0, real ? *real : 0, bytesOf(cell).size()));
            hash.addData(QByteArrayView(bytesOf(cell)));
        }
    }
    const QByteArray digest = hash.result();
    return {digest.begin(), digest.end()};
}

/// In the order that they were stored, since the schema has no column for it.
std::vector<Row> readList(Database& database, const List& list, const Cell& owner)
{
    std::vector<Row> items = database.run(fmt::format("SELECT {} AS item FROM {} WHERE {} = ? ORDER BY rowid",
                                                      list.itemColumn, list.associations, list.ownerColumn),
                                          {owner});
    for (Row& item : items)
        item = lookUp(database, list.itemTable, cellOf(item, "item"));
    return items;
}

/// Each item's key ends in its position, so that a reader gets one order whether it goes by key or by row.
void storeList(Database& database, const List& list, const Blob& owner, std::vector<Row> items)
{
    for (std::size_t i = 0; i < items.size(); ++i) {
        Blob key = owner;
        key.insert(key.end(), {static_cast<std::uint8_t>(i >> 8), static_cast<std::uint8_t>(i)});
        items[i]["Key"] = key;
        database.insert(list.itemTable, items[i]);
        database.insert(list.associations, {{list.ownerColumn, owner}, {list.itemColumn, key}});
    }
}

void decodeDerivable(Database& database, const Row& pipeline, PipelineState& state)
{
    const Row blending = lookUp(database, "blend_descs", cellOf(pipeline, "BlendDesc"));
    read(blending, blend, state);
    for (int i = 0; i < pso::maxTargets; ++i)
        read(lookUp(database, "render_target_blend_descs", cellOf(blending, indexed("RenderTarget#", i))), blendTarget,
             state, i);

    const Row raster = lookUp(database, "rasterizer_descs", cellOf(pipeline, "RasterizerDesc"));
    read(raster, rasterizer, state);
    const std::uint32_t lines = raster.empty() ? 0 : numberIn(raster, "LineRasterizationMode");
    for (const auto& [path, isOn] : {std::pair{"raster.antialiased_lines", lines == 1},
                                     {"raster.multisample", lines >= 2},
                                     {"raster.narrow_lines", lines == 3}})
        state.set(pso::field(path), Value::of(isOn));

    const Row depth = lookUp(database, "depth_stencil_descs", cellOf(pipeline, "DepthStencilDesc"));
    state.set(pso::field("depth.test"), Value::of(state.isOn("targets.depth")));
    read(depth, depthStencil, state);
    for (int face = 0; face < 2; ++face)
        read(lookUp(database, "depth_stencil_op_descs", cellOf(depth, faceColumns[face])), stencilFace, state, face);
    state.deriveImpliedSwitches();
}

void decodeOutputs(Database& database, const Row& pipeline, PipelineState& state)
{
    const Row instancing = lookUp(database, "view_instancing_descs", cellOf(pipeline, "ViewInstancingDesc"));
    read(instancing, views, state);
    for (int i = 0; i < 4; ++i)
        read(instancing, view, state, i);

    const Row stream = lookUp(database, "stream_out_descs", cellOf(pipeline, "StreamOutDesc"));
    if (stream.empty())
        return;
    read(stream, streamOutput, state);
    for (int i = 0; i < 4 && std::cmp_less(i, numberIn(stream, "NumStrides")); ++i)
        read(stream, streamStride, state, i);
    auto entries = nlohmann::json::array();
    for (const Row& declaration : readList(database, declarations, cellOf(stream, "Key"))) {
        nlohmann::json& entry = entries.emplace_back(
            nlohmann::json{{"SemanticName", pso::asText(bytesOf(cellOf(declaration, "SemanticName")))}});
        for (const char* column : declarationNumbers)
            entry[column] = numberIn(declaration, column);
    }
    if (!entries.empty())
        state.set(pso::field("stream_out.entries"), Value::ofText(entries.dump()));
}

void encodeOutputs(Database& database, const PipelineState& state, Row& pipeline)
{
    if (state.get("views.count").stored) {
        Row instancing = rowOf(views, state);
        for (int i = 0; i < 4 && state.get("views.view#.viewport", i).stored; ++i)
            write(instancing, view, state, i);
        pipeline["ViewInstancingDesc"] = store(database, "view_instancing_descs", instancing);
    }
    if (!state.get("stream_out.rasterized").stored && !state.get("stream_out.entries").stored)
        return;
    Row stream = rowOf(streamOutput, state);
    std::int64_t strides = 0;
    for (int i = 0; i < 4; ++i) {
        write(stream, streamStride, state, i);
        strides = state.get("stream_out.stride#", i).stored ? i + 1 : strides;
    }
    stream["NumStrides"] = strides;
    std::vector<Row> rows;
    for (const nlohmann::json& entry :
         nlohmann::json::parse(state.get("stream_out.entries").stored ? state.get("stream_out.entries").text : "[]")) {
        Row& row = rows.emplace_back(Row{{"SemanticName", entry.at("SemanticName").get<std::string>()}});
        for (const char* column : declarationNumbers)
            row[column] = entry.value(column, std::int64_t{0});
    }
    const Blob key = keyOf({stream, {{"declarations", keyOf(rows)}}});
    pipeline["StreamOutDesc"] = stream["Key"] = key;
    database.insert("stream_out_descs", stream);
    storeList(database, declarations, key, std::move(rows));
}

} // namespace

Row lookUp(Database& database, std::string_view table, const Cell& key)
{
    if (isNull(key))
        return {};
    std::vector<Row> rows = database.run(fmt::format("SELECT * FROM {} WHERE Key = ?", table), {key});
    if (rows.empty())
        throw Dangling{std::string(table), key};
    return std::move(rows.front());
}

std::string shaderColumn(Stage stage)
{
    return "ByteCode_" + pso::upperCase(name(stage));
}

Blob store(Database& database, std::string_view table, Row row)
{
    Blob key = keyOf({row});
    row["Key"] = key;
    database.insert(table, row);
    return key;
}

PipelineState decodeState(Database& database, const Row& pipeline, PipelineKind kind)
{
    PipelineState state = PipelineState::defaults(kind, Api::d3d12, 0);
    read(pipeline, common, state);
    if (kind != PipelineKind::graphics)
        return state;
    read(pipeline, drawing, state);

    const Row formats = lookUp(database, "render_target_formats", cellOf(pipeline, "RenderTargetFormats"));
    read(formats, targetCount, state);
    for (int i = 0; i < pso::maxTargets && !formats.empty(); ++i) {
        if (std::cmp_less(i, state.get("targets.count").bits) || numberIn(formats, indexed("RTFormat#", i)) != 0)
            read(formats, targetFormat, state, i);
    }
    const std::vector<Row> attributes = readList(database, elements, cellOf(pipeline, "InputLayout"));
    if (attributes.size() > pso::maxVertexInputs)
        throw std::runtime_error("its input layout has more than 32 elements");
    state.set(pso::field("vertex.count"), Value::of(static_cast<std::uint32_t>(attributes.size())));
    for (int i = 0; i < std::ssize(attributes); ++i)
        read(attributes[i], element, state, i);

    decodeDerivable(database, pipeline, state);
    decodeOutputs(database, pipeline, state);
    return state;
}

Row encodeState(Database& database, const PipelineState& state)
{
    Row pipeline = rowOf(common, state);
    if (state.kind != PipelineKind::graphics)
        return pipeline;
    write(pipeline, drawing, state);

    Row formats = rowOf(targetCount, state);
    Row blending = rowOf(blend, state);
    for (int i = 0; i < pso::maxTargets; ++i) {
        write(formats, targetFormat, state, i);
        blending[indexed("RenderTarget#", i)] =
            store(database, "render_target_blend_descs", rowOf(blendTarget, state, i));
    }
    Row depth = rowOf(depthStencil, state);
    for (int face = 0; face < 2; ++face)
        depth[faceColumns[face]] = store(database, "depth_stencil_op_descs", rowOf(stencilFace, state, face));
    Row raster = rowOf(rasterizer, state);
    raster["LineRasterizationMode"] =
        std::int64_t{state.isOn("raster.multisample") ? 2 + state.isOn("raster.narrow_lines")
                                                      : state.isOn("raster.antialiased_lines")};
    pipeline["RenderTargetFormats"] = store(database, "render_target_formats", formats);
    pipeline["BlendDesc"] = store(database, "blend_descs", blending);
    pipeline["DepthStencilDesc"] = store(database, "depth_stencil_descs", depth);
    pipeline["RasterizerDesc"] = store(database, "rasterizer_descs", raster);

    std::vector<Row> attributes(std::min<std::size_t>(state.get("vertex.count").bits, pso::maxVertexInputs));
    for (int i = 0; i < std::ssize(attributes); ++i)
        write(attributes[i], element, state, i);
    if (!attributes.empty()) {
        pipeline["InputLayout"] = keyOf(attributes);
        storeList(database, elements, keyOf(attributes), attributes);
    }
    encodeOutputs(database, state, pipeline);
    return pipeline;
}

} // namespace psokiln::sodb
