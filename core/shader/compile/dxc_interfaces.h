#pragma once

#include <QUuid>

#include <memory>

/// Declares only the part of DXC's COM interface that is called here. Neither Debian nor MinGW has its header.
namespace psokiln::dxc {

using Status = std::int32_t; ///< An HRESULT: negative on failure.
using Id = QUuid;            ///< Laid out as a GUID is.

inline constexpr std::uint32_t utf8CodePage = 65001;

struct Unknown {
    virtual Status queryInterface(const Id& id, void** object) = 0;
    virtual std::uint32_t addReference() = 0;
    virtual std::uint32_t release() = 0;
};

struct Release {
    void operator()(Unknown* object) const { object->release(); }
};
template <typename Interface> using Owned = std::unique_ptr<Interface, Release>;

struct Buffer {
    const void* data;
    std::size_t size;
    std::uint32_t codePage;
};

struct Blob : Unknown {
    virtual const std::uint8_t* data() = 0;
    virtual std::size_t size() = 0;
};

struct IncludeHandler : Unknown {
    virtual Status loadSource(const wchar_t* name, Blob** source) = 0;
};

struct OperationResult : Unknown {
    static constexpr auto id = "cedb484a-d4e9-445a-b991-ca21ca157dc2";

    virtual Status status(Status* status) = 0;
    virtual Status output(Blob** output) = 0;
    virtual Status errors(Blob** errors) = 0;
};

struct Compiler3 : Unknown {
    static constexpr auto classId = "73e22d93-e6ce-47f3-b5bf-f0664f39c1b0";
    static constexpr auto id = "228b4687-5a6a-4730-900c-9702b2203f54";

    virtual Status compile(const Buffer* source, const wchar_t** arguments, std::uint32_t count,
                           IncludeHandler* includes, const Id& id, OperationResult** result) = 0;
    virtual Status disassemble(const Buffer* dxil, const Id& id, OperationResult** result) = 0;
};

struct VersionInfo2 : Unknown {
    static constexpr auto classId = Compiler3::classId;
    static constexpr auto id = "fb6904c4-42f0-4b62-9c46-983af7da7c83";

    virtual Status version(std::uint32_t* major, std::uint32_t* minor) = 0;
    virtual Status flags(std::uint32_t* flags) = 0;
    virtual Status commit(std::uint32_t* count, char** hash) = 0;
};

struct Utils : Unknown {
    static constexpr auto classId = "6245d6af-66e0-48fd-80b4-4d271796748c";
    static constexpr auto id = "4605c4cb-2019-492a-ada4-65f20bb7d67f";

    // These three only hold their places in the table.
    virtual void createBlobFromBlob() = 0;
    virtual void createBlobFromPinned() = 0;
    virtual void moveToBlob() = 0;
    virtual Status createBlob(const void* data, std::uint32_t size, std::uint32_t codePage, Blob** blob) = 0;
};

/// DxcCreateInstance.
using CreateInstance = Status (*)(const Id& classId, const Id& id, void** object);

} // namespace psokiln::dxc
