#include "analysis/budget.h"

#include "analysis/sharing.h"
#include "base/wording.h"
#include "model/shader_variant.h"
#include "pso/text.h"
#include "query/answerable.h"
#include "query/count_columns.h"
#include "query/names.h"
#include "query/query.h"

#include <QRegularExpression>

#include <cmath>
#include <set>

namespace psokiln {
namespace {

constexpr std::size_t mostNamed = 5;

bool isOfBytes(const Limit& limit)
{
    return pso::equalIgnoringCase(limit.what, "bytes");
}

/// The pipelines that a budget is for, in one archive.
struct Scope {
    const Archive& archive;
    std::vector<PipelineIndex> pipelines;

    static Result<Scope> of(const Archive& archive, const std::string& where)
    {
        if (const Finding* damage =
                findIf(archive.findings, [](const Finding& it) { return it.severity() == Severity::error; }))
            return fail(Code::damagedInput, "Some of it could not be read. {}", damage->message);
        KILN_TRY(std::vector<PipelineIndex> pipelines, Query::select(archive, where));
        return Scope{archive, std::move(pipelines)};
    }
};

double totalOf(const Limit& limit, const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    if (!isOfBytes(limit))
        return static_cast<double>(pipelines.size());
    std::set<ComponentIndex> used;
    std::uint64_t bytes = 0;
    for (const PipelineIndex each : pipelines)
        archive[each].forEachComponent(
            [&](ComponentIndex it) { bytes += used.insert(it).second ? archive.components[it].size : 0; });
    return static_cast<double>(bytes);
}

std::set<std::string> keywordsIn(const Scope& scope)
{
    std::set<std::string> keywords;
    for (const PipelineIndex each : scope.pipelines)
        std::ranges::move(keywordsOf(scope.archive, scope.archive[each]), std::inserter(keywords, keywords.end()));
    return keywords;
}

/// Names the materials or shaders that grew most, or without an earlier archive the largest.
std::string describeOwners(const Limit& limit, const Scope& now, const std::optional<Scope>& earlier)
{
    struct Owner {
        std::string label;
        double now = 0;
        double before = 0;
    };
    const Column column = ownerColumn(earlier && earlier->archive.knownTags.empty() ? earlier->archive : now.archive);
    std::map<std::string, Owner> byLabel;
    const auto tally = [&](const Scope& scope, double Owner::* side) {
        const Partition owners(scope.archive, column, scope.pipelines);
        for (std::size_t i = 0; i < owners.values.size(); ++i) {
            const std::string label = owners.values[i].label.empty() ? "no shader" : owners.values[i].label;
            byLabel.try_emplace(label, Owner{label}).first->second.*side +=
                totalOf(limit, scope.archive, owners.members[i]);
        }
    };
    tally(now, &Owner::now);
    if (earlier)
        tally(*earlier, &Owner::before);
    std::vector<Owner> owners = mapped(byLabel, [](const auto& it) { return it.second; });
    std::erase_if(owners, [](const Owner& it) { return it.now <= it.before; });
    std::ranges::stable_sort(owners, {}, [](const Owner& it) { return it.before - it.now; });
    const auto describe = [&](const Owner& it) {
        return fmt::format("{} ({}{})", it.label, earlier ? amountText(limit, it.before) + " to " : "",
                           amountText(limit, it.now));
    };
    std::string text = owners.empty() ? ""
                                      : fmt::format(" {}: {}.", earlier ? "These grew" : "The largest",
                                                    listed(mapped(owners, describe), mostNamed));
    std::vector<std::string> added;
    if (earlier)
        std::ranges::set_difference(keywordsIn(now), keywordsIn(*earlier), std::back_inserter(added));
    return added.empty() ? text : text + fmt::format(" New keywords: {}.", listed(added, mostNamed));
}

Spending spendingOf(const Limit::Amount& amount, double spent, std::optional<double> before, bool isFloor = false)
{
    const double step = amount.isPercent ? before.value_or(0) * amount.number / 100 : amount.number;
    const double allowed = before ? *before + (isFloor ? -step : step) : step;
    return {spent, before, allowed, isFloor ? spent < allowed : spent > allowed, isFloor};
}

std::string describeSpending(const Limit& limit, const Spending& it, bool isNew = false)
{
    return fmt::format("{}{}, and the {} allowed is {}.", amountText(limit, it.spent),
                       it.before ? fmt::format(" ({} was {})", isNew ? "it is new, and the worst before" : "it",
                                               amountText(limit, *it.before))
                                 : "",
                       it.isFloor ? "least" : "most", amountText(limit, it.allowed));
}

Spending measureTotal(const Limit& limit, const Limit::Amount& amount, const Scope& now,
                      const std::optional<Scope>& earlier)
{
    const auto total = [&](const Scope& it) {
        // As "info" counts them, with what no pipeline uses.
        return isOfBytes(limit) && it.pipelines.size() == it.archive.size()
                   ? static_cast<double>(Sharing(it.archive, Sharing::Users::counted).totals().bytes)
                   : totalOf(limit, it.archive, it.pipelines);
    };
    Spending spending = spendingOf(amount, total(now), earlier ? std::optional(total(*earlier)) : std::nullopt);
    spending.allowed = std::floor(spending.allowed);
    spending.message = describeSpending(limit, spending) + (spending.isOver ? describeOwners(limit, now, earlier) : "");
    spending.pipelines = filtered(now.pipelines, [&](PipelineIndex it) {
        return !earlier || earlier->archive.find(now.archive[it].name) == noPipeline;
    });
    return spending;
}

/// Those of the pipelines that have a number in the column, with it.
Result<std::map<PipelineIndex, double>> numbersIn(const Scope& scope, const std::string& what)
{
    KILN_TRY(const Column column, findColumn(scope.archive, what));
    KILN_CHECK(requireAnswerable(scope.archive, column.name));
    ColumnReader valueOf(scope.archive, column);
    std::map<PipelineIndex, double> numbers;
    for (const PipelineIndex each : scope.pipelines) {
        const ColumnValue& value = valueOf(scope.archive[each]);
        if (value.text == unknownCount)
            return fail(Code::unavailable,
                        "The code of {} cannot be counted. It was stripped, or it is DXIL and DXC is missing.",
                        scope.archive[each].name);
        bool isNumber = false;
        if (const double number = QString::fromStdString(value.text).toDouble(&isNumber); isNumber && value.number)
            numbers.emplace(each, number);
    }
    if (numbers.empty())
        return fail(Code::invalidRequest, "None of the {} has a number for {}.",
                    counted(scope.pipelines.size(), "pipeline"), what);
    return numbers;
}

/// A pipeline is held against the earlier one of its name. A new one is held against the worst of all the earlier.
Result<Spending> measureColumn(const Limit& limit, const Limit::Amount& amount, const Scope& now,
                               const std::optional<Scope>& earlier)
{
    using Numbers = std::map<PipelineIndex, double>;
    const bool isFloor = pso::lowerCase(limit.what).ends_with("occupancy");
    const double sign = isFloor ? -1 : 1;
    KILN_TRY(const Numbers numbers, numbersIn(now, limit.what));
    KILN_TRY(const Numbers old,
             earlier ? inContext(numbersIn(*earlier, limit.what), "The earlier archive") : Numbers());
    const auto worstOld = std::ranges::max_element(old, {}, [sign](const auto& it) { return sign * it.second; });

    std::vector<std::pair<PipelineIndex, Spending>> each;
    for (const auto& [pipeline, number] : numbers) {
        const auto twin = earlier ? old.find(earlier->archive.find(now.archive[pipeline].name)) : old.end();
        const auto before = earlier ? std::optional((twin == old.end() ? worstOld : twin)->second) : std::nullopt;
        each.emplace_back(pipeline, spendingOf(amount, number, before, isFloor));
    }
    std::ranges::stable_sort(each, {}, [sign](const auto& it) { return sign * (it.second.allowed - it.second.spent); });
    Spending worst = each.front().second;
    std::vector<std::string> others;
    const Names names({std::shared_ptr<const Archive>(), &now.archive});
    for (const auto& [pipeline, spending] : each) {
        if (!spending.isOver && !worst.pipelines.empty())
            break;
        worst.pipelines.push_back(pipeline);
        if (worst.pipelines.size() > 1)
            others.push_back(others.size() < mostNamed
                                 ? fmt::format("{} ({})", names[pipeline], amountText(limit, spending.spent))
                                 : "");
    }
    const PipelineIndex first = worst.pipelines.front();
    const bool isNew = earlier && !old.contains(earlier->archive.find(now.archive[first].name));
    worst.message = fmt::format("{} has {}", names[first], describeSpending(limit, worst, isNew)) +
                    (others.empty() ? "" : fmt::format(" Also past it: {}.", listed(others, mostNamed)));
    return worst;
}

} // namespace

Result<Limit> Limit::parse(std::string_view assignment)
{
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos || equals == 0)
        return fail(Code::invalidRequest,
                    "\"{}\" is not a limit. Write one as pipelines=400, bytes=2MiB or ps.vgprs=64.", assignment);
    Limit limit{std::string(pso::trimmed(assignment.substr(0, equals))),
                std::string(pso::trimmed(assignment.substr(equals + 1)))};
    KILN_CHECK(limit.parsedAmount());
    return limit;
}

Result<Limit::Amount> Limit::parsedAmount() const
{
    static const QRegularExpression spelling(R"(\A(\+)? *(\d{1,15}(?:\.\d+)?) *(?:(%)|(([KMG])(i)?)?(B))?\z)",
                                             QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = spelling.match(QString::fromStdString(amount).trimmed());
    if (!match.hasMatch() || (match.hasCaptured(7) && !isOfBytes(*this)))
        return fail(Code::invalidRequest,
                    "The limit on {} is \"{}\". It takes a number such as {}, or growth such as +10 or +5%.", what,
                    amount, isOfBytes(*this) ? "4096, 500KiB or 2MiB" : "400");
    const auto power = match.hasCaptured(5) ? QStringLiteral("KMG").indexOf(match.captured(5).toUpper()) + 1 : 0;
    return Amount{match.captured(2).toDouble() * std::pow(match.hasCaptured(6) ? 1024 : 1000, power),
                  match.hasCaptured(1) || match.hasCaptured(3), match.hasCaptured(3)};
}

std::string amountText(const Limit& limit, double amount)
{
    const auto whole = static_cast<std::uint64_t>(std::clamp(amount, 0.0, 1e19));
    return isOfBytes(limit)                       ? byteSize(whole)
           : amount == static_cast<double>(whole) ? grouped(whole)
                                                  : fmt::format("{:g}", amount);
}

Result<Spending> measureLimit(const Limit& limit, const std::string& where, const Archive& archive,
                              const Archive* earlier)
{
    KILN_TRY(const Limit::Amount amount, limit.parsedAmount());
    if (amount.isGrowth && !earlier)
        return withAdvice(
            fail(Code::invalidRequest, "It is a limit on growth, and there is no earlier archive to compare with."),
            "Name one with --against, or with the budget's \"against\".");
    KILN_TRY(const Scope now, Scope::of(archive, where));
    std::optional<Scope> before;
    if (earlier) {
        KILN_TRY(Scope scope, inContext(Scope::of(*earlier, where), "The earlier archive"));
        before.emplace(std::move(scope));
    }
    if (isOfBytes(limit) || pso::equalIgnoringCase(limit.what, "pipelines"))
        return measureTotal(limit, amount, now, before);
    return measureColumn(limit, amount, now, before);
}

} // namespace psokiln
