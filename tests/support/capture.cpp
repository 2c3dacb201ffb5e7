#include "support/capture.h"

#include "formats/foz/foz.h"
#include "formats/foz/payload.h"
#include "support/fixtures.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln::test {
namespace {

constexpr std::string_view wholePipeline = R"({
    "flags": 0, "layout": "0000000000000003", "renderPass": "0000000000000004", "subpass": 0,
    "stages": [{"name": "onScreen", "module": "0000000000000001", "stage": 1},
               {"name": "flatColor", "module": "0000000000000002", "stage": 16}],
    "dynamicState": {"dynamicState": [0, 1]},
    "inputAssemblyState": {"topology": 3, "primitiveRestartEnable": 0},
    "viewportState": {"viewportCount": 1, "scissorCount": 1},
    "multisampleState": {"rasterizationSamples": 1, "alphaToCoverageEnable": 0},
    "rasterizationState": {"depthClampEnable": 0, "rasterizerDiscardEnable": 0, "polygonMode": 0, "cullMode": 2},
    "depthStencilState": {"depthTestEnable": 1, "depthWriteEnable": 0, "depthCompareOp": 1, "stencilTestEnable": 0,
                          "front": {"passOp": 0, "writeMask": 255}},
    "colorBlendState": {"logicOpEnable": 0, "attachments": [{"blendEnable": 0, "colorWriteMask": 15}]}})";

Blob blobOf(std::string_view text)
{
    return {text.begin(), text.end()};
}

} // namespace

Capture::Capture()
{
    addModule(1, contentOf(testData("v1/sprite.vs.spv")));
    addModule(2, contentOf(testData("v1/flat.ps.spv")));
    add(foz::Tag::pipelineLayout, 3, R"({"flags": 0, "pushConstantRanges": [], "setLayouts": []})");
    add(foz::Tag::renderPass, 4, R"({"attachments": [{"format": 37}, {"format": 129}], "subpasses": [
        {"colorAttachments": [{"attachment": 0, "layout": 2}], "depthStencilAttachment": {"attachment": 1, "layout": 3}},
        {"colorAttachments": [{"attachment": 0, "layout": 2}], "depthStencilAttachment": {"attachment": 1, "layout": 4}}]})");
}

Capture& Capture::add(foz::Tag tag, foz::Key key, std::string_view json)
{
    m_records.emplace_back(foz::Name{tag, key}, blobOf(fmt::format(R"({{"version": 6, "{}": {{"{:016x}": {}}}}})",
                                                                   foz::collectionOf(tag), key, json)));
    return *this;
}

Capture& Capture::addModule(foz::Key key, Bytes code)
{
    m_records.emplace_back(foz::Name{foz::Tag::module, key}, foz::encodeModulePayload(key, code));
    return *this;
}

Capture& Capture::addGraphics(foz::Key key, std::string_view patch)
{
    auto body = nlohmann::ordered_json::parse(wholePipeline);
    body.merge_patch(nlohmann::ordered_json::parse(patch));
    return add(foz::Tag::graphics, key, body.dump());
}

Capture& Capture::addCreatable(foz::Key key, std::string_view patch)
{
    if (!std::ranges::count(m_records, foz::Name{foz::Tag::setLayout, 0x20}, &std::pair<foz::Name, Blob>::first)) {
        add(foz::Tag::setLayout, 0x20,
            R"({"bindings": [{"binding": 0, "descriptorType": 6, "descriptorCount": 1, "stageFlags": 1}]})");
        add(foz::Tag::pipelineLayout, 0x21, R"({"setLayouts": ["0000000000000020"]})");
        add(foz::Tag::renderPass, 0x22,
            R"({"attachments": [{"format": 37, "samples": 1}, {"format": 129, "samples": 1}], "subpasses": [
            {"colorAttachments": [{"attachment": 0, "layout": 2}], "depthStencilAttachment": {"attachment": 1, "layout": 3}}]})");
    }
    auto body = nlohmann::ordered_json::parse(patch);
    body.update({{"layout", "0000000000000021"}, {"renderPass", "0000000000000022"}});
    return addGraphics(key, body.dump());
}

Capture& Capture::addApplication(foz::Key key, std::string_view info, std::initializer_list<foz::Key> graphics)
{
    m_records.emplace_back(foz::Name{foz::Tag::application, key},
                           blobOf(fmt::format(R"({{"version": 6, "applicationInfo": {}}})", info)));
    for (const foz::Key pipeline : graphics)
        m_records.emplace_back(
            foz::Name{foz::Tag::link, foz::linkKey(key, {foz::Tag::graphics, pipeline})},
            blobOf(fmt::format(R"({{"version": 6, "link": {{"application": "{:016x}", "tag": 6, "hash": "{:016x}"}}}})",
                               key, pipeline)));
    return *this;
}

Blob Capture::bytes() const
{
    Blob file = blobOf(std::string(foz::magic) + static_cast<char>(foz::currentVersion));
    for (const auto& [name, payload] : m_records)
        pso::ByteWriter(file).bytes(foz::encodeRecord(name, payload));
    return file;
}

Archive Capture::read() const
{
    return must(readBytes(bytes()));
}

std::string recordIn(Blob file, std::string_view pipeline)
{
    const Archive archive = must(readBytes(std::move(file)));
    const std::string& key = archive[archive.findByNameOrAlias(std::string(pipeline))].name;
    const foz::Record* record = foz::Kept::of(archive).find({foz::Tag::graphics, foz::parseKey(key).value()});
    foz::PayloadReader payloads;
    return std::string(pso::asText(payloads.inflate(record->stored(archive.files).view(), record->frame.decodedSize)));
}

} // namespace psokiln::test
