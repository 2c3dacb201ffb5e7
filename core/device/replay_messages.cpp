#include "device/replay_messages.h"

#include "base/worker.h"
#include "model/state_cbor.h"

#include <QCborArray>

namespace psokiln {

using namespace Qt::StringLiterals;

std::string settingsForStages(bool hasAmplification, bool hasMesh)
{
    return hasAmplification ? "taskShader meshShader" : hasMesh ? "meshShader" : "";
}

QCborMap toCbor(const ReplayStart& start)
{
    return start.cacheSettings ? QCborMap{{"settings"_L1, QString::fromStdString(*start.cacheSettings)}} : QCborMap();
}

ReplayStart replayStartFromCbor(const QCborMap& message)
{
    const QCborValue settings = message["settings"_L1];
    return {settings.isString() ? std::optional(settings.toString().toStdString()) : std::nullopt};
}

QCborMap toCbor(const CreationRequest& request)
{
    return {{"pipeline"_L1, toCbor(request.pipeline)}, {"startsFamily"_L1, request.startsFamily}};
}

CreationRequest creationRequestFromCbor(const QCborMap& message)
{
    return {descriptionFromCbor(message["pipeline"_L1]), message["startsFamily"_L1].toBool()};
}

QCborMap toCbor(const Creation& creation)
{
    QCborArray messages;
    for (const std::string& message : creation.validationMessages)
        messages.append(QString::fromStdString(message));
    return {{"refusal"_L1, QString::fromStdString(creation.error)},
            {"microseconds"_L1, static_cast<qint64>(creation.microseconds)},
            {"compiles"_L1, static_cast<qint64>(creation.compiles)},
            {"messages"_L1, messages}};
}

Creation creationFromCbor(const QCborMap& message)
{
    Creation creation{message["refusal"_L1].toString().toStdString(),
                      static_cast<std::uint64_t>(message["microseconds"_L1].toInteger()),
                      static_cast<std::uint64_t>(message["compiles"_L1].toInteger())};
    for (const auto& each : message["messages"_L1].toArray())
        creation.validationMessages.push_back(each.toString().toStdString());
    return creation;
}

QCborMap toCbor(const pso::DriverCache& cache)
{
    return {{"cache"_L1, toByteArray(cache.encode())}};
}

Result<pso::DriverCache> driverCacheFromCbor(const QCborMap& message)
{
    return orFail(pso::DriverCache::decode(SharedBytes::copyOf(bytesOf(message["cache"_L1].toByteArray()))),
                  Code::internalError);
}

} // namespace psokiln
