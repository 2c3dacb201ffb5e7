#include "shader/compile/source_compiler.h"

#include "base/disk_cache.h"
#include "base/lists.h"
#include "base/wording.h"
#include "model/foreign_files.h"
#include "pso/text.h"
#include "shader/compile/compiler.h"
#include "shader/compile/dxc_choice.h"
#include "shader/compile/source_scan.h"

#include <QRegularExpression>

#include <mutex>
#include <unordered_map>

namespace psokiln {

struct CachedShader {
    std::vector<Path> places; ///< Where the compiler looked, from the shader's folder.
    ContentId fingerprint{};
    SharedBytes bytecode;
    std::vector<std::uint32_t> fixedLocations;
};
KILN_RECORD(CachedShader, places, fingerprint, bytecode, fixedLocations);

namespace {

const Compiler& compilerFor(const SourceShader& shader)
{
    return isHlsl(shader.file) && shader.hlsl.route != HlslRoute::shadercToSpirv ? dxcCompiler : shadercCompiler;
}

SourceShader withAbsolutePaths(SourceShader shader)
{
    shader.file = absolutePath(shader.file);
    for (Path& folder : shader.includeFolders)
        folder = absolutePath(folder);
    return shader;
}

CompiledShader compiledFrom(SharedBytes bytecode, std::span<const SourceLookup> lookups, const std::string& version)
{
    CompiledShader compiled{.bytecode = std::move(bytecode), .compiler = version.substr(0, version.find('\n'))};
    std::vector<ContentId> texts;
    for (const auto& [path, text] : lookups) {
        if (text) {
            compiled.sources.push_back(path);
            texts.push_back(*text);
        }
    }
    compiled.sourceId = pso::contentIdOf(texts);
    return compiled;
}

/// Stands for all in these files that the compiled code depends on. Mostly that is neither comments nor paths.
ContentId fingerprintOf(const SourceShader& shader, SourceFiles& files)
{
    static const QRegularExpression debugOption(R"((^| )[-/](Z[is]|fspv-debug))");
    bool isLiteral = QString::fromStdString(joined(shader.hlsl.dxcOptions, " ")).contains(debugOption) ||
                     seesItsPlace(joined(shader.defines, " "));
    const std::vector<SourceLookup> lookups = files.lookups();
    std::vector<ContentId> parts;
    for (const SourceLookup& lookup : lookups) {
        const auto scan = lookup.text ? SourceScan::of(**files.read(lookup.path)) : nullptr;
        isLiteral = isLiteral || (scan && scan->seesItsPlace);
        parts.push_back(scan ? scan->codeId : ContentId());
    }
    return isLiteral ? pso::contentId(toBytes(lookups)) : pso::contentIdOf(parts);
}

Result<> checkLanguage(const SourceShader& shader)
{
    if (!isHlsl(shader.file) && !shader.entry.empty() && shader.entry != "main")
        return fail(Code::cannotCompile, "{} is GLSL, whose entry point is always main.", fileName(shader.file));
    if (!isHlsl(shader.file) && shader.hlsl.route == HlslRoute::dxcToDxil)
        return fail(Code::cannotCompile, "{} is GLSL, and Direct3D 12 takes only HLSL.", fileName(shader.file));
    return {};
}

} // namespace

std::string SourceShader::label() const
{
    return fmt::format("{}{}{}{}{}", fileName(file), entry.empty() ? "" : ":", entry, defines.empty() ? "" : "+",
                       fmt::join(defines, "+"));
}

bool isShaderSource(const Path& file)
{
    return isHlsl(file) || extensionOf(file) == ".glsl" || stageOfExtension(file);
}

std::optional<Stage> stageOfExtension(const Path& file)
{
    const std::string extension = extensionOf(file);
    for (const Stage stage : pso::allStages) {
        for (const std::string_view each : pso::split(glslExtensions[stage], ' ')) {
            if (extension == each)
                return stage;
        }
    }
    return std::nullopt;
}

bool isHlsl(const Path& file)
{
    const std::string extension = extensionOf(file);
    return extension == ".hlsl" || extension == ".fx";
}

std::span<const std::string_view> environmentsToTry(const SourceShader& shader)
{
    if (const auto chosen = std::ranges::find(targetEnvironments, shader.targetEnvironment);
        chosen != targetEnvironments.end())
        return {chosen, 1};
    constexpr std::size_t firstWithMeshes = 2;
    return std::span(targetEnvironments)
        .subspan(shader.stage == Stage::as || shader.stage == Stage::ms ? firstWithMeshes : 0);
}

Error compileError(std::string_view what, std::string_view complaint)
{
    return {Code::cannotCompile, fmt::format("{} does not compile:\n{:.2000}", what, pso::trimmed(complaint))};
}

std::optional<Error> explainForeignSource(const Path& file, Code code)
{
    SourceFiles files;
    const std::string* text = files.read(file).value_or(nullptr);
    return text ? explainForeignFile(file, SourceScan::of(*text)->code, code) : std::nullopt;
}

std::vector<SourceMessage> sourceMessagesIn(const Error& error)
{
    static const QRegularExpression located(R"(^(.+?):(\d+)(?::\d+)?: (?:fatal )?error: (.*)$)",
                                            QRegularExpression::MultilineOption);
    std::vector<SourceMessage> messages;
    for (const QRegularExpressionMatch& match : located.globalMatch(QString::fromStdString(error.message)))
        messages.push_back({resolvedPath({}, pathOf(match.captured(1))), match.captured(2).toInt(),
                            match.captured(3).trimmed().toStdString()});
    return messages;
}

SourceCompiler::SourceCompiler(const Job* job, SourceTexts texts)
    : m_job(job), m_texts(std::move(texts)), m_worker(compilerEnvironment(), compilerGuest)
{
}

Result<CompilerReply> SourceCompiler::ask(const Compiler& compiler, CompilerRequest request)
{
    request.texts = m_texts;
    request.shader = withAbsolutePaths(std::move(request.shader));
    Result<CompilerReply> reply = m_worker.ask<CompilerReply>(compiler.operation, request, m_job);
    if (!reply && m_worker.hasCrashed())
        return CompilerReply{.complaint = reply.error().message};
    // A file that was saved meanwhile is noted as one that has changed since, whichever version the compiler read.
    for (const SourceLookup& lookup : reply ? std::span(reply->lookups) : std::span<SourceLookup>()) {
        if (SourceFiles files(m_texts); !areCurrent({&lookup, 1}, files))
            m_filesRead.add({lookup.path, FileKind::other, FileStamp()});
    }
    return reply;
}

/// Archives record its first line. A compiler that is missing is looked for again, as it may have been installed since.
Result<std::string> SourceCompiler::versionOf(const Compiler& compiler)
{
    static std::mutex mutex;
    static std::unordered_map<const Compiler*, std::string> versions;
    const std::scoped_lock held(mutex);
    std::string& version = versions[&compiler];
    if (version.empty()) {
        KILN_TRY(version,
                 m_worker.ask<CompilerReply>(compiler.operation, CompilerRequest(), m_job).map(&CompilerReply::text));
    }
    return version;
}

/// True if a compiler would find the same now. If so, the places count as read.
bool SourceCompiler::areCurrent(std::span<const SourceLookup> lookups, SourceFiles& files)
{
    FileVersions versions;
    for (const SourceLookup& lookup : lookups) {
        versions.add(FileVersion::current(lookup.path, FileKind::other));
        if (!files.read(lookup.path) || files.lookups().back() != lookup)
            return false;
    }
    m_filesRead.add(versions);
    return true;
}

/// SPIR-V does not say who chose a location. So the shader is compiled again, with the author's own moved far away.
Result<FixedLocations> SourceCompiler::findFixedLocations(SourceShader shader, const CompilerReply& compiled)
{
    SourceFiles files(m_texts);
    const auto choosesLocations = [&](const SourceLookup& lookup) {
        const std::string* text = files.read(lookup.path).value_or(nullptr);
        return text && text->find("vk::location") != std::string::npos;
    };
    if (!isHlsl(shader.file) || shader.hlsl.route == HlslRoute::dxcToDxil ||
        std::ranges::none_of(compiled.lookups, choosesLocations))
        return FixedLocations();

    constexpr std::uint32_t shift = 1000;
    shader.defines.push_back(fmt::format("location(n)=location({}+(n))", shift));
    shader.keepsNames = true;
    const Compiler& compiler = compilerFor(shader);
    const auto shifted = compiler.compile(shader, std::bind_front(&SourceCompiler::ask, this, compiler));
    if (!shifted && shifted.error().code != Code::cannotCompile)
        return tl::unexpected(shifted.error());
    KILN_TRY(const Reflection signature,
             reflect((shifted ? *shifted : compiled).output.view(), shader.stage, shader.entry));
    FixedLocations fixed;
    for (const Signal& input : signature.inputs) {
        if (!shifted) // It has a function of that name, or the compiler refuses such a location. So all of it stays.
            fixed.insert(input.location);
        else if (input.location >= shift)
            fixed.insert(input.location - shift);
    }
    return fixed;
}

Result<std::string> SourceCompiler::preprocess(const SourceShader& shader)
{
    const Compiler& compiler = compilerFor(shader);
    KILN_TRY(const CompilerReply reply, ask(compiler, compiler.preprocessing(shader)));
    if (!reply.complaint.empty())
        return tl::unexpected(compileError(fileName(shader.file), reply.complaint));
    return reply.text();
}

Result<CompiledShader> SourceCompiler::compile(const SourceShader& shader)
{
    m_filesRead.add(FileVersion::current(shader.file, FileKind::other));
    SourceFiles own(m_texts);
    KILN_TRY(const std::string* text, own.require(absolutePath(shader.file)));
    KILN_CHECK(checkLanguage(shader));
    const Compiler& compiler = compilerFor(shader);
    KILN_TRY(const std::string version, versionOf(compiler));

    // The cache knows paths only from the shader's folder, so it still serves a project that has moved.
    const Path folder = absolutePath(shader.file).parent_path();
    const auto fromFolder = std::bind_front(relativePath, folder);
    SourceShader movable = shader;
    movable.file = shader.file.filename();
    movable.includeFolders = mapped(shader.includeFolders, fromFolder);
    constexpr std::uint32_t revision = 2; // Goes up whenever the same compiler would be made to give other code.
    const std::tuple key(std::string(KILN_VERSION), revision, version, movable,
                         SourceScan::of(*text)->codeId); // Many projects have a "common.hlsl".
    const DiskCache cache("shaders");
    if (const auto known = cache.find<CachedShader>(key)) {
        SourceFiles files(m_texts);
        FileVersions versions;
        const auto isReadable = [&](const Path& place) {
            const FileVersion file = FileVersion::current(resolvedPath(folder, place), FileKind::other);
            versions.add(file);
            return files.read(file.path).has_value();
        };
        if (std::ranges::all_of(known->places, isReadable) && fingerprintOf(shader, files) == known->fingerprint) {
            m_filesRead.add(versions);
            CompiledShader cached = compiledFrom(known->bytecode, files.lookups(), version);
            cached.wasCached = true;
            cached.fixedLocations = FixedLocations(known->fixedLocations.begin(), known->fixedLocations.end());
            return cached;
        }
    }

    // A compiler's errors say little about a file in another language, so they give way to its name.
    const auto namingLanguage = [&](const Error& error) {
        return error.code == Code::cannotCompile ? explainForeignSource(shader.file, error.code).value_or(error)
                                                 : error;
    };
    KILN_TRY(const CompilerReply reply,
             compiler.compile(shader, std::bind_front(&SourceCompiler::ask, this, compiler)).map_error(namingLanguage));
    CompiledShader fresh = compiledFrom(reply.output, reply.lookups, version);
    KILN_TRY(fresh.fixedLocations, findFixedLocations(shader, reply));
    if (SourceFiles files(m_texts); areCurrent(reply.lookups, files)) // Never cache code under a later source.
        cache.store(key, CachedShader{mapped(mapped(reply.lookups, &SourceLookup::path), fromFolder),
                                      fingerprintOf(shader, files),
                                      reply.output,
                                      {fresh.fixedLocations.begin(), fresh.fixedLocations.end()}});
    return fresh;
}

} // namespace psokiln
