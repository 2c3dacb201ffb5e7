#include "shader/compile/dxc_library.h"

#include "base/lists.h"
#include "shader/compile/dxc_choice.h"
#include "shader/compile/dxc_interfaces.h"

#include <QDir>
#include <QLibrary>
#include <QVersionNumber>

namespace psokiln {
namespace {

/// Best first. A bare name is looked for as the system does: beside the program, and on its search path.
QStringList placesOfDxc()
{
    if (!qEnvironmentVariableIsEmpty(dxcVariable))
        return {qEnvironmentVariable(dxcVariable)};
    QStringList places{"dxcompiler"};
    if (const QString sdk = qEnvironmentVariable("VULKAN_SDK"); !sdk.isEmpty())
        places << sdk + (isWindows ? "/Bin/dxcompiler" : "/lib/dxcompiler");
    if (const QString programs = qEnvironmentVariable("ProgramFiles(x86)"); !programs.isEmpty()) {
        const QDir kits(programs + "/Windows Kits/10/bin");
        QStringList versions = kits.entryList({"10.*"}, QDir::Dirs);
        std::ranges::sort(versions, std::greater(),
                          [](const QString& name) { return QVersionNumber::fromString(name); });
        for (const QString& version : versions)
            places << kits.filePath(version + "/x64/dxcompiler");
    }
    return places;
}

Result<dxc::CreateInstance> loadDxc()
{
    for (const QString& place : placesOfDxc()) {
        // DXC before 1.8.2502 signs DXIL only if dxil.dll is loaded, so load the one beside it.
        if (const QFileInfo file(place); file.isAbsolute())
            QLibrary(file.dir().filePath("dxil")).load();
        if (const QFunctionPointer create = QLibrary::resolve(place, "DxcCreateInstance"))
            return reinterpret_cast<dxc::CreateInstance>(create);
    }
    if (!qEnvironmentVariableIsEmpty(dxcVariable))
        return fail(Code::unavailable, "This needs DXC, and PSOKILN_DXC names {}, which is not its library.",
                    placesOfDxc().front().toStdString());
    return fail(Code::unavailable, "This needs DXC, Microsoft's shader compiler. Install the Windows SDK or the Vulkan "
                                   "SDK, or set PSOKILN_DXC to the path of the dxcompiler library.");
}

template <typename Interface> Result<dxc::Owned<Interface>> createInDxc()
{
    static const Result<dxc::CreateInstance> create = loadDxc();
    if (!create)
        return tl::unexpected(create.error());
    void* object = nullptr;
    if ((*create)(dxc::Id(Interface::classId), dxc::Id(Interface::id), &object) < 0)
        return fail(Code::unavailable, "This DXC is too old. It must be version 1.6 or later.");
    return dxc::Owned<Interface>(static_cast<Interface*>(object));
}

/// DXC asks for each place where an include could be, until one has it.
class Includes final : public dxc::IncludeHandler {
public:
    Includes(dxc::Utils& utils, SourceFiles& files) : m_utils(utils), m_files(files) {}

    dxc::Status queryInterface(const dxc::Id&, void** object) override
    {
        *object = nullptr;
        return noInterface;
    }
    std::uint32_t addReference() override { return 1; } // It lives on the caller's stack.
    std::uint32_t release() override { return 1; }

    dxc::Status loadSource(const wchar_t* name, dxc::Blob** source) override
    {
        *source = nullptr;
        const auto text = m_files.read(absolutePath(pathOf(QString::fromWCharArray(name).replace('\\', '/'))));
        if (!text)
            failure = text.error();
        if (!text || !*text)
            return notFound;
        // With its terminator, since DXC takes no empty buffer.
        return m_utils.createBlob((*text)->c_str(), static_cast<std::uint32_t>((*text)->size() + 1), dxc::utf8CodePage,
                                  source);
    }

    /// Set when an include exists but cannot be read. DXC would go on to another file of that name.
    std::optional<Error> failure;

private:
    static constexpr auto noInterface = static_cast<dxc::Status>(0x8000'4002);
    static constexpr auto notFound = static_cast<dxc::Status>(0x8007'0002);

    dxc::Utils& m_utils;
    SourceFiles& m_files;
};

SharedBytes takeBlob(dxc::OperationResult& result, dxc::Status (dxc::OperationResult::*get)(dxc::Blob**))
{
    dxc::Blob* blob = nullptr;
    (result.*get)(&blob);
    const dxc::Owned<dxc::Blob> owner(blob);
    return blob ? SharedBytes::copyOf({blob->data(), blob->size()}) : SharedBytes();
}

CompilerReply replyFrom(const dxc::Owned<dxc::OperationResult>& result, dxc::Status status)
{
    if (result && status >= 0)
        result->status(&status);
    if (result && status >= 0)
        return {takeBlob(*result, &dxc::OperationResult::output)};
    const std::string errors = result ? CompilerReply{takeBlob(*result, &dxc::OperationResult::errors)}.text() : "";
    return {.complaint = errors.empty()
                             ? fmt::format("It gives only the code {:#x}.", static_cast<std::uint32_t>(status))
                             : errors};
}

Result<CompilerReply> versionInDxc()
{
    KILN_TRY(const auto info, createInDxc<dxc::VersionInfo2>());
    std::uint32_t major = 0;
    std::uint32_t minor = 0;
    std::uint32_t commits = 0;
    char* hash = nullptr; // Only COM's allocator could free it, and the worker soon ends.
    info->version(&major, &minor);
    info->commit(&commits, &hash);
    return CompilerReply{
        SharedBytes::copyOf(pso::asBytes(fmt::format("DXC {}.{}.{} ({})", major, minor, commits, hash ? hash : "")))};
}

Result<CompilerReply> compileInDxc(const CompilerRequest& request)
{
    KILN_TRY(const auto compiler, createInDxc<dxc::Compiler3>());
    KILN_TRY(const auto utils, createInDxc<dxc::Utils>());
    SourceFiles files(request.texts);
    KILN_TRY(const std::string* source, files.require(request.shader.file));
    const auto wide = [](const std::string& word) { return QString::fromStdString(word).toStdWString(); };
    std::vector<std::wstring> words = mapped(request.arguments, wide);
    words.push_back(wide(toUtf8(request.shader.file)));
    std::vector<const wchar_t*> arguments = mapped(words, &std::wstring::c_str);

    Includes includes(*utils, files);
    const dxc::Buffer buffer{source->data(), source->size(), dxc::utf8CodePage};
    dxc::OperationResult* result = nullptr;
    const dxc::Status status =
        compiler->compile(&buffer, arguments.data(), static_cast<std::uint32_t>(arguments.size()), &includes,
                          dxc::Id(dxc::OperationResult::id), &result);
    CompilerReply reply = replyFrom(dxc::Owned<dxc::OperationResult>(result), status);
    if (includes.failure)
        return tl::unexpected(*includes.failure);
    reply.lookups = files.lookups();
    return reply;
}

Result<CompilerReply> disassembleInDxc(Bytes dxil)
{
    KILN_TRY(const auto compiler, createInDxc<dxc::Compiler3>());
    const dxc::Buffer buffer{dxil.data(), dxil.size(), 0};
    dxc::OperationResult* result = nullptr;
    const dxc::Status status = compiler->disassemble(&buffer, dxc::Id(dxc::OperationResult::id), &result);
    return replyFrom(dxc::Owned<dxc::OperationResult>(result), status);
}

} // namespace

Result<CompilerReply> callDxc(const CompilerRequest& request)
{
    if (request.task == CompilerRequest::Task::version)
        return versionInDxc();
    return request.task == CompilerRequest::Task::disassemble ? disassembleInDxc(request.bytecode.view())
                                                              : compileInDxc(request);
}

} // namespace psokiln
