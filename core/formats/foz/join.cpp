#include "formats/foz/foz.h"

namespace psokiln::foz {

Encoded join(std::span<const SourceFile> files)
{
    Encoded joined{.isCopy = true};
    const SharedBytes& last = files.back().bytes;
    joined.append(last.slice(0, std::min(headerSize, last.size())));

    std::vector<Name> names;
    HashIndex inEarlierFiles;
    for (const SourceFile& file : files) {
        const std::size_t firstOwn = names.size();
        std::uint64_t runStart = std::min(headerSize, file.bytes.size());
        const auto endRun = [&](std::uint64_t end) {
            if (end > runStart)
                joined.append(file.bytes.slice(runStart, end - runStart));
        };
        forEachPlace(file.bytes.view(), [&](std::uint64_t offset, std::uint64_t size) {
            const Name name = Frame::read(file.bytes.view(), offset).name.value_or(Name());
            const auto isIt = [&](std::uint32_t i) { return names[i] == name; };
            if (inEarlierFiles.find(Name::Hash()(name), isIt) == HashIndex::none) {
                names.push_back(name);
                return;
            }
            endRun(offset);
            runStart = offset + size;
        });
        endRun(file.bytes.size());
        inEarlierFiles.reserve(names.size());
        for (std::size_t i = firstOwn; i < names.size(); ++i)
            inEarlierFiles.add(Name::Hash()(names[i]), static_cast<std::uint32_t>(i));
    }
    return joined;
}

} // namespace psokiln::foz
