#pragma once

#include "base/bytes.h"

#include <QStringDecoder>

namespace psokiln {

struct DecodedText {
    QString text;
    bool isExact = true; ///< Otherwise some bytes were not valid, and U+FFFD stands in their place.
};

/// Text is UTF-8, unless its byte order mark names another Unicode encoding.
inline DecodedText decodeText(Bytes bytes)
{
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(QByteArrayView(bytes));
    return {std::move(text), !decoder.hasError()};
}

} // namespace psokiln
