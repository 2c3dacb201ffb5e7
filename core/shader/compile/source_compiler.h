#pragma once

#include "base/worker.h"
#include "model/vocabulary.h"
#include "shader/compile/semantics.h"
#include "shader/compile/source_files.h"

/// HLSL and GLSL to bytecode. docs/shaders.md says what each compiler can do.
namespace psokiln {

/// Oldest first.
inline constexpr std::array<std::string_view, 4> targetEnvironments{"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"};

inline constexpr std::array<std::string_view, 10> shaderModels{"6_0", "6_1", "6_2", "6_3", "6_4",
                                                               "6_5", "6_6", "6_7", "6_8", "6_9"};

inline constexpr pso::PerStage<const char*> glslExtensions{
    {".vert .vs .vsh", ".tesc .tcs", ".tese .tes", ".geom .gs", ".frag .fs .fsh", ".task", ".mesh", ".comp"}};

/// Which compiler takes HLSL, and for which API.
enum class HlslRoute : std::uint8_t { shadercToSpirv, dxcToSpirv, dxcToDxil };

struct HlslOptions {
    HlslRoute route = HlslRoute::shadercToSpirv;
    std::string shaderModel; ///< Empty: the oldest that compiles it.
    std::vector<std::string> dxcOptions;

    auto operator<=>(const HlslOptions&) const = default;
};

struct SourceShader {
    Path file;
    Stage stage = Stage::vs;
    std::string entry;                ///< Empty: main.
    std::vector<std::string> defines; ///< "NAME=VALUE", or "NAME" for 1.
    std::vector<Path> includeFolders;
    std::string targetEnvironment; ///< Empty: the oldest that compiles it.
    HlslOptions hlsl;

    bool keepsNames = false; ///< The optimiser drops them, so it is left out.

    /// "surface.hlsl:glass+WET".
    std::string label() const;
    auto operator<=>(const SourceShader&) const = default;
};

struct CompiledShader {
    SharedBytes bytecode;      ///< SPIR-V from HLSL still has its semantics.
    std::vector<Path> sources; ///< The file, and then all that it includes.
    ContentId sourceId{};      ///< A hash of the sources' content.
    std::string compiler;
    bool wasCached = false;
    FixedLocations fixedLocations;
};

/// Looks only at the extension.
bool isShaderSource(const Path& file);

bool isHlsl(const Path& file);
/// The stage that one of GLSL's extensions stands for.
std::optional<Stage> stageOfExtension(const Path& file);

/// As explainForeignFile(), going by the code of the source and not by its comments.
std::optional<Error> explainForeignSource(const Path& file, Code code);

/// What a compile error says about one line.
struct SourceMessage {
    Path file;
    int line = 0;
    std::string text;
};
std::vector<SourceMessage> sourceMessagesIn(const Error& error);

struct Compiler;
struct CompilerReply;
struct CompilerRequest;

/// Compiles in one worker, which it starts when that is first needed. Use an object from one thread only.
class SourceCompiler {
public:
    /// It stops when the job is cancelled. With `texts`, it compiles those in place of the files on disk.
    explicit SourceCompiler(const Job* job = nullptr, SourceTexts texts = {});

    /// Compiles unless the cache has a result for the same code. An error gives the file and the line.
    Result<CompiledShader> compile(const SourceShader& shader);
    /// The text that the compiler sees, without comments, macros or includes.
    Result<std::string> preprocess(const SourceShader& shader);
    /// The places on which results and errors have depended since the last call, those without a file included.
    FileVersions takeFilesRead() { return std::exchange(m_filesRead, {}); }

private:
    Result<CompilerReply> ask(const Compiler& compiler, CompilerRequest request);
    Result<std::string> versionOf(const Compiler& compiler);
    Result<FixedLocations> findFixedLocations(SourceShader shader, const CompilerReply& compiled);
    bool areCurrent(std::span<const SourceLookup> lookups, SourceFiles& files);

    const Job* m_job;
    SourceTexts m_texts;
    Worker m_worker;
    FileVersions m_filesRead;
};

} // namespace psokiln
