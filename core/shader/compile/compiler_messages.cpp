#include "shader/compile/compiler_messages.h"

#include <QCborArray>

namespace psokiln {
namespace {

using namespace Qt::StringLiterals;

QCborArray arrayOfTexts(std::span<const std::string> texts)
{
    QCborArray array;
    std::ranges::transform(texts, std::back_inserter(array), QString::fromStdString);
    return array;
}

std::string textIn(const QCborValue& value)
{
    return value.toString().toStdString();
}

std::vector<std::string> textsIn(const QCborValue& array)
{
    std::vector<std::string> texts;
    for (const auto& each : array.toArray())
        texts.push_back(textIn(each));
    return texts;
}

SharedBytes bytesIn(const QCborValue& value)
{
    return SharedBytes::copyOf(bytesOf(value.toByteArray()));
}

} // namespace

std::string CompilerReply::text() const
{
    const std::string_view all = pso::asText(output.view());
    return std::string(all.substr(0, all.find('\0')));
}

QCborMap toCbor(const CompilerRequest& request)
{
    const SourceShader& shader = request.shader;
    QCborArray folders;
    for (const Path& folder : shader.includeFolders)
        folders.append(pathText(absolutePath(folder)));
    QCborMap texts;
    for (const auto& [path, text] : request.texts)
        texts[pathText(path)] = toByteArray(text.view());
    return {{"task"_L1, static_cast<int>(request.task)},
            {"file"_L1, pathText(absolutePath(shader.file))},
            {"stage"_L1, static_cast<int>(shader.stage)},
            {"entry"_L1, QString::fromStdString(shader.entry)},
            {"defines"_L1, arrayOfTexts(shader.defines)},
            {"folders"_L1, folders},
            {"environment"_L1, QString::fromStdString(shader.targetEnvironment)},
            {"keepsNames"_L1, shader.keepsNames},
            {"arguments"_L1, arrayOfTexts(request.arguments)},
            {"bytecode"_L1, toByteArray(request.bytecode.view())},
            {"texts"_L1, texts}};
}

CompilerRequest compilerRequestFromCbor(const QCborMap& message)
{
    CompilerRequest request{.task = static_cast<CompilerRequest::Task>(message["task"_L1].toInteger()),
                            .shader = {.file = pathOf(message["file"_L1].toString()),
                                       .stage = static_cast<Stage>(message["stage"_L1].toInteger()),
                                       .entry = textIn(message["entry"_L1]),
                                       .defines = textsIn(message["defines"_L1]),
                                       .targetEnvironment = textIn(message["environment"_L1]),
                                       .keepsNames = message["keepsNames"_L1].toBool()},
                            .arguments = textsIn(message["arguments"_L1]),
                            .bytecode = bytesIn(message["bytecode"_L1])};
    std::ranges::transform(textsIn(message["folders"_L1]), std::back_inserter(request.shader.includeFolders), toPath);
    for (const auto [path, text] : message["texts"_L1].toMap())
        request.texts.emplace(pathOf(path.toString()), bytesIn(text));
    return request;
}

QCborMap toCbor(const CompilerReply& reply)
{
    QCborArray lookups;
    for (const auto& [path, text] : reply.lookups)
        lookups.append(QCborArray{pathText(path), text ? static_cast<qint64>(*text) : QCborValue()});
    return {{"output"_L1, toByteArray(reply.output.view())},
            {"complaint"_L1, QString::fromStdString(reply.complaint)},
            {"lookups"_L1, lookups}};
}

CompilerReply compilerReplyFromCbor(const QCborMap& message)
{
    CompilerReply reply{bytesIn(message["output"_L1]), textIn(message["complaint"_L1])};
    for (const auto& each : message["lookups"_L1].toArray()) {
        const QCborArray lookup = each.toArray();
        reply.lookups.push_back({pathOf(lookup[0].toString())});
        if (lookup[1].isInteger())
            reply.lookups.back().text = static_cast<ContentId>(lookup[1].toInteger());
    }
    return reply;
}

} // namespace psokiln
