#include "shader/read/newer_spirv.h"

#include "base/wording.h"
#include "pso/text.h"

#include <QRegularExpression>

#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <unordered_set>

namespace psokiln {
namespace {

using Instruction = SpirvModule::Instruction;

constexpr std::uint32_t newestVersion = 0x1'06'00;
constexpr std::size_t mostRounds = 64; // Each round takes something out, and parses the module again.
constexpr std::string_view sourceLanguage = "source language";

tl::unexpected<Error> notValid(std::string_view complaint)
{
    return fail(Code::invalidRequest, "The SPIR-V is not valid: {}", complaint);
}

/// What SPIRV-Tools could parse before it stopped.
struct Parse {
    struct Ids {
        std::uint32_t defined = 0;
        Words used;
    };

    explicit Parse(const Words& words)
    {
        const auto note = [](void* all, const spv_parsed_instruction_t* parsed) {
            Ids& ids = static_cast<std::vector<Ids>*>(all)->emplace_back(Ids{parsed->result_id});
            for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
                if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID)
                    ids.used.push_back(parsed->words[operand.offset]);
            }
            return SPV_SUCCESS;
        };
        const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
        spv_diagnostic diagnostic = nullptr;
        if (spvBinaryParse(context.CContext(), &instructions, words.data(), words.size(), nullptr, note, &diagnostic))
            complaint = diagnostic ? diagnostic->error : "It cannot be parsed.";
        spvDiagnosticDestroy(diagnostic);
    }

    std::vector<Ids> instructions;
    std::string complaint; ///< About the next instruction. Empty if all were parsed.
};

struct UnknownWord {
    std::string kind;
    std::uint32_t number;
};

/// Extensions take their numbers from 4096 up. The core's are all known, so a wrong one there is damage.
std::optional<UnknownWord> unknownWordIn(const std::string& complaint)
{
    static const QRegularExpression pattern(R"(^Invalid (.+?)(?: operand| number)?: (\d+)( has invalid mask)?)");
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(complaint));
    UnknownWord word{match.captured(1).toStdString(), match.captured(2).toUInt()};
    const bool isNewer =
        word.kind == sourceLanguage || match.hasCaptured(3) || (word.number >= 4096 && word.number <= 0xffff);
    return isNewer ? std::optional(std::move(word)) : std::nullopt;
}

/// Takes out the instruction that cannot be parsed, and those like it. Gives what was unknown, or nothing for damage.
std::optional<std::string> takeOutUnknown(SpirvModule& module, const Parse& parse)
{
    if (parse.instructions.size() >= module.instructions.size())
        return std::nullopt;
    const Instruction failed = module.instructions[parse.instructions.size()];
    if (failed.opcode == SpvOpExtInstImport) {
        std::erase_if(module.instructions, [&](const Instruction& each) {
            return (each.opcode == SpvOpExtInst && each[2] == failed[0]) ||
                   (each.opcode == failed.opcode && each[0] == failed[0]);
        });
        return fmt::format("instruction set {}", failed.text(1));
    }
    const auto word = unknownWordIn(parse.complaint);
    if (!word)
        return std::nullopt;
    const auto rest = module.instructions.begin() + std::ssize(parse.instructions);
    const auto isAlike = [&](const Instruction& each) {
        return each.opcode == failed.opcode &&
               (word->kind == "opcode" || std::ranges::count(each.operands, word->number));
    };
    if (failed.opcode == SpvOpSource)
        rest->operands[0] = SpvSourceLanguageUnknown;
    else
        module.instructions.erase(std::remove_if(rest, module.instructions.end(), isAlike), module.instructions.end());
    return fmt::format("{} {}", word->kind, word->number);
}

Result<> makeParsable(SpirvModule& module, std::vector<std::string>& leftOut)
{
    for (std::size_t round = 0;; ++round) {
        const Parse parse(module.words());
        if (parse.complaint.empty())
            return {};
        const auto unknown = round < mostRounds ? takeOutUnknown(module, parse) : std::nullopt;
        if (!unknown)
            return notValid(parse.complaint);
        if (!std::ranges::count(leftOut, *unknown))
            leftOut.push_back(*unknown);
    }
}

void emptyTheFunctions(SpirvModule& module)
{
    std::unordered_set<std::uint32_t> entryPoints;
    std::vector<Instruction> kept;
    bool isInCode = false;
    for (Instruction& each : module.instructions) {
        if (each.opcode == SpvOpEntryPoint)
            entryPoints.insert(each[1]);
        isInCode = isInCode || each.opcode == SpvOpFunction;
        if (!isInCode)
            kept.push_back(std::move(each));
        else if (std::uint32_t& nextId = module.header[3];
                 each.opcode == SpvOpFunction && entryPoints.contains(each[1]))
            kept.insert(kept.end(), {each, {SpvOpLabel, {nextId++}}, {SpvOpReturn}, {SpvOpFunctionEnd}});
    }
    module.instructions = std::move(kept);
}

/// Takes out what depends on an instruction that is gone.
void dropDangling(SpirvModule& module)
{
    const Parse parse(module.words());
    std::unordered_set<std::uint32_t> defined;
    const auto isDefined = [&](std::uint32_t id) { return defined.contains(id); };
    for (std::size_t i = 0; i < parse.instructions.size(); ++i) {
        if (module.instructions[i].opcode == SpvOpTypeForwardPointer)
            defined.insert(module.instructions[i][0]);
        else if (std::ranges::all_of(parse.instructions[i].used, isDefined))
            defined.insert(parse.instructions[i].defined);
    }
    std::vector<Instruction> kept;
    for (std::size_t i = 0; i < parse.instructions.size(); ++i) {
        Instruction& each = module.instructions[i];
        if (each.opcode == SpvOpEntryPoint) {
            const auto interface = each.operands.begin() + 3 + std::ssize(each.text(2)) / 4;
            each.operands.erase(std::remove_if(interface, each.operands.end(), std::not_fn(isDefined)),
                                each.operands.end());
        } else if (!std::ranges::all_of(parse.instructions[i].used, isDefined)) {
            continue;
        }
        kept.push_back(std::move(each));
    }
    module.instructions = std::move(kept);
}

Result<> validateWords(const Words& words)
{
    std::string complaint;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (complaint.empty() && level <= SPV_MSG_ERROR)
            complaint = pso::trimmed(message);
    });
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true); // Its rules depend on device features that an archive does not state.
    return tools.Validate(words.data(), words.size(), options) ? Result<>() : notValid(complaint);
}

/// An extension that is promoted keeps its numbers and changes its prefix. Gives one the older name that the complaint
/// asks for, and returns the name that it had.
std::optional<std::string> renamePromoted(SpirvModule& module, std::string_view complaint)
{
    static const QRegularExpression extension(R"(SPV_[A-Z]+(_\w+))");
    for (const auto& wanted : extension.globalMatch(QString::fromStdString(std::string(complaint)))) {
        const std::string older = wanted.captured().toStdString();
        for (Instruction& each : module.instructions) {
            std::string name(each.opcode == SpvOpExtension ? each.text(0) : "");
            if (name == older || !name.ends_with(wanted.captured(1).toStdString()))
                continue;
            each.operands.assign(older.size() / 4 + 1, 0);
            std::memcpy(each.operands.data(), older.data(), older.size());
            return name;
        }
    }
    return std::nullopt;
}

/// Tries the whole module, and then its declarations, until `check` passes.
Result<KnownSpirv> reduceUntil(Bytes spirv, const std::function<Result<>(const Words&)>& check)
{
    KnownSpirv known;
    SpirvModule module(spirv);
    if (std::uint32_t& version = module.header[1]; version > newestVersion && version >> 16 == 1)
        known.leftOut.push_back(fmt::format("SPIR-V 1.{}", std::exchange(version, newestVersion) >> 8 & 0xff));
    const auto checkWhole = [&] { return check(known.words = module.words()); };
    Result<> whole = makeParsable(module, known.leftOut).and_then(checkWhole);
    for (std::size_t round = 0; !whole && round < mostRounds; ++round) {
        auto promoted = renamePromoted(module, whole.error().message);
        if (!promoted)
            break;
        known.leftOut.push_back(std::move(*promoted));
        whole = checkWhole();
    }
    if (whole)
        return known;
    // A source language changes no rule, so it excuses no error.
    if (std::ranges::all_of(known.leftOut, [](const std::string& each) { return each.starts_with(sourceLanguage); }))
        return tl::unexpected(whole.error());

    emptyTheFunctions(module);
    known.hasCode = false;
    const Result<> declarations = makeParsable(module, known.leftOut).and_then([&] {
        dropDangling(module);
        return check(known.words = module.words());
    });
    if (!declarations)
        return fail(Code::newerShader, "It {}, and cannot be read without.", describeNewer(known.leftOut));
    return known;
}

} // namespace

Result<KnownSpirv> parsableSpirv(Bytes spirv)
{
    return reduceUntil(spirv, [](const Words&) { return Result<>(); });
}

Result<KnownSpirv> validSpirv(Bytes spirv)
{
    Words words = wordsOf(spirv);
    return validateWords(words) ? KnownSpirv{std::move(words)} : reduceUntil(spirv, validateWords);
}

Result<> validateSpirv(Bytes spirv)
{
    return validateWords(wordsOf(spirv));
}

std::string describeNewer(std::span<const std::string> leftOut)
{
    return fmt::format("uses {}, which {} newer than this build's SPIRV-Tools", listed(leftOut),
                       leftOut.size() == 1 ? "is" : "are");
}

} // namespace psokiln
